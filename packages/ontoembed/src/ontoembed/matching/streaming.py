"""Matches any amount of text in constant memory: short texts in batches, long ones window by window."""

from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from ontoembed.matching.finding import Finder, Glossary, Match
from ontoembed.matching.index.name_index import LONGEST_NAME

WINDOW = 1 << 17
"""In code points."""
_MARGIN = 2 * LONGEST_NAME


class Piece(NamedTuple):
    """Part of a text. A text's pieces follow each other, and the last says so."""

    text: str
    last: bool


class Matched(NamedTuple):
    """Part of a text, with its matches. Their offsets, like `start`, count from the start of the whole text."""

    number: int
    """Of the text, from 0."""
    start: int
    text: str
    matches: list[Match]


def pieces_of_texts(texts: Iterable[str]) -> Iterator[Piece]:
    for text in texts:
        for start in range(0, len(text) or 1, WINDOW):
            yield Piece(text[start : start + WINDOW], start + WINDOW >= len(text))


def pieces_of_lines(stream: IO[str]) -> Iterator[Piece]:
    """Each line as a text, without its line end."""
    last = True
    while piece := stream.readline(WINDOW):
        last = piece.endswith("\n")
        yield Piece(piece.removesuffix("\n"), last)
    if not last:
        yield Piece("", True)


def match_pieces(
    finder: Finder, pieces: Iterable[Piece], one_document: bool = False, batch_size: int = WINDOW
) -> Iterator[Matched]:
    """Every part of every text, in order. With `one_document`, abbreviations hold from one text to the next."""
    batch: list[tuple[int, int, str, Glossary]] = []
    glossary: Glossary = {}
    number = start = size = 0
    pending = ""
    for text, last in pieces:
        pending += text
        if last:
            batch.append((number, start, pending, glossary))
            size += len(pending) + 16  # empty texts take room too
            number, start, pending, glossary = number + 1, 0, "", glossary if one_document else {}
        if size >= batch_size or not last:
            yield from _matched(finder, batch)
            batch, size = [], 0
        if len(pending) > 3 * _MARGIN and not last:
            matches = next(finder.find([pending], [glossary]))
            cut = _cut(pending, matches)
            yield Matched(number, start, pending[:cut], _moved([m for m in matches if m.end <= cut], start))
            start, pending = start + cut, pending[cut:]
    yield from _matched(finder, batch)


def _matched(finder: Finder, batch: list[tuple[int, int, str, Glossary]]) -> Iterator[Matched]:
    if batch:
        numbers, starts, texts, glossaries = zip(*batch, strict=True)
        for number, start, text, matches in zip(numbers, starts, texts, finder.find(texts, glossaries), strict=True):
            yield Matched(number, start, text, _moved(matches, start))


def _moved(matches: list[Match], by: int) -> list[Match]:
    return [Match(match.start + by, match.end + by, *match[2:]) for match in matches] if by else matches


def _cut(text: str, matches: list[Match]) -> int:
    """A place well before the end of the window that parts no match and, if it can be helped, no sentence or word."""
    end = len(text) - _MARGIN
    cut = next((at for gap in (". ", " ", *",;\t") if (at := text.rfind(gap, end - _MARGIN, end)) > 0), end)
    return next((match.end for match in reversed(matches) if match.start < cut < match.end), cut)
