"""CSV and TSV with named columns, a document a row."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from ddirel.data.document import Document
from ddirel.formats.builtin import ColumnSettings
from ddirel.formats.columns import choose_columns, joined, text_columns
from ddirel.formats.file import File
from ontoembed import InputError

_LONGEST_CELL = 1 << 24
_MOST_LINES_ABOVE_HEADER = 50


def recognises(file: File) -> bool:
    return file.suffix in (".csv", ".tsv")


def read(file: File, settings: ColumnSettings) -> Iterator[Document | InputError]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    above, delimiter = _find_header(file, settings)
    with file.text(newline="") as stream:
        table = csv.reader(islice(stream, above, None), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            rows = (row for row in table if any(cell.strip() for cell in row))
            header = next(rows, [])
            id_column, texts = choose_columns(f"{file}, line {above + 1}", header, settings)
            for number, row in enumerate((row for row in rows if row != header), 1):
                cells = dict(zip(header, row, strict=False))
                if any(row[len(header) :]) or not cells.keys() >= set(texts):
                    yield InputError(
                        f"{file}, line {above + table.line_num} has {len(row)} cells and the header {len(header)}. "
                        f"Put text that holds {delimiter!r} in double quotes."
                    )
                else:
                    id = cells.get(id_column, "").strip() if id_column else ""
                    yield joined(id or f"{file.stem}:{number}", [cells[name].strip() for name in texts])
        except csv.Error as error:
            raise InputError(
                f"{file}, line {above + table.line_num}: {error}. Quote a cell that holds quotation marks, and "
                "double those."
            ) from error


def _find_header(file: File, settings: ColumnSettings) -> tuple[int, str]:
    """The number of lines above the header, and the delimiter.

    Titles are narrower than the header, so a later row that holds the word "text" is not taken for it.
    """
    delimiters, wanted = "\t,;|" if file.suffix == ".tsv" else ",;\t|", text_columns(settings)
    widest, best = 0, (0, delimiters[0])
    for number, line in enumerate(islice(io.StringIO(file.head, newline=None), _MOST_LINES_ABOVE_HEADER)):
        delimiter = max(delimiters, key=line.count)
        cells = [name for cell in line.split(delimiter) if (name := cell.strip('" \t\n').casefold())]
        if wanted.intersection(cells) and (len(cells) > widest or widest == 1):
            return number, delimiter
        if len(cells) > widest:
            widest, best = len(cells), (number, delimiter)
    return best
