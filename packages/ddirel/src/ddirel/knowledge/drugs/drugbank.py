"""Adds DrugBank's drugs, and the classes that DrugCentral gives them."""

import re

from ddirel.knowledge.drugs.catalogue import CHEMICAL, CLASS, DRUG, Catalogue, Concept, is_systematic
from ddirel.knowledge.drugs.salts import without_salt
from ontoembed.io.input_file import InputFile

_ALLERGEN_EXTRACTS = range(10316, 11000)
"""The ids of pollens, moulds, animals and foods for skin tests. In prose, "rabbit" and "cotton" are no drugs."""
_LIGANDS = range(6800, 8790)
"""With the accession numbers `EXPT`, the ids of what was merely seen bound to a protein."""
_CLASS_PREFIXES = {"D": "MESH:", "N": "NDFRT:", "C": ""}
_NOT_A_CLASS = re.compile(r"^(Increased|Decreased) |(Activity|Interactions|Alteration|esthesia)$")
_MEDICAL_ROLE = re.compile(r" (agent|agonist|antagonist|blocker|drug|inhibitor|modulator)$")


def add_drugs(catalogue: Catalogue, file: InputFile) -> None:
    for _, (id, label, accessions, synonyms) in file.rows(
        "DrugBank ID", "Common name", "Accession Numbers", "Synonyms"
    ):
        number = int(re.sub(r"\D", "", id) or 0)
        if number in _ALLERGEN_EXTRACTS or is_systematic(label):
            continue
        is_ligand = number in _LIGANDS or (accessions.startswith(("EXPT", "NUTR")) and "APRD" not in accessions)
        if is_ligand and re.search(r"[\d(]", label):
            continue
        catalogue.add(f"DRUGBANK:{id}", label, [CHEMICAL if is_ligand else DRUG], synonyms.split(" | "))
    for concept in catalogue.concepts:
        base = catalogue.labelled(without_salt(concept.label))
        if base and base is not concept and DRUG in base.types:
            catalogue.merge(concept, base)


def add_classes(catalogue: Catalogue, file: InputFile) -> None:
    """Classes of the same name from the FDA, MeSH and ChEBI become one. Whatever has a class is a drug."""
    for _, (drug_id, class_id, name) in file.rows("drugbank_id", "class_id", "class_name"):
        drug = catalogue.with_id(f"DRUGBANK:{drug_id}")
        if drug is None or _NOT_A_CLASS.search(name):
            continue
        drug.types = drug.types - {CHEMICAL} | {DRUG}
        if group := _find_or_add_class(catalogue, _CLASS_PREFIXES.get(class_id[:1], "") + class_id, name):
            drug.parents.append(group)


def _find_or_add_class(catalogue: Catalogue, id: str, name: str) -> Concept | None:
    same_name = catalogue.named(name)
    if same_name and same_name.is_in_drugbank:  # the FDA has classes such as "l-Thyroxine"
        return None
    if group := catalogue.with_id(id) or same_name or next(iter(catalogue.families_labelled(name)), None):
        return group
    if not id.startswith("NDFRT:") and not _MEDICAL_ROLE.search(name):  # MeSH and ChEBI also have "dye" and "solvent"
        return None
    return catalogue.add(id, name, [CLASS])
