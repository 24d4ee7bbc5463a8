"""The writers behind the formats of results. Those with a row for each statement need little memory."""

from collections.abc import Iterable
from typing import BinaryIO, TextIO

import pyarrow.parquet

from ddirel.data.document import Document
from ddirel.knowledge.combined import Knowledge
from ddirel.results import graphml, page, spreadsheets
from ddirel.results.pair_table import tabulate_pairs
from ddirel.results.statements import SCHEMA, SPREADSHEET_COLUMNS, tabulate, tabulate_batches, to_spreadsheet
from ddirel.results.summary import Summary


def write_tsv(documents: Iterable[Document], stream: TextIO) -> None:
    spreadsheets.write_tsv(SPREADSHEET_COLUMNS, map(to_spreadsheet, tabulate_batches(documents)), stream)


def write_csv(documents: Iterable[Document], stream: TextIO) -> None:
    spreadsheets.write_csv(SPREADSHEET_COLUMNS, map(to_spreadsheet, tabulate_batches(documents)), stream)


def write_parquet(documents: Iterable[Document], stream: BinaryIO) -> None:
    with pyarrow.parquet.ParquetWriter(stream, SCHEMA) as writer:
        for statements in tabulate_batches(documents):
            writer.write_table(statements)


def write_summary(documents: Iterable[Document], stream: TextIO) -> None:
    pairs = tabulate_pairs(Summary(tabulate(documents), by_type=True))
    spreadsheets.write_tsv(pairs.column_names, [pairs], stream)


def write_graphml(documents: Iterable[Document], stream: TextIO) -> None:
    summary = Summary(tabulate(documents))
    graphml.write_network(summary, tabulate_pairs(summary), stream)


def write_html(documents: Iterable[Document], stream: TextIO, knowledge: Knowledge | None) -> None:
    page.write_page(Summary(tabulate(documents)), stream, knowledge or Knowledge())
