"""Reduces a word to what its inflected and derived forms share: asymmetry and asymmetric, fifth and 5th."""

# ruff: noqa: SIM905

import re
from functools import lru_cache

from ontoembed.matching.english.spelling import WORD, americanise
from ontoembed.matching.folding import fold

STOP_WORDS = frozenset("an and at by for from in into of on or the to with st nd rd th".split())
"""Left out of a name's words. So are "a" and the possessive "s", but only in lower case: vitamin A, protein S."""

_COUNTS = """one first i; two second ii; three third iii; four fourth iv; five fifth v; six sixth vi;
    seven seventh vii; eight eighth viii; nine ninth ix; ten tenth; eleven eleventh xi; twelve twelfth xii;
    thirteen thirteenth xiii"""
NUMERALS = {word: str(number) for number, words in enumerate(_COUNTS.split(";"), 1) for word in words.split()}
"""X is not among them: it is more often a letter."""

_IRREGULAR_PAIRS = """feet foot teeth tooth testes testis calves calf children child men man women woman mice mouse
    phalanges phalanx phalangeal phalanx halluces hallux apices apex cortices cortex cortical cortex foramina foramen
    thoracic thorax laryngeal larynx pharyngeal pharynx abdominal abdomen width wide breadth broad depth deep
    bony bone muscular muscle vesicular vesicle ventricular ventricle testicular testicle clavicular clavicle
    mandibular mandible follicular follicle auricular auricle nervous nerve venous vein nasal nose facial face
    axonal axon dilatation dilation anomalous anomaly absence absent larger large smaller small shorter short
    longer long wider wide helices helix helical helix facies face distension distend distention distend
    skeleton skeletal protrusion protrude eversion evert inversion invert""".split()
_IRREGULAR = dict(zip(_IRREGULAR_PAIRS[::2], _IRREGULAR_PAIRS[1::2], strict=True))

_PLURAL = re.compile(r"(?<=..)ies$|(?<=it)ides$|(?<=...[oy])ses$|(?<=..[^isu])s$")
_SINGULAR_ENDINGS = {"ies": "y", "ides": "is", "ses": "sis", "s": ""}
# The endings of chemistry (-ate, -ide, -ol, -anal) and those that name a kind of illness (-itis, -oma) stay.
_ENDING = re.compile(
    r"(?<=...)(?:(?<=[oey])(?:sis|tic)|(?<=plas)tic|(?<=ma)tous|ed|ing|ness)$"
    r"|(?<=....)(?:ically|icity|ical|(?<=[ai]b)(?:ility|le)|ality|ivity|ial|ism|istic|(?<!pig)ment|(?:(?<=nt)|(?<=ong))ation|ion|ive|ity|ous|ary|ful|ly|ia|ic|ar"
    r"|(?<=[ae]n)(?<!pigmen)(?:ce|cy|t)|(?<=[^e]{2})en|ae|um|is|[ay])$"
    r"|(?<=...)(?:(?<!an)al|us|[ei])$"
)
_NUMERAL_BEFORE_LETTER = re.compile(
    r"\b(I(?=[a-c]\b)|(?<=[Tt]ype )I(?=[A-Za-h]\b)(?![IVX])|I{2,3}(?=[A-Ha-h]\b)|IV(?=[ABab]\b))"
)
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_MOST_ENDINGS, _LONGEST_ENDING = 2, 6


def part_numerals(text: str) -> str:
    """With a space between a Roman numeral and the letter of a subtype, so that IIa is like 2a."""
    return _NUMERAL_BEFORE_LETTER.sub(r"\1 ", text) if "I" in text else text


def split_words(text: str) -> list[str]:
    """The runs of letters, and those of digits."""
    return WORD.findall(part_numerals(text))


def stems_of(text: str) -> list[str]:
    """The stems of a text's words, in order and without the stop words."""
    return [word_stem for word in split_words(fold(text)) if (word_stem := stem(word))]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The stem of a run of letters or of digits. It is empty for a stop word."""
    lowered = word.lower()
    if lowered in STOP_WORDS or word in ("a", "s"):
        return ""
    if lowered in NUMERALS:
        return NUMERALS[lowered]
    if word.isdigit() or len(word) < 3 or (word.isupper() and len(word) < 4):
        return lowered
    plural = _PLURAL.search(lowered) if lowered.endswith("s") else None
    singular = lowered[: plural.start()] + _SINGULAR_ENDINGS[plural[0]] if plural else lowered
    root = americanise(_IRREGULAR.get(lowered) or _IRREGULAR.get(singular, singular))
    for _ in range(_MOST_ENDINGS):
        if not (ending := _ENDING.search(root, max(len(root) - _LONGEST_ENDING, 3))):
            break
        root = root[: ending.start()]
    return _DOUBLED.sub("", root).replace("y", "i")
