"""The concepts of the drug ontology while its vocabularies are merged, and the ontology that they end as."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import pyarrow as pa

from ontoembed import Ontology

DRUG, CLASS, FOOD, METABOLITE, CHEMICAL, ENDOGENOUS, PROTEIN, CELL = TYPES = (
    "drug", "class", "food", "metabolite", "chemical", "endogenous", "protein", "cell",
)  # fmt: skip

_SYSTEMATIC = re.compile(r"[\[\]{}]|\d,\d|\(\d|\(.*\(|\d-.*\d-.*\d-")
_LONGEST_NAME = 60


@dataclass(eq=False)
class Concept:
    id: str
    label: str
    types: set[str]
    synonyms: list[str] = field(default_factory=list)
    other_ids: list[str] = field(default_factory=list)
    parents: list["Concept"] = field(default_factory=list)
    merged_into: "Concept | None" = None
    is_removed: bool = False

    @property
    def is_in_drugbank(self) -> bool:
        return self.id.startswith("DRUGBANK:")

    @property
    def current(self) -> "Concept":
        return self.merged_into.current if self.merged_into else self


def name_key(name: str) -> str:
    """The same for names that differ only in case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.replace("’", "'")).casefold()
    return re.sub(r"(?! s$)[\W_]", "", letters)  # protein S is not proteins


def is_systematic(name: str) -> bool:
    """Whether a name spells out a chemical structure. Prose about drugs does not use those."""
    return len(name) > _LONGEST_NAME or bool(_SYSTEMATIC.search(name))


class Catalogue:
    def __init__(self) -> None:
        self._concepts: list[Concept] = []
        self._by_id: dict[str, Concept] = {}
        self._by_label: dict[str, Concept] = {}
        self._by_synonym: dict[str, list[Concept]] = {}

    @property
    def concepts(self) -> list[Concept]:
        return [concept for concept in self._concepts if not concept.merged_into and not concept.is_removed]

    def add(self, id: str, label: str, types: Iterable[str], synonyms: Iterable[str] = ()) -> Concept:
        concept = Concept(id, label, set(types))
        self._concepts.append(concept)
        self._by_id[id] = concept
        self._by_label.setdefault(name_key(label), concept)
        self.add_synonyms(concept, synonyms)
        return concept

    def add_synonyms(self, concept: Concept, names: Iterable[str]) -> None:
        """Names of up to three letters have too many other meanings, and are left out."""
        for name in names:
            if len(name) > 3 and not is_systematic(name):
                concept.synonyms.append(name)
                self._by_synonym.setdefault(name_key(name), []).append(concept)

    def add_id(self, concept: Concept, id: str) -> None:
        concept.other_ids.append(id)
        self._by_id[id] = concept

    def claim(self, concept: Concept, names: Iterable[str]) -> None:
        """Give names to one concept alone. Others that have one of them as their label are merged into it."""
        for name in names:
            if (other := self.labelled(name)) and other is not concept:
                self.merge(other, concept)
            concept.synonyms.append(name)
            self._by_label[name_key(name)] = concept

    def merge(self, concept: Concept, into: Concept) -> None:
        concept.merged_into = into
        into.synonyms += [concept.label, *concept.synonyms]
        into.other_ids += [concept.id, *concept.other_ids]
        into.parents += concept.parents

    def with_id(self, id: str) -> Concept | None:
        return self._by_id[id].current if id in self._by_id else None

    def labelled(self, name: str) -> Concept | None:
        concept = self._by_label.get(name_key(name))
        return concept.current if concept else None

    def named(self, name: str) -> Concept | None:
        """The concept with this label, or else the only one with this synonym."""
        if concept := self.labelled(name):
            return concept
        owners = {concept.current for concept in self._by_synonym.get(name_key(name), ())}
        return owners.pop() if len(owners) == 1 else None

    def families_labelled(self, name: str) -> list[Concept]:
        """The concepts with this label in singular or plural, but no substance: tetracycline is not tetracyclines."""
        singular = name.removesuffix("s")
        concepts = (self.labelled(singular + "s"), self.labelled(singular))
        return [concept for concept in concepts if concept and not concept.is_in_drugbank]

    def to_ontology(self, sources: list[dict[str, str]]) -> Ontology:
        concepts = sorted(self.concepts, key=lambda concept: concept.id)
        rows = {concept: row for row, concept in enumerate(concepts)}
        edges = set()
        for row, concept in enumerate(concepts):
            parents = {parent.current for parent in concept.parents} - {concept}
            edges |= {(row, 0, rows[parent]) for parent in parents if not parent.is_removed}
        synonyms = _attach([self._unambiguous_synonyms(concept) for concept in concepts])
        return replace(
            Ontology.of_ids([concept.id for concept in concepts], [concept.label for concept in concepts]),
            edges=np.array(sorted(edges), np.int32).reshape(-1, 3),
            synonyms=synonyms.append_column("scope", pa.array(np.zeros(len(synonyms), np.int8))),  # all are exact
            aliases=_attach([concept.other_ids for concept in concepts]),
            types=_attach([sorted(concept.types) for concept in concepts]),
            info={"sources": sources},
        )

    def _unambiguous_synonyms(self, concept: Concept) -> list[str]:
        """A name that could mean two concepts means neither."""
        distinct = {name.casefold(): name for name in reversed(concept.synonyms)}
        distinct.pop(concept.label.casefold(), None)
        return sorted(name for name in distinct.values() if self.named(name) is concept)


def _attach(texts: list[list[str]]) -> pa.Table:
    """The texts of each concept, as a table of an ontology."""
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), list(map(len, texts)))
    return pa.table({"concept": rows, "text": pa.array(list(chain(*texts)), pa.large_string())})
