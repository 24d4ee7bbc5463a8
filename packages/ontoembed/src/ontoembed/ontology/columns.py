"""Columns of text, held by Arrow so that millions of strings cost no Python objects."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

TEXT = pa.large_string()
Texts: TypeAlias = pa.Array
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def texts(values: Iterable[str] | pa.Array | pa.ChunkedArray) -> Texts:
    """One contiguous column."""
    if isinstance(values, pa.ChunkedArray):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    return values.cast(TEXT) if isinstance(values, pa.Array) else pa.array(values, TEXT)


def encode_distinct(values: pa.ChunkedArray) -> pa.DictionaryArray:
    """The distinct texts as `.dictionary`, and each row's position among them as `.indices`."""
    if not len(values):  # before version 25, pyarrow cannot combine the chunks of an empty dictionary
        return pc.dictionary_encode(texts([]))
    return pc.dictionary_encode(values).combine_chunks()


def to_numpy(values: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Without a copy where Arrow allows, and then read-only."""
    return np.asarray(values.to_numpy(zero_copy_only=False))


def positions(values: Texts, among: Texts | pa.ChunkedArray) -> Indices:
    """Where each value first stands in `among`, or -1."""
    if len(among) > 100 * len(values) + 1000:  # a scan is much cheaper than a hash table of all `among`
        candidates = np.flatnonzero(to_numpy(pc.is_in(among, value_set=values)))
        return np.append(candidates, -1).astype(np.int32)[_positions(values, among.take(candidates))]
    return _positions(values, among)


def _positions(values: Texts, among: Texts | pa.ChunkedArray) -> Indices:
    return to_numpy(pc.index_in(values, value_set=among).fill_null(-1)).copy()


def changed_where(values: Texts, mask: pa.Array, change: Callable[[Texts], Texts]) -> Texts:
    """Apply a slow change only to the rows that need it."""
    return pc.replace_with_mask(values, mask, change(values.filter(mask))) if pc.any(mask).as_py() else values
