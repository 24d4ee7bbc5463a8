"""Characters without what does not tell names apart: accents, ligatures, and the many dashes and quotes."""

import re
import unicodedata
from functools import lru_cache

_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)")
_SPECIAL: dict[str, str] = {
    **dict.fromkeys("\u00ad\u2060", ""),  # soft hyphen, word joiner
    **dict.fromkeys("‘’′ʹʼ´", "'"),
    **dict.fromkeys("\u2212\u207b\u208b", "-"),
    **dict.fromkeys("\u2014\u2015", ";"),  # long dashes part clauses
    **dict(zip("ßæÆœŒøØłŁđĐı⁺₊", ["ss", "ae", "AE", "oe", "OE", *"oOlLdDi++"], strict=True)),
}


def fold(text: str) -> str:
    """The text in plain letters, with its case kept. Greek letters are spelt out; other scripts stay."""
    return text if text.isascii() else "".join(map(fold_character, text))


@lru_cache(maxsize=1 << 15)
def fold_character(character: str) -> str:
    """Empty for a combining accent; several characters for a ligature or a Greek letter."""
    if character in _SPECIAL:
        return _SPECIAL[character]
    if unicodedata.combining(character):
        return ""
    category = unicodedata.category(character)
    if category == "Pd":
        return "-"
    if category[0] == "Z" or character == "\u200b":
        return " "
    if not character.isalnum():
        return character
    if unicodedata.name(character, "").startswith(("CJK UNIFIED", "HIRAGANA", "KATAKANA")):
        return f" {character} "  # written without spaces, so a name may start at any of them
    return "".join(_spelt(part) for part in unicodedata.normalize("NFKD", character) if part.isalnum()) or " "


def _spelt(letter: str) -> str:
    if not (greek := _GREEK.fullmatch(unicodedata.name(letter, ""))):
        return letter
    return greek[2].lower().replace("lamda", "lambda")
