"""Tells whether a text denies a finding, doubts it, or says it of a relative.

The method is ConText's (Harkema and others, 2009): a cue governs the findings beside it, as far as the end of its
sentence or a word that starts another statement.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

REACH = 150
"""How far a cue may stand before its finding, in characters."""
_REACH_AFTER = 80
_FINDING = "x"
"""Stands in for the letters of a name."""


class Context(NamedTuple):
    negated: bool
    uncertain: bool
    family: bool


PLAIN = Context(negated=False, uncertain=False, family=False)


def _any_of(phrases: str) -> str:
    return "(?:" + "|".join(" ".join(phrase.split()) for phrase in phrases.split(",")) + ")"


_RELATIVE = _any_of(
    """(?:grand)?(?:mother|father|parent)s?, brothers?, sisters?, siblings?, aunts?, uncles?, cousins?, nieces?,
    nephews?, mom, dad, relatives, (?:his|her|their) (?:son|daughter)s?, family members?"""
)
_OBSERVED = _any_of(
    """seen, found, noted, observed, present, detected, reported, identified, appreciated, elicited, evident, apparent,
    palpated, palpable, visible, visualized, heard, demonstrated"""
)
_VERB = r"(?: ?:| -| is| are| was| were| has been| have been| had been)?(?: also)?"
_SHOWN = _any_of(
    """ha(?:ve|d), show, reveal, exhibit, develop, report, experience, demonstrate, display, suffer, complain, cause,
    induce, produce, find, found, detect, observe, appreciate, present, appear"""
)
_CHANGE = _any_of("change, increase, decrease, difference, effect, improvement, reduction, association, correlation")
_EVIDENCE = _any_of("evidence, signs?, history, symptoms?, complaints?, features")

_DENIES_LIST = _any_of("den(?:y|ies|ied|ying), negative for, neither, ruled out(?: for)?")
_DENIAL = re.compile(
    r"(?=[adfnrw])(?:"  # the first letters of the cues, so that most places are passed over in one step
    rf"\b(?P<list>{_DENIES_LIST}|(?:no|without) (?:\w+ ){{0,2}}{_EVIDENCE} of)\b"
    rf"|\bno\b(?! (?:\w+ ){{0,2}}{_CHANGE}s?\b| longer| doubt| more than| less than|\.| \d)"
    r"|\b(?:without(?! affect| alter| chang| increas)|w/o|nor|free of|free from)\b"
    rf"|(?:\bnot|\bnever|n't)(?: \w+ly)? {_SHOWN}\w*"
    r"|\b(?P<near>absence of|not(?! only))\b)"
)
"""A `list` cue governs all items of a list, and a `near` cue only the very next words."""
_ITEM_END = r"(?= ?$| ?[,;)]| (?:in|on|at|and|but|bilaterally)\b)"
_DENIED_AFTER = re.compile(
    rf"{_VERB} (?:(?:not|never) (?:been )?{_OBSERVED}|ruled out|excluded|denied)\b"
    rf"|{_VERB} (?:absent|negative|none){_ITEM_END}|: ?no ?(?:$|,)|-free\b| did not (?:occur|develop)"
)
_DOUBTS = _any_of(
    """possibl[ey], probabl[ey], questionabl[ey], question of, suspect(?:ed)?, suspicio(?:n|us) (?:of|for), likely,
    presum(?:ed|ably), perhaps, maybe, concern(?:ing|s)? for, suggestive of, (?:may|might|could) (?:have|be|represent),
    (?:rule|ruling) out, r/o, (?:cannot|can't|not) exclude, whether, equivocal"""
)
_DOUBT = re.compile(rf"\b{_DOUBTS}\b")
_DOUBTED_AFTER = re.compile(
    rf"{_VERB} (?:suspected|possible|probable|likely|unlikely|questionable|uncertain){_ITEM_END}"
    rf"|(?:{_VERB} not(?: been)?| cannot be| could not be| can't be) (?:excluded|ruled out)"
)
_TELLS = _any_of("report, state, say, said, note, notice, den[iy], describe, think, feel")
_KIN = re.compile(rf"\b(?:family history|fhx?|{_RELATIVE}(?! (?:also )?{_TELLS}))\b")
_KIN_AFTER = re.compile(rf"{_VERB}(?: {_OBSERVED}| runs)? in (?:\w+(?:'s)? ){{0,3}}(?:{_RELATIVE}|family)\b")
_REPORTER = re.compile(r"\b(?:per|according to|by|with|to) (?:\w+ )?$")

_SENTENCE_END = re.compile(r"\.(?:\s|$)|!(?:\s|$)|\?(?:\s|$)|;|\0|\t|\n(?![ ]*[a-z])")
"""Each branch starts with a plain character, which lets `re` skip to the next of them."""
_NEW_STATEMENT = _any_of(
    "but, however, although, though, yet, except, apart from, aside from, other than, whereas, while, despite, because"
)
_ENDS_SCOPE = re.compile(
    rf"\b(?:{_NEW_STATEMENT}|with|which|who|due to|after|during|in patients|is|are|was|were|has|have|had|shows?|showed|"
    r"reports?|developed|presents?|presented|positive|only|just|normal)\b|:"
)
_ENDS_KIN = re.compile(rf"\b(?:{_NEW_STATEMENT}|patient|proband|and (?:he|she)|(?<=, )(?:he|she))\b")
_LIST_END = re.compile(r".*?\b(?:or|nor)\b")
_ITEM_BREAK = re.compile(r",|\b(?:or|and)\b")
_SPACES = re.compile(r"\s\s+|[^\S ]")
_MOST_WORDS_TO_FINDING = 6

_DENIAL_WORDS = frozenset(
    b"""no not never t neither nor without w free absence absent none negative deny denies denied denying ruled
    excluded""".split()
)
_DOUBT_WORDS = frozenset(
    b"""possible possibly probable probably questionable questionably question suspect suspected suspicion suspicious
    presumed presumably likely unlikely uncertain perhaps maybe concern concerns concerning suggestive may might could
    r rule ruled ruling exclude excluded whether equivocal""".split()
)
_KIN_WORDS = frozenset(
    word + plural
    for word in b"""family fh fhx mother father parent grandmother grandfather grandparent brother sister sibling aunt
    uncle cousin niece nephew mom dad relatives son daughter""".split()
    for plural in (b"", b"s")
)
_CUE_WORDS = _DENIAL_WORDS | _DOUBT_WORDS | _KIN_WORDS
"""Every cue has one of these, so that most findings are settled without a regular expression."""
_LETTERS = bytes(ord(chr(byte).lower()) if chr(byte).isalpha() and byte < 128 else 32 for byte in range(256))


def read_context(text: str, start: int, end: int, names: Sequence[tuple[int, int, object]]) -> Context:
    """The context of the finding from `start` to `end`. No word within one of the earlier `names` is a cue."""
    first = max(start - REACH, text.rfind(". ", max(start - REACH, 0), start) + 1)
    before, after = text[first:start], text[end : end + _REACH_AFTER].partition(". ")[0]
    is_queried = before.endswith("?") or after.startswith("?")
    cues_before = _CUE_WORDS.intersection(_words(before))
    if not (cues_before or is_queried) and _CUE_WORDS.isdisjoint(_words(after)):
        return PLAIN
    after = _normalise(_SENTENCE_END.split(after, maxsplit=1)[0])
    negated, family = bool(_DENIED_AFTER.match(after)), bool(_KIN_AFTER.match(after))
    uncertain = is_queried or bool(_DOUBTED_AFTER.match(after))
    if not cues_before:
        return Context(negated, uncertain, family)
    for name_start, name_end, _ in names:
        if first <= name_start and name_end <= start:
            before = before[: name_start - first] + _FINDING * (name_end - name_start) + before[name_end - first :]
    before = _normalise(_SENTENCE_END.split(before + text[start])[-1][:-1])
    if cues_before & _DENIAL_WORDS:
        negated |= _is_governed(_DENIAL, before, after)
    if cues_before & _DOUBT_WORDS:
        uncertain |= _is_governed(_DOUBT, before, after)
    if cues_before & _KIN_WORDS:
        family |= _follows_relative(before)
    return Context(negated, uncertain, family)


def _words(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_LETTERS).split()


def _normalise(text: str) -> str:
    text = text.lower().replace("’", "'")
    has_plain_spaces = text.isprintable() and "  " not in text
    return text if has_plain_spaces else _SPACES.sub(" ", text)


def _last(cues: re.Pattern[str], text: str) -> re.Match[str] | None:
    matches = list(cues.finditer(text))
    return matches[-1] if matches else None


def _is_governed(cues: re.Pattern[str], before: str, after: str) -> bool:
    """Whether the last cue reaches the finding."""
    if not (cue := _last(cues, before)):
        return False
    between = before[cue.end() :]
    kind = cue.lastgroup
    if kind == "list":
        between = between.lstrip(": ")
    if _ENDS_SCOPE.search(between) or between.count(")") > between.count("("):
        return False
    items = _ITEM_BREAK.split(between)
    if len(items[-1].split()) > (1 if kind == "near" else _MOST_WORDS_TO_FINDING):
        return False
    if kind == "near" and len(items[0].split()) > 2:
        return False
    return "," not in between or kind == "list" or _is_one_list(cues, between, after)


def _is_one_list(cues: re.Pattern[str], between: str, after: str) -> bool:
    """Yes for "no fever, cough or rash" and "no fever, cough, rash"; no for "no fever, mild cough"."""
    closing = _LIST_END.match(between.rpartition(",")[2] + _FINDING + after)
    if closing and not cues.search(closing[0].removesuffix("nor")):
        return True
    listed = (between + _FINDING + after).split(",")
    return len(listed) > 2 and all(len(item.replace(" and ", " ").split()) == 1 for item in listed)


def _follows_relative(before: str) -> bool:
    if not (cue := _last(_KIN, before)):
        return False
    return not (_REPORTER.search(before, 0, cue.start()) or _ENDS_KIN.search(before, cue.end()))
