"""Operations on whole Arrow columns, so that no Python code runs for each of a million rows."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ontoembed.core.arrays import Ints

Column: TypeAlias = pa.Array | pa.ChunkedArray
Mask = NDArray[np.bool_]

ROWS_AT_ONCE = 10_000


def encode(column: Column) -> tuple[Ints, pa.Array]:
    """A number for each cell, from 0 in order of first appearance, and the value that each number stands for."""
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    encoded = whole.dictionary_encode(null_encoding="encode")
    return encoded.indices.to_numpy().astype(np.int64), encoded.dictionary


def number_combinations(*codes: Ints | Mask) -> Ints:
    """The same number, counted from 0, for rows that agree in all these codes."""
    numbers = codes[0].astype(np.int64)
    for code in codes[1:]:
        numbers, _ = encode(pa.array(numbers * (int(code.max(initial=0)) + 1) + code))
    return numbers


def map_distinct(column: Column, function: Callable[[str], Any], kind: pa.DataType | None = None) -> pa.Array:
    """`function` of each cell, called once for each distinct text. Missing cells stay missing."""
    codes, values = encode(column)
    mapped = [None if value is None else function(value) for value in values.to_pylist()]
    return pa.array(mapped, kind or column.type).take(codes)


def to_mask(column: Column) -> Mask:
    """A column of booleans, in which a missing cell counts as false."""
    return np.asarray(pc.fill_null(column, False), dtype=bool)


def count_distinct(groups: Ints, values: Ints, size: int) -> Ints:
    """For each of `size` groups, the number of distinct values among its rows."""
    width = int(values.max(initial=0)) + 1
    combinations = pc.unique(pa.array(groups * width + values)).to_numpy()
    return np.bincount(combinations // width, minlength=size)


def list_distinct(groups: Ints, column: Column, size: int) -> pa.ListArray:
    """For each of `size` groups, the distinct values among its rows: the commonest first, then the earliest."""
    codes, values = encode(column)
    width = max(len(values), 1)
    tally = pc.value_counts(pa.array(groups * width + codes))
    owners, codes = np.divmod(tally.field("values").to_numpy(), width)
    order = np.lexsort((-tally.field("counts").to_numpy(), owners))
    return pa.ListArray.from_arrays(group_starts(owners, size), values.take(codes[order]))


def group_starts(groups: Ints, size: int) -> Ints:
    """Where each of `size` groups begins when the rows are sorted by group, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(groups, minlength=size))])


def join_lists(table: pa.Table) -> pa.Table:
    """The table with each list of texts as one text, parted by bars."""
    columns = [pc.binary_join(column, "|") if pa.types.is_list(column.type) else column for column in table.columns]
    return pa.table(columns, names=table.column_names)


def replace_columns(table: pa.Table, **columns: Column) -> pa.Table:
    for name, column in columns.items():
        table = table.set_column(table.column_names.index(name), name, column)
    return table


def iterate_rows(table: pa.Table) -> Iterator[dict[str, Any]]:
    for batch in table.to_batches(ROWS_AT_ONCE):
        yield from batch.to_pylist()


def stack(columns: Iterable[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Columns of one type, end to end."""
    parts = list(columns)
    return pa.chunked_array([chunk for column in parts for chunk in column.chunks], parts[0].type)
