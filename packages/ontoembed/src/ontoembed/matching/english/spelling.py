"""Decides whether a stretch of text is a way to write a name, and how close a way."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import OSA

from ontoembed.matching.english.everyday_words import FUNCTION_WORDS
from ontoembed.matching.folding import fold

SAME, OTHER_CASE, OTHER_PUNCTUATION, INFLECTED = 0.0, 0.002, 0.004, 0.08
"""What each difference takes off the score."""

WORD = re.compile(r"[^\W\d_]+|\d+")
_EDGES = re.compile(r"([\W_]*)(.*[^\W_])(.*)", re.DOTALL)
_POSSESSIVE = re.compile(r"(?<=[^\W\d_]{2})(?:'[sS]\b|(?<=s)'(?= ))")
_STOP = re.compile(r"[^\w \r\n'-]|\n\s*\n| - ")
_INNER_SIGN = re.compile(r"\+|(?<=[A-Z\d(])-(?=[ )/])")
_NEGATIVE_MARKER = re.compile(r"[A-Z]{2}\w*\d- ")
_SPELLING = re.compile(r"[ao](?=e.)|(?<=..o)u(?=r)")
_OUTER = ' \t\r\n"“”.,;:!?_*'
_BRACKETS = str.maketrans("[]{}", "()()")
_ENDINGS = [
    *[("", "s"), ("y", "ies"), ("s", "ses"), ("x", "xes"), ("ch", "ches"), ("sh", "shes"), ("o", "oes")],
    *[
        ("sis", "ses"),
        ("a", "ae"),
        ("rium", "ria"),
        ("lium", "lia"),
        ("drion", "dria"),
        ("lum", "la"),
        ("llus", "lli"),
        ("eus", "ei"),
        ("gus", "gi"),
    ],
    *[("bus", "bi"), ("ulus", "uli"), ("olus", "oli"), ("ccus", "cci")],
]
_ENDINGS_BY_LETTER = {letter: [pair for pair in _ENDINGS if pair[1][-1] == letter] for letter in "saei"}
_SHORTEST_MISSPELT_WORD = 7
_NOT_PLURAL = frozenset({"aids", "news", "lens", "means", "odds", "mars", "pons", "arts", "bias", "does", "axes"})


class Phrase(NamedTuple):
    """A name or a mention, taken apart."""

    lead: str
    """Brackets and signs before the first word, as in (+)-catechin."""
    core: str
    trail: str
    cased: tuple[str, ...]
    """Runs of letters, and runs of digits."""
    words: tuple[str, ...]
    """The same in lower case and American spelling."""
    stops: frozenset[str]
    """The punctuation that parts words more than a hyphen does."""


@lru_cache(maxsize=1 << 14)
def parse(text: str) -> Phrase:
    parts = _EDGES.fullmatch(plain(text))
    lead, core, trail = parts.groups() if parts else ("", "", "")
    cased = tuple(WORD.findall(_POSSESSIVE.sub("", core) if "'" in core else core))
    lead, trail = _edges(lead, trail)
    return Phrase(lead, core, trail, cased, tuple(map(americanise, cased)), frozenset(_STOP.findall(core)))


def plain(text: str) -> str:
    """Folded, with one kind of bracket."""
    return fold(text).translate(_BRACKETS)


def difference(written: Phrase, name: Phrase) -> float | None:
    """What the score loses when `name` is written so; None if it is not that name. Edges are not compared."""
    if not name.words:
        return None
    if written.core == name.core:
        return SAME
    if not written.stops <= name.stops:  # "sodium, chloride" is a list
        return None
    if written.core.lower() == name.core.lower():
        return OTHER_CASE
    if _differ_in_signs(written.core, name.core):
        return None
    if written.words == name.words:
        return OTHER_PUNCTUATION
    if len(written.words) == len(name.words) and same_noun(written.words[-1], name.words[-1]):
        inner = zip(written.words[:-1], name.words, strict=False)
        if all(ours == theirs or (same_noun(ours, theirs) and _differ_by_s(ours, theirs)) for ours, theirs in inner):
            return INFLECTED
    if not same_noun(ours := "".join(written.words), theirs := "".join(name.words)) or not _may_join(written, name):
        return None
    if ours == theirs:
        return OTHER_PUNCTUATION
    return INFLECTED if min(len(written.words[-1]), len(name.words[-1])) > 2 else None  # protein S is no plural


def same_noun(one: str, other: str) -> bool:
    """Whether two words are equal, or a singular and its plural."""
    if one == other:
        return True
    if min(len(one), len(other)) < 3 or one in FUNCTION_WORDS or other in FUNCTION_WORDS:
        return False
    return _is_plural(one, other) or _is_plural(other, one)


def has_one_misspelling(written: str, name: str) -> bool:
    """Whether the two have the same words, but for a slip in one."""
    our_words, their_words = parse(written).words, parse(name).words
    if len(our_words) != len(their_words):
        return False
    pairs = zip(our_words, their_words, strict=True)
    differing = [(ours, theirs) for ours, theirs in pairs if ours.removesuffix("s") != theirs.removesuffix("s")]
    return len(differing) == 1 and is_misspelling(*differing[0])


def is_misspelling(written: str, word: str) -> bool:
    """One slip in a long word. Two turn too many names into others: prednisone into prednisolone."""
    written, word = written.removesuffix("s"), word.removesuffix("s")
    if min(len(written), len(word)) < _SHORTEST_MISSPELT_WORD or written.isdigit() or OSA.distance(written, word) > 1:
        return False
    # The first letter and the ending carry meaning: ethanol and methanol, sulfate and sulfite, lactose and lactase.
    same_ending = written[-3:] == word[-3:] or written.removesuffix("e") == word.removesuffix("e")
    return written[0] == word[0] and same_ending


def _differ_in_signs(written: str, name: str) -> bool:
    """Yes for "HER2- tumor" and "HER2+ tumor". A plus may be left out, as in "Na/K ATPase", but a minus may not."""
    ours, theirs = _INNER_SIGN.findall(written), _INNER_SIGN.findall(name)
    if ours and theirs:
        return ours != theirs
    return bool(_NEGATIVE_MARKER.search(written) or _NEGATIVE_MARKER.search(name))


def _is_plural(singular: str, plural: str) -> bool:
    if plural in _NOT_PLURAL:
        return False
    for one, many in _ENDINGS_BY_LETTER.get(plural[-1], ()):
        if singular.endswith(one) and plural == singular.removesuffix(one) + many:
            return True
    return len(singular) > 6 and singular.endswith("in") and plural == f"{singular}e"  # thiamin, thiamine


def _differ_by_s(one: str, other: str) -> bool:
    """Before the last word, a key sees through no other plural."""
    return one == f"{other}s" or other == f"{one}s"


def _may_join(written: Phrase, name: Phrase) -> bool:
    """Yes for "beta blocker" and "betablocker"; no for "an ion" and "anion", or for 1,2- and 12-."""
    if [w for w in written.words if w.isdigit()] != [w for w in name.words if w.isdigit()]:
        return False
    if sum(map(len, written.words)) < 6:
        return False
    if len(written.words) < len(name.words) and any(len(word) == 1 and word.isalpha() for word in name.words):
        return not written.core[1:].islower()  # "vitaminD", but "cycling" is not cyclin G
    if " " not in written.core:
        return True
    shared = set(accumulate(map(len, name.words), initial=0))
    ends = list(accumulate(map(len, written.words)))
    for word, following, end in zip(written.words, written.words[1:], ends, strict=False):
        if end not in shared and any(part in FUNCTION_WORDS or len(part) < 2 for part in (word, following)):
            return False
    return True


def americanise(word: str) -> str:
    """In lower case, and the same for British and American spelling."""
    word = word.lower()
    return word if len(word) < 5 else _SPELLING.sub("", word).replace("ph", "f").replace("z", "s")


def _edges(lead: str, trail: str) -> tuple[str, str]:
    """Without the quotes, full stops and spaces around a name. A prime is no quote."""
    return lead.lstrip(_OUTER + "'"), trail.rstrip(_OUTER + "'" * ("'" in lead))
