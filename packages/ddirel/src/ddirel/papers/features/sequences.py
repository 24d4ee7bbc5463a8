"""Sequences of unequal length, held in flat arrays."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoembed.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence `i` is `values[starts[i] : stops[i]]`. They may overlap, so all pairs of a sentence share its tokens."""

    values: Ints
    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> "Sequences":
        bounds = np.cumsum([0, *map(len, lists)])
        return cls(np.fromiter(itertools.chain.from_iterable(lists), np.int64), bounds[:-1], bounds[1:])

    def take(self, rows: Ints | slice = slice(None)) -> tuple[Ints, Ints]:
        """The values of some sequences, one after the other, and their lengths. One that stops too early is empty."""
        starts = self.starts[rows]
        lengths = np.maximum(self.stops[rows] - starts, 0)
        shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return self.values[np.arange(len(shifts)) + shifts], lengths
