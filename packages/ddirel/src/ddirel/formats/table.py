"""CSV and TSV with named columns, a document a row."""

from collections.abc import Iterator

from ddirel.data.columns import (
    USUAL_TEXT_COLUMNS,
    Columns,
    are_results,
    choose_columns,
    count_unused,
    pass_over_results,
)
from ddirel.data.document import Document
from ddirel.data.sentences import join_parts
from ddirel.data.unused import Unused
from ddirel.formats.builtin import ColumnSettings
from ontoembed import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import SEPARATORS, Column, Table

_PUBMED_EXPORT = {"PMID", "Citation", "First Author"}
_LONGEST_NAME = 40


def recognises(file: InputFile) -> bool:
    return file.suffix in (".csv", ".tsv", ".tab") or (file.suffix == ".txt" and _starts_with_header(file.head))


def _starts_with_header(head: str) -> bool:
    """Whether the first line names a column of text, as in the tab-delimited .txt that Excel saves."""
    line = head.lstrip().partition("\n")[0].partition("\r")[0]
    for separator in SEPARATORS:
        names = [name.strip('" ').casefold() for name in line.split(separator)] if separator in line else []
        # Only a tab is sure to be no punctuation.
        looks_like_names = separator == "\t" or (not line.endswith(".") and f"{separator} " not in line)
        if looks_like_names and not set(names).isdisjoint(USUAL_TEXT_COLUMNS) and max(map(len, names)) <= _LONGEST_NAME:
            return True
    return False


def read(file: InputFile, settings: ColumnSettings) -> Iterator[Document | InputError | Unused]:
    wanted = settings.text_column or ("|".join(USUAL_TEXT_COLUMNS),)
    table = Table(file, *wanted) if file.has_columns(*wanted) else Table(file)
    if are_results(table.names) and not settings.text_column:
        yield pass_over_results(file)
        return
    columns = _choose_columns(file, table, settings)
    others = [name for name in columns.others if name and table.names.count(name) == 1]
    id_columns = [columns.id] if columns.id else []
    unused, stem, text_count = Unused(), file.stem, len(columns.texts)
    rows = table.rows_or_errors(*_exactly(columns.texts), optional=_exactly([*id_columns, *others]))
    for number, row in enumerate(rows, 1):
        if isinstance(row, InputError):
            yield row
            continue
        _, values = row
        texts = values[:text_count]
        cells = dict(zip([*id_columns, *others], values[text_count:], strict=True))
        count_unused(cells, others, unused)
        if any(texts):
            yield join_parts(cells.get(columns.id or "") or f"{stem}:{number}", texts)
        else:
            unused["rows without text"] += 1
    yield unused


def _exactly(names: list[str]) -> list[Column]:
    return [Column(name, chosen=name) for name in names]


def _choose_columns(file: InputFile, table: Table, settings: ColumnSettings) -> Columns:
    file.check_text()
    place = f"{file}, line {table.line}"
    columns = choose_columns(place, table.names, settings.text_column, settings.id_column)
    if settings.text_column or not columns.only_titles or not any(columns.others):
        return columns
    if _PUBMED_EXPORT.issubset(table.names):
        raise InputError(
            f"{file} is PubMed's export as CSV, which has no abstracts. Save the search in the format PubMed, or read "
            "the titles alone with --text-column Title."
        )
    raise InputError(
        f"{place} has titles, and no column abstract or text. Name each column to read with --text-column: "
        f"{', '.join(repr(name[:30]) for name in table.names[:50])}."
    )
