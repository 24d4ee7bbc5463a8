"""Other ways to word a mention."""

import re
from collections.abc import Iterator
from itertools import islice, permutations, product
from operator import ne

from ontoembed.matching.english import word_lists
from ontoembed.matching.folding import fold

Variant = tuple[str, float]
"""A wording, and what it takes off the score."""

_MOST_WORDS = 8
_MOST_REWORDINGS = 48
_SALTS = word_lists.ANIONS | word_lists.CATIONS
_CONFIGURATION = re.compile(r"(?<![^\s-])(?:DL|D,L|[DLdl]|dl|\((?:[RS]|RS|[+±-]|\+/?-)\))-(?=\w)")
_LOCANT = re.compile(r"^(?:\d{1,2}|\d{0,2} ?(?:alpha|beta))-(?=[a-z]{7})")
_CHARGE_OR_PAIR = re.compile(r"\(?[23]?\++\)?$|(?<=^[HNO])\(?2\)?$")  # Ca2+ and O2, but not B2 or C3
_ASIDE = re.compile(r" \([^()]*\)(?= |$)")
_CONJUNCTION = re.compile(r",?\s+(?:and/or|and|or)\s+|,\s+|(?<=[a-z]{3})/(?=[a-z]{3})")


def variants(mention: str, *, reorder: bool) -> Iterator[Variant]:
    """With `reorder`, also each order of up to four words."""
    mention = _ASIDE.sub("", fold(mention))
    words = mention.split()
    if not 0 < len(words) <= _MOST_WORDS:
        return
    for shorter, loss in _shortenings(words):
        for reworded, more in _rewordings(shorter):
            yield " ".join(reworded), loss + more
            if reorder:
                yield from ((" ".join(order), loss + more + 0.01) for order in _orders(reworded))
    if len(mention) > 5:
        for reworded, more in _rewordings(words):
            yield from ((" ".join([*reworded, noun]), 0.04 + more) for noun in word_lists.AGENTS + word_lists.ILLNESSES)
    if element := word_lists.ELEMENTS.get(_CHARGE_OR_PAIR.sub("", mention)):
        yield element, 0.1
    yield (plain := _CONFIGURATION.sub("", mention)), 0.08
    yield _LOCANT.sub("", plain), 0.15


def splits(mention: str) -> Iterator[list[str]]:
    """The readings of a coordination, likeliest first: "loop diuretics", "thiazide diuretics"."""
    parts = [part.split() for part in _CONJUNCTION.split(mention)]
    if len(parts) < 2 or not all(parts):
        return
    for size in range(len(parts[-1]) - 1, 0, -1):  # a shared head
        head = parts[-1][-size:]
        yield [" ".join([*part[:-1], part[-1].rstrip("-"), *head]) for part in parts[:-1]] + [" ".join(parts[-1])]
    for size in range(len(parts[0]) - 1, 0, -1):  # a shared start: "vitamins A and D"
        yield [" ".join(parts[0])] + [" ".join(parts[0][:size] + part) for part in parts[1:]]
    if all(len(part) == 1 for part in parts):  # a plain list
        yield [part[0] for part in parts]


def _shortenings(words: list[str]) -> Iterator[tuple[list[str], float]]:
    yield words, 0.0
    lowered = [word.lower() for word in words]
    base = [word for word in words if word.lower() not in _SALTS]
    if 0 < len(base) < len(words) and lowered[0] not in word_lists.ANIONS:
        yield base, 0.04
    if len(words) > 1 and lowered[-1].removesuffix("s") in word_lists.AGENTS:
        yield words[:-1], 0.06
    for at, low in enumerate(lowered[:-1]):
        if low not in word_lists.QUALIFIERS and not low.endswith("-induced"):
            break
        yield words[at + 1 :], 0.1 + 0.01 * at


def _rewordings(words: list[str]) -> Iterator[tuple[list[str], float]]:
    choices = [[word, *word_lists.OTHER_WORDS.get(_singular(word), ())] for word in words]
    last = _singular(words[-1])
    choices[-1] += [
        last.removesuffix(old) + new for old, new in word_lists.DERIVATIONS if last.endswith(old) and len(last) > 5
    ]
    for chosen in islice(product(*choices), _MOST_REWORDINGS):
        yield list(chosen), 0.02 * sum(map(ne, chosen, words))


def _orders(words: list[str]) -> Iterator[list[str]]:
    content = [word.rstrip(",") for word in words if word.lower() not in ("of", "the", "in")]
    if len(words) > 1 and len(content) <= 4:
        yield from map(list, permutations(content))


def _singular(word: str) -> str:
    word = word.lower()
    if word.endswith("ies"):
        return word.removesuffix("ies") + "y"
    return word if word.endswith(("is", "us", "as")) else word.removesuffix("s")
