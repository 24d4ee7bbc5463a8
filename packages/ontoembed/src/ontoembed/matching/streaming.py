"""Matches any amount of text in constant memory: short texts in batches, long ones window by window."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

from ontoembed.matching.finding import Finder, Glossary, Match
from ontoembed.matching.index.name_index import LONGEST_NAME

WINDOW = 1 << 17
"""In code points."""
_MARGIN = 2 * LONGEST_NAME
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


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


def match_document(finder: Finder, stream: IO[str]) -> Iterator[Matched]:
    """The lines of a file that is one document, each with the matches that start in it."""
    pieces = chain((Piece(text, False) for text in iter(lambda: stream.read(WINDOW), "")), [Piece("", True)])
    number = line_start = 0
    for part in match_pieces(finder, pieces):
        starts = [match.start for match in part.matches]
        start = part.start
        for line in _LINE.findall(part.text):
            end = start + len(line)
            matches = part.matches[bisect_left(starts, start) : bisect_left(starts, end)]
            yield Matched(number, start - line_start, line.removesuffix("\n"), _move(matches, -line_start))
            if line.endswith("\n"):
                number, line_start = number + 1, end
            start = end


def match_pieces(finder: Finder, pieces: Iterable[Piece], batch_size: int = WINDOW) -> Iterator[Matched]:
    """Every part of every text, in order."""
    batch: list[tuple[int, int, str, Glossary]] = []
    glossary: Glossary = {}
    number = start = size = 0
    pending = ""
    for text, last in pieces:
        pending += text
        if last:
            batch.append((number, start, pending, glossary))
            size += len(pending) + 16  # empty texts take room too
            number, start, pending, glossary = number + 1, 0, "", {}
        if size >= batch_size or not last:
            yield from _match_batch(finder, batch)
            batch, size = [], 0
        if len(pending) > 3 * _MARGIN and not last:
            matches = next(finder.find([pending], [glossary]))
            cut = _cut(pending, matches)
            yield Matched(number, start, pending[:cut], _move([m for m in matches if m.end <= cut], start))
            start, pending = start + cut, pending[cut:]
    yield from _match_batch(finder, batch)


def _match_batch(finder: Finder, batch: list[tuple[int, int, str, Glossary]]) -> Iterator[Matched]:
    if batch:
        numbers, starts, texts, glossaries = zip(*batch, strict=True)
        for number, start, text, matches in zip(numbers, starts, texts, finder.find(texts, glossaries), strict=True):
            yield Matched(number, start, text, _move(matches, start))


def _move(matches: list[Match], by: int) -> list[Match]:
    return [Match(match.start + by, match.end + by, *match[2:]) for match in matches] if by else matches


def _cut(text: str, matches: list[Match]) -> int:
    """A place well before the end of the window that parts no match and, if it can be helped, no sentence or word."""
    end = len(text) - _MARGIN
    cut = next((at for gap in (". ", " ", *",;\t") if (at := text.rfind(gap, end - _MARGIN, end)) > 0), end)
    for match in matches:  # they may overlap, so one that moves the cut can bring in the next
        if match.start < cut < match.end:
            cut = match.end
    return cut
