"""Turns the rows of a table in a label or an article into sentences, so that each can be read alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ddirel.data.fulltext.markup import inline_text, local_name
from ontoembed.io.input_file import Element

_WIDEST_TABLE = 100
_MOST_GROWTH = 300
_LONGEST_HEADING = 300
"""In characters. Headings are repeated in every row."""
_LONGEST_PLAIN_HEADING = 60
_HEADING_WORD = re.compile(
    r"\b(?:drug|agent|class|medication|name|dose|dosage|age|parameter|reaction|event|system|group|treatment)", re.I
)
_ARROWS = {"↑": "increased", "↓": "decreased", "↔": "unchanged"}
_ARROW = re.compile(r"\s*([↑↓↔])\1*\s*")
_NOT_IN_CELLS = ("footnote", "fn")


class _Cell(NamedTuple):
    text: str
    column: int
    width: int
    is_heading: bool
    is_bold: bool


def row_sentences(table: Element, caption: str) -> Iterator[str]:
    """Each row as `CAPTION: GROUP: Heading: cell | Heading: cell.`

    The group is the last row above that spans the table. A cell that spans several rows is repeated in each.

    Args:
        table: An XHTML table, in any namespace.
        caption: What the table shows; may be empty.
    """
    allowed = _MOST_GROWTH * (len(inline_text(table)) + len(caption))
    for sentence in _sentences(list(_rows(table)), caption):
        allowed -= len(sentence)
        if allowed < 0:
            raise ValueError(f"the table in line {table.sourceline} grows over {_MOST_GROWTH} times as sentences")
        yield sentence


def _sentences(rows: list[list[_Cell]], caption: str) -> Iterator[str]:
    heading_count = _count_heading_rows(rows)
    headings = rows[:heading_count]
    width = max((cell.column + cell.width for row in rows for cell in row), default=0)
    # A heading over all columns is the table's title.
    titles = [caption, *(row[0].text for row in headings if _spans_table(row, width))]
    headings = [row for row in headings if not _spans_table(row, width)]
    group = ""
    for row in rows[heading_count:]:
        if _spans_table(row, width):
            group = row[0].text if len(row[0].text) <= _LONGEST_HEADING else ""
            yield row[0].text
        else:
            lead = "".join(f"{_shorten(title)}: " for title in (*titles, group) if title)
            sentence = lead + _join_cells(row, headings)
            yield sentence if sentence.endswith((".", "?", "!")) else f"{sentence}."


def footer_texts(table: Element) -> list[str]:
    """The notes in the table's foot."""
    return [inline_text(row, _NOT_IN_CELLS) for row in table.iterfind("{*}tfoot/{*}tr")]


def _rows(table: Element) -> Iterator[list[_Cell]]:
    """The cells of each row that has text of its own, in the order of the columns."""
    hanging: list[tuple[_Cell, int]] = []  # cells of earlier rows, and over how many more rows they reach
    for row in table.xpath("*[local-name()='tr'] | *[local-name()!='tfoot']/*[local-name()='tr']"):
        in_head = local_name(row.getparent()) == "thead"
        cells = [cell for cell, _ in hanging]
        from_above = len(cells)
        hanging = [(cell, more - 1) for cell, more in hanging if more > 1]
        taken = {column for cell in cells for column in range(cell.column, cell.column + cell.width)}
        column = 0
        for element in row.iterchildren("{*}td", "{*}th"):
            while column in taken:
                column += 1
            text = inline_text(element, _NOT_IN_CELLS)
            text = _ARROW.sub(lambda arrow: f" {_ARROWS[arrow[1]]} ", text).strip()
            width = min(_span(element, "colspan"), _WIDEST_TABLE)
            is_heading = in_head or local_name(element) == "th"
            is_bold = any("bold" in f"{inner.tag} {inner.get('styleCode')}".lower() for inner in element.iter("{*}*"))
            cells.append(_Cell(text, column, width, is_heading, is_bold))
            if (height := _span(element, "rowspan")) > 1 and column < _WIDEST_TABLE:
                hanging.append((cells[-1]._replace(text=_shorten(text)), height - 1))
            column += width
        if any(cell.text for cell in cells[from_above:]):
            yield sorted(cells, key=lambda cell: cell.column)


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(int(value), 1) if value.isdecimal() else 1


def _count_heading_rows(rows: list[list[_Cell]]) -> int:
    marked = next((number for number, row in enumerate(rows) if not all(cell.is_heading for cell in row)), 0)
    if marked:
        return marked
    # Many labels set their headings as ordinary cells: a first row of short names, perhaps under a title.
    first = 1 if rows and len(rows[0]) == 1 else 0
    if len(rows) < first + 2 or len(rows[first]) < 2:
        return 0
    texts = [cell.text for cell in rows[first]]
    names_columns = not texts[0] or _HEADING_WORD.search(texts[0]) or all(cell.is_bold for cell in rows[first])
    return first + 1 if names_columns and all(map(_may_be_heading, texts)) else 0


def _may_be_heading(text: str) -> bool:
    is_value = text[:1].isdigit() or text.startswith(tuple(_ARROWS.values()))
    return len(text) <= _LONGEST_PLAIN_HEADING and not text.endswith((":", ".")) and not is_value


def _spans_table(row: list[_Cell], width: int) -> bool:
    """Whether the row has text in its first cell alone, in a table of several columns."""
    return width > 1 and not any(cell.text for cell in row[1:])


def _join_cells(row: list[_Cell], headings: list[list[_Cell]]) -> str:
    text = ""
    for cell in row:
        if cell.text:
            if text:
                text += " " if text.endswith(":") else " | "
            heading = _heading(cell, headings)
            text += f"{heading}: {cell.text}" if heading else cell.text
    return text


def _heading(cell: _Cell, headings: list[list[_Cell]]) -> str:
    """The headings above a cell, from the top."""
    above = [top.text for row in headings for top in row if top.column <= cell.column < top.column + top.width]
    return _shorten(" ".join(dict.fromkeys(filter(None, above))))


def _shorten(heading: str) -> str:
    return heading[:_LONGEST_HEADING].rstrip(" :.")
