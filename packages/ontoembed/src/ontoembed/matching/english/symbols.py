"""Keeps symbols, brands and short synonyms from firing on ordinary words."""

from ontoembed.matching.english.everyday_words import COMMON_WORDS, FUNCTION_WORDS, VAGUE_WORDS
from ontoembed.matching.english.spelling import Phrase


def is_symbol(phrase: Phrase) -> bool:
    """Whether case is part of the name: ATP, NaCl, Mg."""
    letters = _letters(phrase)
    return len(letters) <= 2 or (len(letters) <= 6 and not letters[1:].islower() and letters != letters.lower())


def same_case(written: Phrase, name: Phrase) -> bool:
    """Letter for letter, but for a plural s."""
    ours, theirs = "".join(written.cased), "".join(name.cased)
    return ours == theirs or (len(theirs) > 2 and (ours == f"{theirs}s" or (theirs == f"{ours}s" and ours.isupper())))


def may_change_case(written: Phrase, name: Phrase, is_label: bool) -> bool:
    """Yes for il-2 as IL-2, or for fever in a vocabulary that is all capitals; no for "aids" as AIDS."""
    ours, theirs = "".join(written.words), "".join(name.words)
    if _is_among(written, COMMON_WORDS) or _is_spread(written, name) or (ours[0].isdigit() and len(_letters(name)) < 3):
        return False  # "at 10" is not AT10, nor "90th" 90Th
    if ours != theirs and (len(theirs) < 5 or ours != f"{theirs}s"):
        return False
    return len(ours) >= (3 if not ours.isalpha() else 4 if is_label else 6)


def is_evident(written: Phrase, name: Phrase, is_label: bool) -> bool:
    """Whether the name may be taken at its word in running text, where nobody has marked it as a mention."""
    letters, everyday = _letters(written), _is_among(written, COMMON_WORDS)
    if not letters:
        return False
    size = sum(map(len, written.cased))  # without a possessive
    if size <= 2 and not name.trail.strip("()"):
        return is_label and written.core == name.core and not everyday
    if name.trail.strip("()") and written.cased == name.cased:  # a charge: K+
        return True
    if is_symbol(written) and letters.isupper():
        if not is_label and written.core.lower() in FUNCTION_WORDS:
            return False
        return is_symbol(name) or (len(name.core) > 3 and not everyday)  # "ALA" is not Ala
    if all(word in FUNCTION_WORDS or word.isdigit() for word in written.words) or _is_among(written, VAGUE_WORDS):
        return False
    if written.core.startswith("a ") and name.core.startswith("A"):  # "a box" is not the A box
        return False
    if len(letters) <= 2 and _is_spread(written, name):  # "25 mg"
        return False
    return is_label or not (everyday or (size == len(letters) <= 3 and not is_symbol(name)))


def _letters(phrase: Phrase) -> str:
    return "".join(word for word in phrase.cased if word.isalpha())


def _is_among(phrase: Phrase, words: frozenset[str]) -> bool:
    word = " ".join(phrase.cased).lower()
    return word in words or word.removesuffix("s") in words


def _is_spread(written: Phrase, name: Phrase) -> bool:
    return written.core.count(" ") > name.core.count(" ")
