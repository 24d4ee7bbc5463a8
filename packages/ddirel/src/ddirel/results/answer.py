"""What a query returns, and the forms in which it is saved."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from ddirel.knowledge.combined import Knowledge
from ddirel.results import graphml, page, spreadsheets
from ddirel.results.columns import Mask, iterate_rows, join_lists
from ddirel.results.pair_table import tabulate_pairs
from ddirel.results.records import Record, write_records
from ddirel.results.statements import to_records, to_spreadsheet
from ddirel.results.summary import Summary
from ontoembed import SettingError
from ontoembed.io.atomic import StrPath, check_apart, output
from ontoembed.io.packing import format_suffix

if TYPE_CHECKING:
    import pandas


class Answer:
    """The pairs that `query` found, the best attested first, and the statements behind them."""

    def __init__(
        self, summary: Summary, knowledge: Knowledge, known: Mask | None, question: str, inputs: Sequence[Path]
    ) -> None:
        self._summary = summary
        self._knowledge = knowledge
        self._known = known
        self._question = question
        self._inputs = inputs

    def __len__(self) -> int:
        return self._summary.count

    def __repr__(self) -> str:
        return f"<Answer: {len(self):,} pairs, {len(self._summary.statements):,} statements>"

    @cached_property
    def pairs(self) -> pa.Table:
        """A row for each pair."""
        return tabulate_pairs(self._summary, self._known)

    @cached_property
    def evidence(self) -> pa.Table:
        """A row for each statement, in the order of the pairs."""
        return self._summary.statements.take(self._summary.order)

    def to_frame(self, evidence: bool = False) -> "pandas.DataFrame":
        """The answer as a pandas DataFrame.

        Args:
            evidence: Give a row for each statement, and not for each pair.

        Returns:
            The columns of the CSV file.
        """
        return self._to_spreadsheet(evidence).to_pandas()

    def save(self, path: StrPath | None, format: str | None = None, evidence: bool = False) -> None:
        """Write the answer, whole or not at all.

        Args:
            path: The file, or None for standard output.
            format: csv, tsv, jsonl, parquet, graphml or html. By default the suffix of `path` says which.
            evidence: Write a row for each statement, and not for each pair. `query` can read such a file again.
        """
        write = choose_writer(path, format, evidence)
        if path:
            check_apart(path, self._inputs)
        with output(path) as stream:
            write(self, stream, evidence)

    def _to_spreadsheet(self, evidence: bool) -> pa.Table:
        return to_spreadsheet(self.evidence) if evidence else join_lists(self.pairs)

    def _write_csv(self, stream: TextIO, evidence: bool) -> None:
        table = self._to_spreadsheet(evidence)
        spreadsheets.write_csv(table.column_names, [table], stream)

    def _write_tsv(self, stream: TextIO, evidence: bool) -> None:
        table = self._to_spreadsheet(evidence)
        spreadsheets.write_tsv(table.column_names, [table], stream)

    def _write_jsonl(self, stream: TextIO, evidence: bool) -> None:
        write_records(to_records(self.evidence) if evidence else self._pairs_with_evidence(), stream)

    def _pairs_with_evidence(self) -> Iterator[Record]:
        records = to_records(self.evidence)
        for pair, count in zip(iterate_rows(self.pairs), np.diff(self._summary.starts), strict=True):
            yield pair | {"evidence": list(itertools.islice(records, count))}

    def _write_parquet(self, stream: TextIO, evidence: bool) -> None:
        pyarrow.parquet.write_table(self.evidence if evidence else self.pairs, stream.buffer)

    def _write_graphml(self, stream: TextIO, evidence: bool) -> None:
        graphml.write_network(self._summary, self.pairs, stream)

    def _write_html(self, stream: TextIO, evidence: bool) -> None:
        page.write_page(self._summary, stream, self._knowledge, self._known, self._question)


Writer = Callable[[Answer, TextIO, bool], None]
_WRITERS: dict[str, Writer] = {
    "csv": Answer._write_csv,
    "tsv": Answer._write_tsv,
    "jsonl": Answer._write_jsonl,
    "parquet": Answer._write_parquet,
    "graphml": Answer._write_graphml,
    "html": Answer._write_html,
}


def choose_writer(path: StrPath | None, format: str | None, evidence: bool) -> Writer:
    """The writer of that format, or else of the suffix. The two must not contradict each other."""
    suffix = format_suffix(str(path or "")).removeprefix(".")
    if format and format not in _WRITERS:
        raise SettingError(f"An answer has no format '{format}'. Choose from: {', '.join(_WRITERS)}.")
    if format and suffix in _WRITERS and suffix != format:
        raise SettingError(f"{path} would not hold {format}. Change the suffix, or leave out the format.")
    format = format or suffix
    if format not in _WRITERS:
        raise SettingError(f"The name of the output must end in .{', .'.join(_WRITERS)}, or else give a format.")
    if evidence and format == "graphml":
        raise SettingError("A network has an edge for each pair. For a row per statement, write a table.")
    return _WRITERS[format]
