"""A text as arrays of words: where each stands, its role in a phrase, and its hash in the thesaurus."""

# ruff: noqa: SIM905

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

import numpy as np

from ontoembed.matching.english.everyday_words import FUNCTION_WORDS
from ontoembed.matching.english.stems import NUMERALS, stems_of
from ontoembed.matching.folding import fold_character
from ontoembed.matching.learnt.model import LearntModel
from ontoembed.matching.rewording.word_cache import WordCache

MOST_SPANNED = 12
"""How many words of text a name may stretch over."""


class Role(IntEnum):
    CONTENT = 0
    LINK = 1
    """Joins the words of a name: "of the", "is"."""
    MODIFIER = 2
    """May stand among them without changing the concept: "slightly", "left"."""
    CONJUNCTION = 3
    BOUNDARY = 4
    """Ends a phrase, unless the name has it too."""


COPULAS = frozenset("is are was were be been appear appears appeared appearing seem seems look looks remains".split())
LINKS = COPULAS | frozenset("of the a in on at over to with his her their its both s st nd rd th not".split())
_MODIFIERS = frozenset(
    """very somewhat quite rather also still mild mildly slight slightly moderate moderately severe severely marked
    markedly significant significantly subtle subtly minimal minimally extremely relatively notably unusually abnormally
    apparently grossly overall left right l r bilateral bilaterally unilateral unilaterally sided side""".split()
)
_BOUNDARIES = (FUNCTION_WORDS - NUMERALS.keys() - {"up", "down", "out", "off"}) | frozenset(
    """non un anti normal normally intact including include includes included involving affecting causing cause causes
    caused associated develop develops developed show shows showed showing reveal reveals revealed due following using
    compared""".split()
)
_ROLES = (
    dict.fromkeys(_BOUNDARIES, Role.BOUNDARY)
    | dict.fromkeys(LINKS, Role.LINK)
    | dict.fromkeys(_MODIFIERS, Role.MODIFIER)
    | dict.fromkeys(("and", "or"), Role.CONJUNCTION)
)

_REPLACED = re.compile(rb"\?")
_IN_WORDS = bytes(byte if byte < 128 and (chr(byte).isalnum() or chr(byte) in "_\x7f") else 32 for byte in range(256))
_AFTER_PREFIX = re.compile(
    b"-(?=[a-z]{3})(?i:%b)"
    % b"|".join(rb"(?<=\b%b-)" % prefix for prefix in b"up down over under hypo hyper anti".split())
)
_JOINER = b"\x7f"
"""Stands for the hyphen of "up-turned", which is one word."""
_COMMA, _STOP = 1, 2
_MARKS = bytes(
    0 if _IN_WORDS[byte] != 32 or chr(byte) in " -'\r\n" else _COMMA if chr(byte) in ",/&" else _STOP
    for byte in range(256)
)
_LINE_BREAK = re.compile(rb"\n(?![ ]*[a-z])")
_MINUS = re.compile(rb"-(?<=[A-Z\d]-) (?!and |or )")
_REMEMBERED_WORDS = 1 << 17
_ROLE_BITS, _ALONE_BIT, _HASH_BITS = np.uint64(7), np.uint64(8), ~np.uint64(15)


class WordCodes:
    """Each word's hash, with its role and whether it may be a name alone in the low bits, which hashes leave free.

    One integer for each word lets a text be looked up without a step of Python for each.
    """

    def __init__(self, model: LearntModel, may_stand_alone: Callable[[str, int], bool]) -> None:
        self._model, self._may_stand_alone = model, may_stand_alone
        self.cache = WordCache(lru_cache(maxsize=_REMEMBERED_WORDS)(self._encode))

    def _encode(self, token: bytes) -> int:
        word = _spell(token)
        role = _ROLES.get(word if word == "A" else word.lower(), Role.CONTENT)
        code = int(role)
        numbers = list(map(self._model.bags.number, stems_of(word))) if role != Role.LINK else []
        if numbers and min(numbers) >= 0 and "_" not in word:
            code |= sum(map(self._model.thesaurus.class_hashes.item, numbers)) % 2**64
            if role == Role.CONTENT and self._may_stand_alone(word, code):
                code |= int(_ALONE_BIT)
        return code


class Words:
    def __init__(self, text: str, codes: WordCodes) -> None:
        raw = _REPLACED.sub(lambda odd: _to_ascii(text[odd.start()]), text.encode("ascii", "replace"))
        spaced = _AFTER_PREFIX.sub(_JOINER, raw).translate(_IN_WORDS)
        self.text, self._spaced = raw, spaced
        in_word = np.frombuffer(b" " + spaced + b" ", np.uint8) != 32
        edges = np.flatnonzero(in_word[1:] != in_word[:-1])
        self.starts, self.ends = edges[::2].copy(), edges[1::2].copy()
        looked_up = codes.cache.look_up(spaced, self.starts, self.ends)
        self.hashes = looked_up & _HASH_BITS
        """0 for a word that no name has."""
        self.roles = (looked_up & _ROLE_BITS).astype(np.int8)
        self.may_stand_alone = (looked_up & _ALONE_BIT) > 0

        marks = np.frombuffer(raw.translate(_MARKS), np.uint8)
        places = np.flatnonzero(marks > 0)
        following = self.starts.searchsorted(places)
        self.after_comma, after_stop = np.zeros((2, len(self.starts) + 1), bool)
        self.after_comma[following[marks[places] == _COMMA]] = True
        after_stop[following[marks[places] == _STOP]] = True
        if b"\n" in raw:
            after_stop[self.starts.searchsorted([gap.start() for gap in _LINE_BREAK.finditer(raw)])] = True
        after_stop[self.starts.searchsorted([minus.start() for minus in _MINUS.finditer(raw)])] = True
        after_stop[[0, -1]] = True
        self.clauses = np.cumsum(after_stop, dtype=np.int32)
        """Of each word, and of the place behind the last."""

    def word(self, at: int) -> str:
        return _spell(self._spaced[self.starts.item(at) : self.ends.item(at)])

    def ends_phrase(self, at: int) -> bool:
        """Whether no further word of content is attached behind this one."""
        return self.is_parted(at + 1) or self.roles.item(at + 1) != Role.CONTENT

    def starts_phrase(self, at: int) -> bool:
        return self.is_parted(at) or self.roles.item(at - 1) != Role.CONTENT

    def continues_proper_name(self, at: int) -> bool:
        """Yes for the last part of Charcot-Marie-Tooth."""
        start = self.starts.item(at)
        return (
            self.text[start - 1 : start] == b"-" and at > 0 and self.word(at).istitle() and self.word(at - 1).istitle()
        )

    def follows_slash(self, at: int) -> bool:
        return b"/" in self.text[self.ends.item(at - 1) : self.starts.item(at)]

    def clause_of(self, at: int) -> tuple[int, int]:
        """The places of its first word and behind its last, but no further away than a name can reach."""
        start, end = self.clauses.searchsorted(np.array([0, 1], np.int32) + self.clauses[at]).tolist()
        return max(start, at - MOST_SPANNED), min(end, at + MOST_SPANNED)

    def is_parted(self, at: int) -> bool:
        """Whether punctuation, or an end of the text, stands before the word."""
        return bool(at == 0 or self.after_comma.item(at) or self.clauses.item(at) != self.clauses.item(at - 1))


def _spell(token: bytes) -> str:
    return token.replace(_JOINER, b"").decode()


@lru_cache(maxsize=1 << 12)
def _to_ascii(character: str) -> bytes:
    """One for one, so that offsets hold. A letter without an ASCII form becomes an underscore, which no stem has."""
    plain = fold_character(character)
    if len(plain) == 1 and plain.isascii():
        return plain.encode()
    return b"_" if character.isalnum() or not plain else b"#"
