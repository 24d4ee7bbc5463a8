"""CSV and TSV with named columns, a document a row."""

import csv
from collections.abc import Iterator

from ddirel.document import Document
from ddirel.formats.builtin import ColumnSettings
from ddirel.formats.columns import choose_columns, joined
from ddirel.formats.file import File
from ontoembed import InputError

_LONGEST_CELL = 1 << 24


def recognises(file: File) -> bool:
    return file.suffix in (".csv", ".tsv")


def read(file: File, settings: ColumnSettings) -> Iterator[Document | InputError]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    first = file.head.lstrip().partition("\n")[0]
    delimiter = max("\t,;" if file.suffix == ".tsv" else ",;\t", key=first.count)
    with file.text(newline="") as stream:
        table = csv.reader(stream, delimiter=delimiter, strict=True)
        try:
            rows = (row for row in table if any(cell.strip() for cell in row))
            header = next(rows, [])
            id_column, text_columns = choose_columns(f"The first row of {file}", header, settings)
            for number, row in enumerate(rows, 1):
                cells = dict(zip(header, row, strict=False))
                if any(row[len(header) :]) or not cells.keys() >= set(text_columns):
                    yield InputError(
                        f"{file}, line {table.line_num} has {len(row)} cells and the header {len(header)}. "
                        f"Put text that holds {delimiter!r} in double quotes."
                    )
                else:
                    id = cells.get(id_column, "").strip() if id_column else ""
                    yield joined(id or f"{file.stem}:{number}", [cells[name].strip() for name in text_columns])
        except csv.Error as error:
            raise InputError(
                f"{file}, line {table.line_num}: {error}. Quote a cell that holds quotation marks, and double those."
            ) from error
