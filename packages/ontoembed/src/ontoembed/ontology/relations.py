"""Finds that `part_of` in one file and `BFO:0000050` in another are the same relation."""

import re
from collections import defaultdict

import pyarrow as pa

from ontoembed.ontology.columns import texts
from ontoembed.ontology.ids import compact
from ontoembed.ontology.model import IS_A

_IS_A = re.compile(r"(?i)is[ _-]?a|(.*[:#])?(sub[ _]?class[ _]?of|broader)|OBO_REL:is_a")
_WELL_KNOWN = {
    "BFO:0000050": "part_of",
    "BFO:0000051": "has_part",
    "BFO:0000066": "occurs_in",
    "RO:0000053": "has_characteristic",
    "RO:0000056": "participates_in",
    "RO:0000057": "has_participant",
    "RO:0000086": "has_quality",
    "RO:0000087": "has_role",
    "RO:0001000": "derives_from",
    "RO:0001025": "located_in",
    "RO:0002162": "in_taxon",
    "RO:0002202": "develops_from",
    "RO:0002211": "regulates",
    "RO:0002212": "negatively_regulates",
    "RO:0002213": "positively_regulates",
}
"""Files use these without saying their other name."""


def unify_relations(used: list[str], stated: pa.Table) -> tuple[list[str], dict[str, list[str]]]:
    """The name that stands for each used relation, which is the first used; and the other names of those.

    Two relations are one if either's id is a name of the other, or if they share an id in RO or BFO. A shared label
    alone is not enough: two vocabularies may mean different things by it.
    """
    ids = [IS_A if _IS_A.fullmatch(name) else name for name in compact(texts(used)).to_pylist()]
    given = defaultdict(list)
    for relation, name in zip(*(compact(texts(column)).to_pylist() for column in stated.columns), strict=True):
        given[relation].append(name)
        if ":" in name or "_" in name:  # another id, which may itself be used as a relation
            given[name].append(relation)
    names = {relation: _names(relation, given[relation]) for relation in dict.fromkeys(ids) if relation != IS_A}
    first = _first_of_each_group(names)
    others: defaultdict[str, list[str]] = defaultdict(list)
    for relation, its_names in names.items():
        local_name = re.findall(r"://.*[#/]([^#/]+)$", relation)
        others[first[relation]] += [*its_names, *local_name]
    other_names = {
        relation: [name for name in dict.fromkeys(its_names) if name != relation]
        for relation, its_names in others.items()
    }
    return [first[relation] for relation in ids], {relation: rest for relation, rest in other_names.items() if rest}


def _first_of_each_group(names: dict[str, list[str]]) -> dict[str, str]:
    """For each relation, the first used of those that are the same as it."""
    holders = defaultdict(list)
    for relation, its_names in names.items():
        for name in its_names:
            holders[_key(name)].append(relation)
    order = {relation: position for position, relation in enumerate([IS_A, *names])}
    groups = {relation: [relation] for relation in order}
    for key, relations in holders.items():
        is_an_id = re.fullmatch(r"(ro|bfo):\d+", key) or key in map(_key, relations)
        if len(set(relations)) > 1 and is_an_id:
            merged = sorted({member for relation in relations for member in groups[relation]}, key=order.__getitem__)
            groups |= dict.fromkeys(merged, merged)
    return {relation: group[0] for relation, group in groups.items()}


def _names(relation: str, given: list[str]) -> list[str]:
    names = [relation, *given]
    if relation.startswith("http://purl.obolibrary.org/obo/"):  # how OWL spells an OBO relation without a prefix
        names.append(relation.rpartition("#")[2])
    known = any(re.fullmatch(r"(RO|BFO):\d+", name) for name in names)
    for curie, name in _WELL_KNOWN.items():
        if curie in names or (not known and name in names):
            names += [curie, name]
    return names


def _key(name: str) -> str:
    return name.casefold().replace(" ", "_")
