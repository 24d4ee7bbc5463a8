"""Keeps users' text as text in tab-separated files."""

import re

_BREAKS = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_SPECIAL_STARTS = ("=", "+", "-", "@", '"')


def as_text(cell: str) -> str:
    """On one line, and behind an apostrophe where a spreadsheet would take it for a formula or an open quote."""
    cell = _BREAKS.sub(" ", cell)
    return f"'{cell}" if cell.lstrip().startswith(_SPECIAL_STARTS) else cell


def from_text(cell: str) -> str:
    """A cell that `as_text` wrote, less the apostrophe that it added."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(_SPECIAL_STARTS) else cell
