"""Adds what the tables beside this module say: brands, classes as people name them, foods, and enzyme classes."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from ddirel.knowledge.drugs.catalogue import CHEMICAL, CLASS, DRUG, ENDOGENOUS, FOOD, PROTEIN, Catalogue, Concept

TABLES = ("terms.toml", "brands.toml", "enzymes.toml")
_STRENGTHS = {
    "strong": ("strong", "potent"),
    "moderate": ("moderate",),
    "weak": ("weak", "mild"),
    "sensitive": ("sensitive",),
}
_ROLES = {
    "inhibitors": ("strong", "moderate", "weak"),
    "inducers": ("strong", "moderate", "weak"),
    "substrates": ("sensitive",),
}


def read_table(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def add_curated(catalogue: Catalogue) -> None:
    terms, brands, enzymes = (tomllib.loads(read_table(name)) for name in TABLES)
    entries = {
        _define(catalogue, [label, *entry.get("names", ())], type): entry
        for type in (DRUG, FOOD, CLASS)
        for label, entry in terms[type].items()
    }
    _add_brands(catalogue, brands)
    _add_members(catalogue, entries)
    for enzyme in enzymes["enzyme"]:
        _add_enzyme(catalogue, enzyme)
    for concept in _listed(catalogue, terms[ENDOGENOUS]["markers"]):
        concept.types = {ENDOGENOUS}
    for concept in _listed(catalogue, terms[ENDOGENOUS]["medicines"]):
        concept.types = {DRUG, ENDOGENOUS}
    for concept in _listed(catalogue, terms["other"]["chemicals"]):
        concept.types = {CHEMICAL}
    for concept in _listed(catalogue, terms["other"]["left_out"]):
        concept.is_removed = True
    named = {name for names in brands.values() for name in names} | {concept.label for concept in entries}
    _drop_trade_names_of_obscure_drugs(catalogue, named)


def _drop_trade_names_of_obscure_drugs(catalogue: Catalogue, curated_names: set[str]) -> None:
    """Of a substance without a class or a brand. In prose, "Dimension" and "Cascade" are not the pesticides."""
    for concept in catalogue.concepts:
        has_class = any(CLASS in parent.types for parent in concept.parents)
        is_known = has_class or not curated_names.isdisjoint(concept.synonyms)
        if concept.is_in_drugbank and concept.types <= {DRUG, CHEMICAL} and not is_known:
            concept.synonyms = [name for name in concept.synonyms if not _is_unrelated_word(name, concept.label)]


def _is_unrelated_word(name: str, label: str) -> bool:
    return name.isalpha() and name[:3].lower() != label[:3].lower()


def _define(catalogue: Catalogue, names: Sequence[str], type: str) -> Concept:
    """One concept with these names. It keeps the id of a vocabulary that has it, DrugBank's if it can."""
    if type == CLASS:
        existing = [concept for name in names for concept in catalogue.families_labelled(name)]
    else:
        existing = [concept for name in names if (concept := catalogue.labelled(name))]
    concept = max(existing, key=lambda concept: concept.is_in_drugbank, default=None)
    if concept is None:
        concept = catalogue.add("DDIREL:" + re.sub(r"\W+", "-", names[0].lower()), names[0], [])
    for other in dict.fromkeys(existing):
        if other is not concept:
            catalogue.merge(other, concept)
    concept.synonyms.append(concept.label)
    concept.label = names[0][0].upper() + names[0][1:]
    concept.types = {type}
    catalogue.claim(concept, names)
    return concept


def _listed(catalogue: Catalogue, names: str) -> list[Concept]:
    """The concepts of a list of names. One that the vocabularies lack is left out."""
    return [concept for name in re.split(r",\s+", names) if name and (concept := catalogue.named(name))]


def _add_brands(catalogue: Catalogue, brands: dict[str, list[str]]) -> None:
    for name, brand_names in brands.items():
        ingredients = [catalogue.named(part) for part in name.split(" + ")]
        if len(ingredients) > 1:
            # It lies below each ingredient, so that a question about one finds the product too.
            product = _define(catalogue, [name, *brand_names], DRUG)
            product.parents += filter(None, ingredients)
        elif drug := ingredients[0]:
            drug.types = drug.types - {CHEMICAL} | {DRUG}
            catalogue.claim(drug, brand_names)


def _add_members(catalogue: Catalogue, entries: dict[Concept, dict[str, Any]]) -> None:
    closed = {group for group, entry in entries.items() if entry.get("closed")}
    groups_by_stem = {
        stem: group for group, entry in entries.items() if "stems" in entry for stem in entry["stems"].split(", ")
    }
    stems = tuple(groups_by_stem)
    for concept in catalogue.concepts:
        concept.parents = [parent for parent in concept.parents if parent.current not in closed]
        name = concept.label.lower()
        if concept.types & {DRUG, CHEMICAL} and name.endswith(stems) and "+" not in name:
            groups = [groups_by_stem[stem] for stem in stems if name.endswith(stem) and name != stem]
            concept.parents += groups
            concept.types = {DRUG} if groups else concept.types
    for group, entry in entries.items():
        for member in _listed(catalogue, entry.get("members", "")):
            member.parents.append(group)


def _add_enzyme(catalogue: Catalogue, enzyme: dict[str, Any]) -> None:
    """The enzyme, the classes of its inhibitors, inducers and substrates, and below each the classes by strength."""
    spellings = [spelling for name in enzyme["names"] for spelling in _spellings(name)]
    if not catalogue.named(spellings[0]):
        _define(catalogue, spellings[:1], PROTEIN)
    for role, strengths in _ROLES.items():
        names = [f"{spelling} {role}" for spelling in spellings] + [f"{role} of {spelling}" for spelling in spellings]
        group = _define(catalogue, names, CLASS)
        if "family" in enzyme:
            group.parents += _listed(catalogue, f"{enzyme['family']} {role}")
        members = enzyme.get(role, {})
        for member in _listed(catalogue, members.get("other", "")):
            member.parents.append(group)
        for strength in strengths:
            graded = _define(catalogue, [f"{word} {name}" for word in _STRENGTHS[strength] for name in names], CLASS)
            graded.parents.append(group)
            for member in _listed(catalogue, members.get(strength, "")):
                member.parents.append(graded)


def _spellings(name: str) -> Iterator[str]:
    yield name
    if isoform := re.fullmatch(r"CYP(\d.*)", name):
        for prefix in ("CYP450 ", "cytochrome P450 ", "cytochrome P-450 CYP"):
            yield prefix + isoform[1]
