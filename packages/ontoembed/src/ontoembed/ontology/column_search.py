"""Finds single texts in a column, at a cost that suits both one look-up and a million."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import TEXT, Indices, Texts, texts, to_numpy

SCANS = 10
"""Sorting a column costs about as much as this many scans."""


class ColumnSearch:
    """The first look-ups scan the column. After those it is sorted, and each is a binary search.

    `key` makes the texts that are compared from the column. They take no memory between scans.
    """

    def __init__(self, column: Texts | pa.ChunkedArray, key: Callable[[Texts], Texts] | None = None) -> None:
        self._column, self._key, self._asked = column, key, 0

    def rows(self, text: str) -> Indices:
        """Where the text stands, in order."""
        self._asked += 1
        if self._asked <= SCANS:
            return np.flatnonzero(to_numpy(pc.equal(self._keys(), pa.scalar(text, TEXT))))
        values, order = self._sorted
        start = bisect_left(values, text, key=str)
        if start == len(values) or str(values[start]) != text:
            return order[:0]
        return order[start : bisect_right(values, text, start, key=str)]

    def _keys(self) -> Texts:
        return self._key(self._column) if self._key else self._column

    @cached_property
    def _sorted(self) -> tuple[Texts, Indices]:
        values = texts(self._keys())
        order = pc.sort_indices(values)
        return values.take(order), to_numpy(order).astype(np.int32)
