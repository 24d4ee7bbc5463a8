"""Adds MeSH's chemicals, foods and cell lines, and those of its supplementary concepts that bear on drugs."""

import re
from collections.abc import Iterator

from ddirel.knowledge.drugs.catalogue import (
    CELL,
    CHEMICAL,
    CLASS,
    DRUG,
    ENDOGENOUS,
    FOOD,
    METABOLITE,
    PROTEIN,
    Catalogue,
    Concept,
    is_systematic,
)
from ddirel.knowledge.drugs.salts import without_salt
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_BRANCHES = {
    CLASS: ("D27.505.", "D20.215.894"),
    FOOD: ("J02.200.", "J02.350.", "J02.500.", "D20.215.784"),
    CELL: ("A11.251.210.",),
    PROTEIN: ("D08.244", "D08.622", "D08.811", "D12.776", "D12.644.276", "D12.644.360", "D23.050"),
    ENDOGENOUS: (
        *("D06.472", "D08.211", "D10.532", "D10.570", "D12.644.400", "D12.644.548", "D13.444", "D13.695"),
        *("D23.101", "D23.119", "D23.469", "D23.529", "D23.767"),
    ),
}
_CHEMICALS = ("D01", "D02", "D03", "D04", "D06", "D09", "D10", "D12", "D13", "D20.215")
_ELEMENTS = "D01.268"
_PLANT_PRODUCTS = {"D004365", "D010936"}
"""The headings "Drugs, Chinese Herbal" and "Plant Extracts"."""
_METABOLISM_GENE = re.compile(r"((?:CYP|UGT|SULT|ABC|SLCO|SLC22|SLC47|NAT|CES|FMO)\w+) protein, human")
_METABOLITE = re.compile(
    r"(?i)(?:[\d'’NO,]+-|alpha-)?(?:nor|desmethyl|demethyl|desethyl|hydroxy|acetyl)-?(?P<changed>[a-z]{5,})"
    r"|(?P<conjugated>[a-z]{5,})[ -](?:[\d',]+-)?(?:[NO]-|acyl )?(?:glucuronide|oxide|sulfone|sulfoxide|epoxide)"
)


def add_descriptors(catalogue: Catalogue, file: InputFile) -> None:
    by_tree_number: dict[str, Concept] = {}
    for id, label, synonyms, tree_numbers in _records(file):
        places = tree_numbers.split("|")
        types = {type for type, branches in _BRANCHES.items() if any(place.startswith(branches) for place in places)}
        if not types and not any(place.startswith(_CHEMICALS) for place in places):
            continue
        concept = _same_drug(catalogue, label, synonyms)
        if concept:
            catalogue.add_id(concept, f"MESH:{id}")
            catalogue.add_synonyms(concept, synonyms)
            catalogue.claim(concept, [label])
            concept.types |= types - {CLASS}
            if any(place.startswith(_ELEMENTS) for place in places):
                concept.types = {CHEMICAL}
        elif is_systematic(label):
            continue
        else:
            cell_line = [label.removesuffix(" Cells")] if CELL in types else []
            concept = catalogue.add(f"MESH:{id}", label, types or [CHEMICAL], synonyms + cell_line)
        by_tree_number.update(dict.fromkeys(places, concept))

    for place, concept in by_tree_number.items():
        # MeSH puts a drug below the one that it was derived from, but amoxicillin is no ampicillin.
        while place := place.rpartition(".")[0]:
            parent = by_tree_number.get(place)
            if parent and not parent.is_in_drugbank:
                concept.parents.append(parent)
                break


def add_supplements(catalogue: Catalogue, file: InputFile) -> None:
    for id, label, synonyms, heading_ids in _records(file):
        concept = catalogue.named(label)
        if concept and concept.is_in_drugbank:
            catalogue.add_id(concept, f"MESH:{id}")
            catalogue.add_synonyms(concept, [label, *synonyms])
        elif concept:
            continue
        elif gene := _METABOLISM_GENE.fullmatch(label):
            concept = catalogue.labelled(gene[1]) or catalogue.add(f"MESH:{id}", gene[1], [PROTEIN])
        elif drug := _parent_drug(catalogue, label):
            catalogue.add(f"MESH:{id}", label, [METABOLITE], synonyms).parents.append(drug)
            continue
        elif not _PLANT_PRODUCTS.isdisjoint(heading_ids.split(",")) and not is_systematic(label):
            concept = catalogue.add(f"MESH:{id}", label, [FOOD], synonyms)
        else:
            continue
        headings = (catalogue.with_id(f"MESH:{heading}") for heading in heading_ids.split(","))
        concept.parents += [heading for heading in headings if heading and not heading.is_in_drugbank]


def _same_drug(catalogue: Catalogue, label: str, synonyms: list[str]) -> Concept | None:
    """DrugBank's entry for a descriptor."""
    candidates = [catalogue.named(label), catalogue.named(without_salt(label))]
    if not label.endswith("s"):  # a family's singular may be a substance: tetracyclines, tetracycline
        candidates += map(catalogue.labelled, synonyms)
    return next((concept for concept in candidates if concept and concept.is_in_drugbank), None)


def _parent_drug(catalogue: Catalogue, label: str) -> Concept | None:
    """The drug of which this names a metabolite, as "norfluoxetine" and "morphine-6-glucuronide" do."""
    parts = _METABOLITE.fullmatch(label)
    drug = parts and catalogue.named(parts["changed"] or parts["conjugated"])
    return drug if drug and DRUG in drug.types else None


def _records(file: InputFile) -> Iterator[tuple[str, str, list[str], str]]:
    """Id, label, synonyms, and tree numbers or headings. The tables have no header, and quote nothing."""
    with file.text() as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            cells = line.rstrip("\n").split("\t")
            if len(cells) < 4:
                raise InputError(f"{file}, line {number}: a row of MeSH needs four cells. Get the file again.")
            # The matcher reads "Inhibitors, CYP3A" in the usual order, and MeSH has that order too.
            synonyms = [name for name in cells[2].split("|") if name and ", " not in name]
            yield cells[0], cells[1], synonyms, cells[3]
