"""Cuts lines into cells. CSV has quoting; a TSV may have it or not, and a stray quote never swallows rows."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from ontoembed.core.errors import InputError

MAX_CELL_CHARACTERS = 1 << 24
_QUOTING_ADVICE = "A cell that opens with a quote needs quotes around it, with those inside doubled."


def split_line(line: str, separator: str) -> list[str]:
    """The cells of one line, such as a header. Quotes that do not pair up are taken as text."""
    try:
        return _parse_quoted([line], separator)
    except csv.Error:
        return line.rstrip("\r\n").split(separator)


def split_lines(
    lines: Iterable[str], separator: str, name: str, first_line: int = 1, width: int | None = None
) -> Iterator[tuple[int, list[str]]]:
    """The number of its first line and the cells, for each row.

    Args:
        lines: With their line ends.
        separator: One character.
        name: What to call the file in messages.
        first_line: The number of the first of `lines`.
        width: How many cells the header has, if there is one.
    """
    source = _Lines(lines)
    number = first_line
    opening_quote = re.compile(rf'(?:^|{re.escape(separator)}) *"')
    for line in source:
        row_lines = [line]
        if '"' in line and opening_quote.search(line) and not line.startswith("# "):
            cells = _split_quoted(row_lines, source, separator, width, f"{name}, line {number}")
        else:
            cells = line.rstrip("\r\n").split(separator)
        yield number, cells
        number += len(row_lines)


class _Lines:
    """An iterator over lines that can take some back."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        return self._returned.popleft() if self._returned else next(self._lines)

    def take_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))


def _split_quoted(row_lines: list[str], source: _Lines, separator: str, width: int | None, place: str) -> list[str]:
    """The cells of a row in which one opens with a quote. The further lines that it takes are added to `row_lines`."""

    def feed() -> Iterator[str]:
        yield row_lines[0]
        for line in source:
            row_lines.append(line)
            yield line

    plain = row_lines[0].rstrip("\r\n").split(separator)
    try:
        quoted = _parse_quoted(feed(), separator)
    except csv.Error as error:
        is_cut = row_lines[0].count('"') % 2 and not row_lines[0].endswith(("\n", "\r"))
        if separator != "\t" or is_cut:
            raise InputError(
                f"{place}: {error}. The file is truncated, or has a stray quote. {_QUOTING_ADVICE}"
            ) from error
    else:
        if not _is_plain_text(row_lines, quoted, separator, width or len(plain), place):
            return quoted
    source.take_back(row_lines[1:])
    del row_lines[1:]
    return plain


def _is_plain_text(row_lines: list[str], quoted: list[str], separator: str, width: int, place: str) -> bool:
    """Whether quotes that pair up do so by chance: they do if each line is a whole row without them."""
    rows = [line.split(separator) for line in row_lines if line.strip()]
    are_whole_rows = all(len(row) == width for row in rows)
    if len(rows) == 1:
        return separator == "\t" and are_whole_rows and len(quoted) != width
    if separator == "\t":
        if are_whole_rows and width > 1:
            return True
        holds_tabs = any("\t" in cell for cell in quoted)
        is_doubtful = are_whole_rows or (holds_tabs and all(len(row) > 1 for row in rows))
    else:  # prose has commas too, so the lines must also start with ids of one pattern
        patterns = {re.sub(r"\d+", "0", row[0]) for row in rows}
        is_doubtful = are_whole_rows and len(patterns) == 1 and "0" in patterns.pop()
    if is_doubtful:
        raise InputError(
            f"{place}: a quote opens here and closes {len(row_lines) - 1} lines below, but those lines look like "
            f"rows. {_QUOTING_ADVICE} If it is one cell, save the table as CSV with every cell in quotes."
        )
    return False


def _parse_quoted(lines: Iterable[str], separator: str) -> list[str]:
    """The first row. csv's limit on a cell holds for the whole process, so it is put back at once."""
    limit = csv.field_size_limit(MAX_CELL_CHARACTERS)
    try:
        return next(csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True), [])
    finally:
        csv.field_size_limit(limit)
