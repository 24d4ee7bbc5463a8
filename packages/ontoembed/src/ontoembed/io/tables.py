"""Tables of text as people save them: any usual separator, titles above the header, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, NamedTuple

from ontoembed.core.errors import InputError

SEPARATORS = "\t,;|"
MAX_LINES_ABOVE_HEADER = 5000  # the preamble of an SSSOM file lists every prefix


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]

    def position(self, column: str) -> int | None:
        """Where a column stands. `column` lists its spellings, the preferred first: `child|subject_id`."""
        return next((self.names.index(name) for name in map(_key, column.split("|")) if name in self.names), None)


def find_header(head: str, columns: Sequence[str]) -> Header | None:
    """The first line that names all these columns."""
    spellings = [[_key(name) for name in column.split("|")] for column in columns]
    for number, line in enumerate(islice(io.StringIO(head, newline=None), MAX_LINES_ABOVE_HEADER), 1):
        letters = _key(line)
        if all(any(name in letters for name in names) for names in spellings):
            for separator in SEPARATORS:
                header = Header(number, separator, [_key(cell) for cell in line.split(separator)])
                if all(header.position(column) is not None for column in columns):
                    return header
    return None


def rows(
    stream: IO[str], name: str, header: Header, columns: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[int, list[str]]]:
    """The line number and the wanted cells of each row that is not empty."""
    width = len(header.names)
    at = [width if (found := header.position(column)) is None else found for column in (*columns, *optional)]
    needed, named = max(at[: len(columns)]) + 1, max(place for place, key in enumerate(header.names, 1) if key)
    reader = csv.reader(
        islice(stream, header.line, None), delimiter=header.separator, strict=True, skipinitialspace=True
    )
    line = header.line
    try:
        for cells in reader:
            line = header.line + reader.line_num
            if not "".join(cells).strip() or (len(cells) == 1 and cells[0].startswith(("#", "```"))):
                continue
            if len(cells) < needed:
                raise InputError(f"{name}, line {line}: the row stops short. The file is truncated, or mend the row.")
            if any(map(str.strip, cells[named:])):
                raise InputError(f"{name}, line {line}: more cells than the header. Quote those with a separator.")
            cells += [""] * (width + 1 - len(cells))
            wanted = [cells[position].strip() for position in at]
            if _key(wanted[0]) != header.names[at[0]] or list(map(_key, cells[:width])) != header.names:
                yield line, wanted  # else a header again, where two files were joined
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line + 1}: {error}. The file is truncated, or a cell that opens with a quote needs "
            "quotes around it, with those inside doubled."
        ) from error


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()
