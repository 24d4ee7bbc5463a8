"""Finds where a text defines an abbreviation, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ontoembed.matching.folding import fold

_BRACKETED = re.compile(r"[(\[]([^\W_][\w\u2010\u2011/-]{1,9})(?:[)\]]|[;,] )")
_CLAUSE_BREAK = re.compile(r"[.;:!?] |[\0\t]|\n\s*\n| [(\[]")
_CAPITALS = re.compile(r"[A-Z][A-Z]*")
_REACH, _FEW = 120, 30


class Definition(NamedTuple):
    short: str
    start: int
    """Of the long form."""
    end: int


def definitions(text: str) -> Iterator[Definition]:
    """Each "long form (LF)", in order."""
    for found in _BRACKETED.finditer(text):
        short = found[1]
        if not (pattern := _letters(short)):
            continue
        before = text[max(found.start() - _REACH, 0) : found.start()]
        long = _CLAUSE_BREAK.split(before.rstrip())[-1]
        start = _long_form_start(pattern, long)
        if (
            start >= 0
            and len(long) - start > len(short)
            and long.count(" ", start) < min(len(short) + 5, 2 * len(short))
        ):
            end = found.start() - (len(before) - len(before.rstrip()))
            yield Definition(short, end - len(long) + start, end)


def find_abbreviations(text: str) -> list[tuple[Definition, list[tuple[int, int]]]]:
    """Each abbreviation that the text defines, with the start and end of its every use, singular or plural."""
    uses = cache(lambda singular: list(occurrences(singular, text, 0)))
    return [(definition, uses(forms_of(definition.short)[0])) for definition in definitions(text)]


def forms_of(short: str) -> tuple[str, str]:
    """Singular and plural."""
    singular = short[:-1] if short.endswith("s") and len(short) > 2 and short[-2].isupper() else short
    return singular, f"{singular}s"


def present(shorts: Collection[str], text: str) -> list[str]:
    """At least those that the text uses. Of many, most are ruled out in one pass."""
    if len(shorts) < _FEW:
        return list(shorts)
    words = {"", *_CAPITALS.findall(text)}
    return [short for short in shorts if _first_capitals(short) in words]


def occurrences(short: str, text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where the abbreviation or its plural stands as a word of its own, from `start` on."""
    while (start := text.find(short, start)) >= 0:
        end = start + len(short) + text.startswith("s", start + len(short))
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = end


@lru_cache(maxsize=1 << 12)
def _first_capitals(short: str) -> str:
    return found[0] if (found := _CAPITALS.search(short)) else ""


@lru_cache(maxsize=1 << 12)
def _letters(short: str) -> str:
    """What the long form must hold, or nothing if this is a number or a plain word."""
    if short.islower() or (short.istitle() and short.isalpha() and len(short) > 4):
        return ""
    return "".join(filter(str.isalpha, fold(forms_of(short)[0]).lower()))


def _long_form_start(letters: str, before: str) -> int:
    """The last start of a word from which `before` holds the letters in order, or -1."""
    before = before.lower() if before.isascii() else "".join((fold(c).lower() or c)[0] for c in before)
    at = len(before)
    for letter in letters[:0:-1]:
        if (at := before.rfind(letter, 0, at)) < 0:
            return -1
    while (at := before.rfind(letters[0], 0, at)) > 0 and before[at - 1].isalnum():
        pass
    return at if at < 0 else before.rfind(" ", 0, at) + 1 if before[at - 1 : at] == "-" else at
