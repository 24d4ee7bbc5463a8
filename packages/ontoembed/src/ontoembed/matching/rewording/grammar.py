"""Decides whether some words of a sentence stand to each other so that they can be one name."""

# ruff: noqa: SIM905

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ontoembed.matching.english.stems import stems_of
from ontoembed.matching.rewording.words import COPULAS, Role, Words

_PREPOSITION = re.compile(r"(?i) (?:of|in|on|at|over|to|with|by|for|from) |, ")
_BEARER = re.compile(
    r"(?:patient|child|children|infant|boy|girl|(?:wo)?m[ae]n|(?:fe)?male|individual|subject|appearance|fac(?:e|ie))s?"
)
_FIXED_TERM = re.compile(r"(?i)(?:small|large|long) (?:intestin|bowel|cell|vessel|molecul|bone|arm|term|chain)\w*")
"""The adjective tells which one is meant, and does not describe it."""
_ARTICLES = frozenset({"a", "the", "both"})
_ADJECTIVE = re.compile(r".{3}(?:ed|ic|al|ous|ive|[ae]nt|ar|ary|ory|ble|ile|(?<![^l]a)ly)$")
_ADJECTIVES = frozenset(
    """small large big long short tall wide broad narrow thin thick high low deep shallow flat full round square sparse
    coarse fine soft hard dry red blue white brown pale dark weak stiff loose tight lax poor slow fast set open smooth
    rough bifid cleft dense brisk tiny upper lower smaller larger shorter longer wider sloping drooping upslanting
    downslanting slanting protruding overlapping receding bulging missing""".split()
)


class Shape(NamedTuple):
    """How the words of a name stand in the text."""

    wording: str
    """Those words and what links them, without what was skipped."""
    skipped: tuple[int, ...]
    """The places of the words of content that stand among them."""
    is_coordinated: bool
    """Whether it shares words with a neighbour: "long ... toes" in "long fingers and toes"."""
    joins_nouns: bool
    """Whether "and" or a comma follows one of its own nouns, which the name must then have too."""
    is_negated: bool


class _Gap(NamedTuple):
    """What stands between two words of a name. A comma has the place of the word behind it, less a half."""

    content: list[int]
    conjunctions: list[float]
    links: list[int]
    """Less the articles."""


def shape_of(words: Words, places: tuple[int, ...]) -> Shape | None:
    """None if what stands between the words keeps them from being one name."""
    if words.continues_proper_name(places[0]) or words.roles.item(places[0]) == Role.BOUNDARY:
        return None
    kept, skipped = [words.word(places[0])], []
    is_coordinated = joins_nouns = is_negated = False
    for left, right in pairwise(places):
        if right > left + 1 or words.after_comma.item(right):
            gap = _read_gap(words, left, right)
            if not gap.content:
                joins_nouns |= bool(gap.conjunctions) and not _modifies(words.word(left))
            elif gap.conjunctions:
                if is_coordinated or not (_shares_head(words, left, gap) or _shares_start(words, places, right, gap)):
                    return None
                is_coordinated = True
            elif any(link > gap.content[0] for link in gap.links):
                return None  # a word that modifies the next may be skipped, but not the head of another phrase
            links = [words.word(link).lower() for link in gap.links]
            if gap.content and any(map(_is_designator, map(words.word, gap.content))) and not is_coordinated:
                return None  # "hepatitis C virus"
            if "with" in links and (gap.content or is_adjective(words.word(left))):
                return None  # "long nose with broad bridge"
            is_negated |= "not" in links
            kept += [link for link in links if link != "not"]
            skipped += gap.content
        kept.append(words.word(right))
    return Shape(" ".join(kept), tuple(skipped), is_coordinated, joins_nouns, is_negated)


def _read_gap(words: Words, left: int, right: int) -> _Gap:
    gap = _Gap([], [], [])
    for at in range(left + 1, right + 1):
        if words.after_comma.item(at):
            gap.conjunctions.append(at - 0.5)
        role = words.roles.item(at) if at < right else None
        if role == Role.CONTENT:
            gap.content.append(at)
        elif role == Role.CONJUNCTION:
            gap.conjunctions.append(at)
        elif role == Role.LINK and words.word(at).lower() not in _ARTICLES:
            gap.links.append(at)
    return gap


def _shares_head(words: Words, left: int, gap: _Gap) -> bool:
    """Yes for "palmar [and plantar] pits", and for "aplasia [or hypoplasia] of the thumb"."""
    if gap.conjunctions[0] > gap.content[0] or any(link < gap.content[-1] for link in gap.links):
        return False
    if gap.links or not _modifies(words.word(left)):  # kidney [and liver] failure
        return _has_and(words, gap) and _are_single_words(words, gap) and gap.content[0] <= left + 2
    return _modifies(words.word(gap.content[-1])) or (_has_and(words, gap) and _are_single_words(words, gap))


def _shares_start(words: Words, places: tuple[int, ...], right: int, gap: _Gap) -> bool:
    """Yes for "long [fingers and] toes", and for "ears are [small and] cupped"."""
    last = places[-1]
    if not gap.content[0] < gap.conjunctions[0] or gap.conjunctions[-1] < gap.content[-1]:
        return False
    if any(link > gap.content[0] for link in gap.links) or not words.ends_phrase(last):
        return False
    if not words.is_parted(last + 1) and words.word(last + 1).lower() in COPULAS:
        return False  # the second conjunct starts a statement of its own
    if is_adjective(words.word(last)):
        return is_adjective(words.word(gap.content[-1]))
    if any(words.word(link).lower() in COPULAS for link in gap.links):
        return False
    if is_adjective(words.word(gap.content[-1])) or (last > right and is_adjective(words.word(right))):
        return False  # the conjuncts are not alike, or the second has an adjective of its own
    return _has_and(words, gap) or (_are_single_words(words, gap) and words.after_comma.item(last + 1))


def _are_single_words(words: Words, gap: _Gap) -> bool:
    return all(following > at + 1 or words.after_comma.item(following) for at, following in pairwise(gap.content))


def _has_and(words: Words, gap: _Gap) -> bool:
    """Whether a conjunction or a slash joins the parts, and not just a comma."""
    return any(place % 1 == 0 or words.follows_slash(int(place + 0.5)) for place in gap.conjunctions)


def fits_order(wording: str, name: str, ends_phrase: bool) -> bool:
    """Whether the words can mean in this order what the name does. "Protein binding" is no "binding protein"."""
    if _FIXED_TERM.fullmatch(wording):
        return False
    last = wording.rpartition(" ")[2]
    if not ends_phrase and (is_adjective(last) or stems_of(last) != stems_of(name)[-1:]):
        # The last word belongs to the next: "nose with small nostrils".
        return stems_of(wording) == stems_of(name) and not is_adjective(last)
    if _PREPOSITION.search(wording) or _PREPOSITION.search(name):
        return True
    if any(map(is_adjective, f"{wording} {name}".split())):
        return True
    ours, theirs = stems_of(wording), stems_of(name)  # nouns alone, of which the last is the head
    return ours[-1] == theirs[-1] or (ours[-1] not in theirs and theirs[-1] not in ours)


def may_stand_alone(words: Words, at: int) -> bool:
    """Yes for "a microcephalic child", but not for "myotonic dystrophy", where the adjective is part of a name."""
    return words.ends_phrase(at) or not is_adjective(words.word(at)) or bool(_BEARER.fullmatch(words.word(at + 1)))


def may_take_heading(words: Words, places: tuple[int, ...]) -> bool:
    """Whether the words are an item of their own, with no other noun that they could describe."""
    first, last = places[0], places[-1]
    if not (words.starts_phrase(first) and words.ends_phrase(last)):
        return False
    if not is_adjective(words.word(last)):
        return words.is_parted(last + 1) or words.roles.item(last + 1) != Role.LINK
    start, end = words.clause_of(first)
    others = [at for at in range(start, end) if words.roles.item(at) == Role.CONTENT and at not in places]
    if words.is_parted(last + 1) and (last + 1 == end or not is_adjective(words.word(last + 1))):
        others = [at for at in others if at < first]
    return all(is_adjective(words.word(at)) for at in others)


def _is_designator(word: str) -> bool:
    return len(word) == 1 and word.isupper()


def _modifies(word: str) -> bool:
    return is_adjective(word) or word[0].isdigit()


@lru_cache(maxsize=1 << 14)
def is_adjective(word: str) -> bool:
    """By its ending, or as one of the commonest."""
    return word.lower() in _ADJECTIVES or bool(_ADJECTIVE.search(word.lower()))
