"""Which ends of statements are the same thing: those with the same concepts, or else with the same name."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ddirel.results.columns import Mask, encode, list_distinct, map_distinct, number_combinations, stack
from ddirel.results.statements import SIDES

_PLAIN_PUNCTUATION = str.maketrans("‘’′‐‑–—−", "'''-----")


def normalise(name: str) -> str:
    """A name without differences of case, spacing and typography."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(_PLAIN_PUNCTUATION).casefold().split())


class Ends:
    """The distinct ends in a table of statements, such as its drugs, numbered from 0."""

    def __init__(self, statements: pa.Table) -> None:
        self._statements = statements
        ids = pc.binary_join(self._stack("concepts"), "|")
        is_linked = pc.not_equal(ids, "")
        keys, _ = encode(pc.if_else(is_linked, ids, map_distinct(self._stack("text"), normalise)))
        self._numbers = number_combinations(keys, np.asarray(is_linked))
        self.count = int(self._numbers.max(initial=-1)) + 1
        self.heads, self.tails = np.split(self._numbers, 2)

    def _stack(self, field: str) -> pa.ChunkedArray:
        return stack(self._statements[f"{side}_{field}"] for side in SIDES)

    def _first_values(self, column: pa.ChunkedArray) -> pa.Array:
        """For each end, the first of its cells that is not missing."""
        present = np.flatnonzero(column.is_valid())
        first = np.full(self.count, len(column))
        np.minimum.at(first, self._numbers[present], present)
        return column.take(pa.array(first, mask=first == len(column))).combine_chunks()

    @cached_property
    def concepts(self) -> pa.Array:
        return self._first_values(self._stack("concepts"))

    @cached_property
    def labels(self) -> pa.Array:
        """Null where no ontology names the end."""
        return self._first_values(self._stack("label"))

    @cached_property
    def spellings(self) -> pa.Array:
        """All that the texts call each end, the commonest first."""
        return list_distinct(self._numbers, self._stack("text"), self.count)

    @cached_property
    def names(self) -> pa.Array:
        """The label, or else the commonest spelling."""
        return pc.coalesce(self.labels, pc.list_element(self.spellings, 0))

    @cached_property
    def by_concept(self) -> dict[str, set[int]]:
        """The ends that are linked to each concept."""
        index: dict[str, set[int]] = defaultdict(set)
        for number, concepts in enumerate(self.concepts.to_pylist()):
            # A spreadsheet cannot tell two ids from one that has a bar in it.
            for concept in [*concepts, "|".join(concepts)] if concepts else []:
                index[concept].add(number)
        return dict(index)

    @cached_property
    def by_name(self) -> dict[str, set[int]]:
        """The ends that bear each normalised name, as an id, a label or a spelling."""
        index: dict[str, set[int]] = defaultdict(set)
        for concept, numbers in self.by_concept.items():
            index[normalise(concept)] |= numbers
        for number, (name, spellings) in enumerate(
            zip(self.names.to_pylist(), self.spellings.to_pylist(), strict=True)
        ):
            for text in (name, *spellings):
                index[normalise(text)].add(number)
        return dict(index)

    def locate(self, numbers: Iterable[int]) -> tuple[Mask, Mask]:
        """The statements that have one of these ends as their head, and those that have one as their tail."""
        is_chosen = np.zeros(self.count, bool)
        is_chosen[list(numbers)] = True
        return is_chosen[self.heads], is_chosen[self.tails]
