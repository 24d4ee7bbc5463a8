"""Writes Arrow tables as TSV and CSV, with a row on each line and no cell that could run as a formula."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc

from ddirel.results.columns import ROWS_AT_ONCE, Column, join_lists, map_distinct
from ontoembed.io.spreadsheets import as_text


def write_tsv(header: Sequence[str], tables: Iterable[pa.Table], stream: TextIO) -> None:
    """Plain TSV, without quoting."""
    stream.write("\t".join(header) + "\n")
    for rows in _batches_of_rows(tables):
        stream.writelines("\t".join(row) + "\n" for row in rows)


def write_csv(header: Sequence[str], tables: Iterable[pa.Table], stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(header)
    for rows in _batches_of_rows(tables):
        writer.writerows(rows)


def _batches_of_rows(tables: Iterable[pa.Table]) -> Iterable[Iterable[tuple[str, ...]]]:
    for table in tables:
        for batch in join_lists(table).to_batches(ROWS_AT_ONCE):
            yield zip(*map(_to_cells, batch.columns), strict=True)


def _to_cells(column: Column) -> list[str]:
    is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    texts = map_distinct(column, as_text) if is_text else column.cast(pa.string())
    cells: list[str] = pc.fill_null(texts, "").to_pylist()
    return cells
