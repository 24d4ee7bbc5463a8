"""The one reader of tables, as people save them: any usual separator, titles above the header, empty rows."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ontoembed.core.errors import InputError
from ontoembed.io.cells import split_line, split_lines

if TYPE_CHECKING:
    from ontoembed.io.input_file import InputFile

SEPARATORS = "\t,;|"
MAX_LINES_ABOVE_HEADER = 5000  # the preamble of an SSSOM file lists every prefix
_SAMPLED_LINES = 200
Row = tuple[int, list[str]]
"""The number of a row's first line, and its cells."""


@dataclass(frozen=True)
class Column:
    """A column that the user can name with an option. Case, spaces and punctuation in names do not matter."""

    spellings: str
    """Its usual names, as `child|subject`. A header with two of them is refused, since either could be meant."""
    option: str = ""
    """The option that names it, for messages: `--child-column`."""
    chosen: str | None = None
    """The value of that option. If given, the header must have this name, and no other counts."""
    fallback: str = ""
    """Names that count only where the header has none of `spellings`."""


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


class Table:
    """A table with a header: the first line that names all of `columns`.

    A column is a `Column`, or a text that lists its spellings with the preferred one first, as `id|pmid`.

    Args:
        file: The table.
        columns: Those that the header must have. With none, it is the first line that is as wide as the usual row.

    Attributes:
        names: The header's cells, as they are written.
        separator: The character between cells.
        line: The number of the header's line.
        last_line_is_open: Once all rows are read, whether the file stops without a line break or a closing quote.
    """

    def __init__(self, file: InputFile, *columns: str | Column) -> None:
        self.file = file
        header = _find_header(file, columns) if columns else None
        header = header or _find_first_full_line(file)
        self.line, self.separator, self.names = header
        self._keys = [_key(name) for name in self.names]
        self.last_line_is_open = False
        for column in columns:
            if not self.matching(column):
                raise self._missing(column)

    def matching(self, column: str | Column) -> list[str]:
        """The header's names that are any spelling of a column."""
        spellings = set().union(*_ranked_spellings(column))
        return [name for name, key in zip(self.names, self._keys, strict=True) if key in spellings]

    def name_of(self, column: str | Column) -> str:
        """The header's name for a column that it must have."""
        return self.names[self._required_position(column)]

    def position(self, column: str | Column) -> int | None:
        """Where a column stands; None if the header lacks it. Two columns that could be meant are an error."""
        if isinstance(column, Column) and column.chosen and self.names.count(column.chosen) == 1:
            return self.names.index(column.chosen)
        for spellings in _ranked_spellings(column):
            positions = [position for position, key in enumerate(self._keys) if key in spellings]
            if len(positions) > 1:
                names = " and ".join(repr(self.names[position]) for position in positions)
                option = column.option if isinstance(column, Column) and not column.chosen else ""
                way_out = f"Name the one to read with {option}" if option else "Rename or remove all but one"
                raise InputError(f"{self.file}, line {self.line}: the columns {names} could each be meant. {way_out}.")
            if positions:
                return positions[0]
        if isinstance(column, Column) and column.chosen:
            raise self._missing(column)
        return None

    def unused(self, *columns: str | Column) -> list[str]:
        """The header's names other than those of `columns`, so that a reader can say what it leaves out."""
        used = {self.position(column) for column in columns}
        return [name for position, name in enumerate(self.names) if name and position not in used]

    def rows(self, *columns: str | Column, optional: Sequence[str | Column] = ()) -> Iterator[Row]:
        """The line number and the stripped cells of each row that is not empty. A faulty row is an error.

        Args:
            columns: Those that every row must reach. With no column at all, every cell is given.
            optional: Further ones, whose cells follow. They are empty if the header or the row lacks them.
        """
        for row in self.rows_or_errors(*columns, optional=optional):
            if isinstance(row, InputError):
                raise row
            yield row

    def rows_or_errors(
        self, *columns: str | Column, optional: Sequence[str | Column] = ()
    ) -> Iterator[Row | InputError]:
        """Like `rows`, but a row with too few or too many cells is given as an error, and reading goes on."""
        width = len(self.names)
        required = [self._required_position(column) for column in columns]
        others = [self.position(column) for column in optional]
        positions = required + [width if position is None else position for position in others] or list(range(width))
        fewest = max(required, default=0) + 1
        most = max((count for count, name in enumerate(self.names, 1) if name), default=0)
        bare_header = [_bare(name) for name in self.names[:most]]
        with self.file.text(newline="") as stream:
            lines = self._watch_end(islice(stream, self.line, None))
            for line, cells in split_lines(lines, self.separator, str(self.file), self.line + 1, width):
                count = len(cells)
                if not "".join(cells).strip() or (count == 1 < most and cells[0].startswith(("#", "```"))):
                    continue
                if count < fewest:
                    yield self._faulty(line, "the row stops short. The file is truncated, or mend the row")
                elif count > most and "".join(cells[most:]).strip():
                    yield self._faulty(line, f"more cells than the header. Quote those that hold {self.separator!r}")
                elif _bare(cells[0]) == bare_header[0] and list(map(_bare, cells[:most])) == bare_header:
                    continue  # the header again, where two files were joined
                else:
                    cells += [""] * (width + 1 - count)
                    yield line, [cells[position].strip() for position in positions]

    def _watch_end(self, lines: Iterator[str]) -> Iterator[str]:
        line = "\n"
        for line in lines:
            yield line
        self.last_line_is_open = not line.endswith(("\n", "\r", '"'))

    def _required_position(self, column: str | Column) -> int:
        position = self.position(column)
        if position is None:
            raise self._missing(column)
        return position

    def _faulty(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.file}, line {line}: {cause}.")

    def _missing(self, column: str | Column) -> InputError:
        self.file.check_text()
        if not any(self.names):
            return InputError(f"{self.file} is empty. Export or download it again.")
        column = column if isinstance(column, Column) else Column(column)
        wanted = repr(column.chosen) if column.chosen else " or ".join(column.spellings.split("|")[:3])
        way_out = f"Name one with {column.option}" if column.option else "Add a header that names it. This line has"
        names = ", ".join(repr(name[:30]) for name in self.names[:40])
        return InputError(f"{self.file}, line {self.line} has no column {wanted}. {way_out}: {names}.")


def has_columns(file: InputFile, columns: Sequence[str | Column]) -> bool:
    """Whether some line near the top names all these columns."""
    return _find_header(file, columns) is not None


def headless_rows(file: InputFile, separator: str) -> Iterator[Row]:
    """For a table that may lack a header: every row that is not empty, stripped, less the empty cells at its end."""
    with file.text(newline="") as stream:
        for line, cells in split_lines(stream, separator, str(file)):
            if cells := _trim(cells):
                yield line, cells


def find_separator(file: InputFile, is_row: Callable[[list[str]], bool], separators: str = SEPARATORS) -> str | None:
    """For a table that may lack a header: the separator that makes rows of most of its first lines, if any does.

    Args:
        file: The table.
        is_row: Whether these cells are a row such as the reader expects.
        separators: Those to try. Of two that make as many rows, as in `a,X:1;X:2`, the one that cuts earlier wins.
    """
    sample = list(_first_lines(file, _SAMPLED_LINES))

    def score(separator: str) -> tuple[int, int]:
        split = (_trim(split_line(line, separator)) for line in sample)
        rows = [cells for cells in split if cells and "\t" not in cells[0] and is_row(cells)]
        return len(rows), 0 if separator == "\t" else -sum(len(cells[0]) for cells in rows)

    best = max(separators, key=score)
    return best if score(best)[0] else None


def _find_header(file: InputFile, columns: Sequence[str | Column]) -> _Header | None:
    wanted = [set().union(*_ranked_spellings(column)) for column in columns]
    widest_above = 0
    for number, line in enumerate(_first_lines(file, MAX_LINES_ABOVE_HEADER), 1):
        letters = _key(line)
        if all(any(spelling in letters for spelling in spellings) for spellings in wanted):
            for header in _readings(file, number, line):
                keys = set(map(_key, header.names))
                # One name may also be a cell of a row. Titles are narrower than a header, and rows are not.
                may_be_row = len(columns) == 1 and 1 < widest_above >= _count_filled(header.names)
                if all(keys & spellings for spellings in wanted) and not may_be_row:
                    return header
        if len(columns) == 1 and not line.startswith("#"):
            widest_above = max(widest_above, _count_filled(_readings(file, number, line)[0].names))
    return None


def _find_first_full_line(file: InputFile) -> _Header:
    """The first line that is as wide as the usual row."""
    numbered = [(number, line) for number, line in enumerate(_first_lines(file, _SAMPLED_LINES), 1) if line.strip()]
    headers = [_readings(file, number, line)[0] for number, line in numbered if not line.startswith("# ")]
    widths = sorted(_count_filled(header.names) for header in headers)
    usual_width = widths[len(widths) // 2] if widths else 0
    return next((header for header in headers if _count_filled(header.names) >= usual_width), _Header(1, ",", [""]))


def _readings(file: InputFile, number: int, line: str) -> list[_Header]:
    """A line under each separator, the likeliest first: tabs if it has any, or else what gives the most cells."""
    separators = [separator for separator in SEPARATORS if separator in line] or [
        "\t" if file.suffix == ".tsv" else ","
    ]
    headers = [_Header(number, mark, [cell.strip() for cell in split_line(line, mark)]) for mark in separators]
    return sorted(headers, key=lambda header: (header.separator != "\t", -len(header.names)))


def _first_lines(file: InputFile, count: int) -> Iterator[str]:
    return islice(io.StringIO(file.head, newline=None), count)


def _ranked_spellings(column: str | Column) -> list[set[str]]:
    """Groups of equally good names, the best group first."""
    if isinstance(column, str):
        return [{_key(spelling)} for spelling in column.split("|")]
    if column.chosen:
        return [{_key(column.chosen)}]
    return [set(map(_key, names.split("|"))) for names in (column.spellings, column.fallback) if names]


def _trim(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _count_filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _bare(cell: str) -> str:
    return cell.strip(' "\ufeff').casefold()


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()
