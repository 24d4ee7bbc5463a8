"""Finds where a text defines an abbreviation, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

from ontoembed.matching.english.everyday_words import FUNCTION_WORDS
from ontoembed.matching.folding import fold

_BRACKETED = re.compile(r"\(([^\W_][\w\u2010\u2011/-]{1,9})(?:[)\]]|[;,] )")
_BRACKETED_WORDS = re.compile(r"\((?<=[A-Z\ds] \()([^\W\d_][\w \n'-]{5,100})[),;]")
_LAST_WORD = re.compile(r"(?<![\w/-])([^\W_][\w/-]{1,9}) $")
_CLAUSE_BREAK = re.compile(r"\. |; |: |! |\? |\0|\t|\n\s*\n| [(\[]")
_CAPITALS = re.compile(r"[A-Z][A-Z]*")
_REACH, _FEW = 120, 30


class Definition(NamedTuple):
    short: str
    start: int
    """Of the long form."""
    end: int


def definitions(text: str) -> Iterator[Definition]:
    """Each "long form (LF)", in order."""
    for bracket in _BRACKETED.finditer(text.replace("[", "(")):  # `re` finds one character faster than either of two
        short = bracket[1]
        if not (letters := _letters(short)):
            continue
        before = text[max(bracket.start() - _REACH, 0) : bracket.start()]
        clause = _CLAUSE_BREAK.split(before.rstrip())[-1]
        start = _long_form_start(letters, clause)
        if start >= 0 and _has_fitting_length(short, clause[start:]):
            end = bracket.start() - (len(before) - len(before.rstrip()))
            yield Definition(short, end - len(clause) + start, end)


def definitions_either_way(text: str) -> list[Definition]:
    """Each "long form (LF)" and each "LF (long form)", in order. No long form starts with a function word."""
    if "(" not in text and "[" not in text:
        return []
    defined = [_prefer_initials(text, definition) for definition in definitions(text)]
    for bracket in _BRACKETED_WORDS.finditer(text):
        word = _LAST_WORD.search(text[max(bracket.start() - 12, 0) : bracket.start()])
        short = word[1] if word and not word[1][1:].islower() else ""
        letters = _letters(short)
        if len(letters) > 1 and _long_form_start(letters, bracket[1]) == 0 and _has_fitting_length(short, bracket[1]):
            defined.append(Definition(short, *bracket.span(1)))
    defined = [one for one in defined if text[one.start : one.end].partition(" ")[0] not in FUNCTION_WORDS]
    return sorted(defined, key=attrgetter("start"))


def find_abbreviations(text: str) -> list[tuple[Definition, list[tuple[int, int]]]]:
    """Find the abbreviations that a text defines as "long form (LF)".

    Args:
        text: One document.

    Returns:
        Each definition, with the start and end of every use of its abbreviation, singular or plural.
    """
    uses = cache(lambda singular: list(occurrences(singular, text, 0)))
    return [(definition, uses(forms_of(definition.short)[0])) for definition in definitions(text)]


def is_short_form(mention: str) -> bool:
    """Whether a mention looks like an abbreviation or a code: CsA, 5-HT."""
    return len(mention) <= 10 and " " not in mention and mention[1:] != mention[1:].lower()


def may_abbreviate(short: str, long: str) -> bool:
    """Whether the long form starts with the short form's first letter, and holds the others in order."""
    if " " in long and sorted(word[0] for word in long.lower().split()) == sorted(short.lower()):
        return True  # the initials of another language's order: DM for myotonic dystrophy
    rest = iter(fold(long).lower().lstrip("0123456789,'-( "))
    letters = [letter for letter in fold(forms_of(short)[0]).lower() if letter.isalpha()]
    return len(long) > len(short) and letters[:1] == [next(rest, "")] and all(letter in rest for letter in letters[1:])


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
    return capitals[0] if (capitals := _CAPITALS.search(short)) else ""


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
    if at > 0 and before[at - 1] == "-":  # the long form takes in the whole of a hyphenated word
        return before.rfind(" ", 0, at) + 1
    return at


def _prefer_initials(text: str, definition: Definition) -> Definition:
    """COC stands for all of "combined oral contraceptive", although its last word has the three letters."""
    short, start, end = definition
    letters = _letters(short)
    if text.count(" ", start, end) + 1 >= len(letters):
        return definition
    words = text[max(end - _REACH, 0) : end].split(" ")[-len(letters) :]
    if "".join(word[:1] for word in words).lower() == letters and all(word[-1:].isalnum() for word in words):
        return Definition(short, end - len(" ".join(words)), end)
    return definition


def _has_fitting_length(short: str, long: str) -> bool:
    return len(long) > len(short) and long.count(" ") < min(len(short) + 5, 2 * len(short))
