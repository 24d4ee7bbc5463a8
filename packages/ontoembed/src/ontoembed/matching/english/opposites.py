"""Tells when two wordings cannot mean one thing, however alike they look: macrocephaly and microcephaly.

Similar spelling and similar vectors both put such pairs side by side, so every inexact reading must pass this test.
"""

# ruff: noqa: SIM905

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ontoembed.matching.english import word_lists
from ontoembed.matching.english.spelling import is_misspelling
from ontoembed.matching.english.stems import part_numerals, stem
from ontoembed.matching.folding import fold

_CONTRASTS = """
    increased elevated raised high excess excessive gain large big enlarged giant long tall wide broad thick dilated
        fast rapid accelerated / decreased reduced diminished lowered low deficient deficiency insufficient loss lack
        absent small tiny short narrow thin slender sparse slow delayed;
    left / right / bilateral; unilateral / bilateral; upper superior / middle / lower inferior;
    up upward / down downward; anterior ventral front / posterior dorsal back; proximal / middle / distal;
    medial / lateral; central / peripheral; internal inner / external outer; deep / superficial shallow;
    ascending / descending; afferent / efferent; horizontal / vertical; convex / concave; palmar / plantar;
    varus vara varum / valgus valga valgum; flexion flexor / extension extensor; pronation / supination;
    major greater / minor lesser; atrial / ventricular; artery / vein; systolic / diastolic; sensory / motor;
    acute / chronic; benign / malignant; primary / secondary / tertiary; early premature precocious / late delayed;
    congenital hereditary inherited familial / acquired sporadic; dominant / recessive; mild / moderate / severe;
    complete total / partial incomplete; focal localized / generalized diffuse; open / closed; wet / dry;
    hot warm / cold; hard / soft; light / dark heavy; male man / female woman; maternal / paternal;
    active / passive; sensitive susceptible / resistant; positive / negative; present / absent; spastic / flaccid;
    agonist activator activation inducer induction stimulant stimulation / antagonist inhibitor inhibition blocker;
    synthesis biosynthesis biosynthetic anabolic / degradation breakdown catabolism catabolic;
    import influx / export efflux; oxidized oxidation / reduced reduction; acidosis acidic / alkalosis alkaline;
    donor / acceptor; cis / trans; ortho / meta / para; dextro / levo; anion / cation; constriction / dilation;
    day diurnal / night nocturnal"""
"""Each scale ends at a semicolon, and a slash parts its exclusive values."""
_SCALES = [[values.split() for values in scale.split("/")] for scale in _CONTRASTS.split(";")]
_SCALES.append([[element] for element in word_lists.ELEMENTS.values()])
_AMOUNT, _DESIGNATOR = 0, -1
"""The first scale, on which affixes have values too; and the scale of numbers and letters, which all differ."""
_VALUES: dict[str, list[tuple[int, str]]] = {}
for _number, _scale in enumerate(_SCALES):
    for _words in _scale:
        for _stem in {stem(_word) for _word in _words}:
            _VALUES.setdefault(_stem, []).append((_number, _words[0]))

_MORE = re.compile(r"^(?:hyper|macro|mega|tachy|over)...|..(?:megaly|philia|cytosis)$")
_LESS = re.compile(r"^(?:hypo|micro|brady|brachy|oligo|under)...|..penia$")
_LETTER_NAMES = frozenset("alpha beta gamma delta epsilon zeta eta theta kappa lambda mu sigma omega dl rs".split())
_COUNTED = frozenset("type factor class grade stage nerve group subtype".split())
"""After these, X is ten."""
_NEGATORS = frozenset({"non", "no", "not", "without", "anti"})

_PREFIXES = frozenset(
    """a an non un in im ir anti de dis dys mal pseudo ab ad pre post peri ante antero postero retro intra extra
    inter endo exo eso ecto epi supra infra sub super homo hetero mono uni bi di tri tetra penta hexa poly multi oligo
    hemi para quadri pan ex up down pro hyper hypo normo eu iso macro micro over under tachy brady dextro levo cis trans
    ipsi contra""".split()
)
_SHORTEST_ROOT = 4
_CHEMICAL_ENDINGS = [
    re.compile(rf"(.{{3,}}?)({endings})s?")
    for endings in ("ate|ite|ide|ine", "ane|ene|yne|anol|anal|anone", "ose|ase", "ic|i?ous")
]
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[+±]|(?<=[\w(])-(?![\w(\[])|[/:]")
_SIGNS = {"+": "positive", "-": "negative", "±": "rs"}


class _Wording(NamedTuple):
    words: dict[str, str]
    """The word in lower case behind each stem."""
    joined: dict[str, tuple[str, str]]
    """For a prefix that is written apart: the stem of the whole word, and those of its parts."""
    negated: set[str]
    """The stems that follow "non" or the like."""
    sequences: dict[tuple[int, bool], list[str]]
    """The values on each scale, in order. Numbers are kept apart from letters."""
    sides: tuple[set[str], set[str]]
    """The stems before and after "to", or the slash of a ratio."""


def contradicts(mention: str, name: str, label: str = "") -> bool:
    """Whether a mention rules out a name, or the label of the name's concept.

    The label counts where the name is silent: D-methionine is not the "methionine" whose label is L-methionine.
    """
    ours, theirs = _read(mention), _read(name)
    unmatched = _unmatched(ours, theirs)
    if _denies(ours, theirs) or _denies(theirs, ours) or _is_reversed(ours, theirs):
        return True
    if _any_opposed(unmatched, _unmatched(theirs, ours)):
        return True
    shared = ours.words.keys() & theirs.words.keys()  # one stem, as ferric and ferrous have
    if any(_differ_in_chemical_ending(ours.words[key], theirs.words[key]) for key in shared):
        return True
    if not label or not unmatched:
        return False
    labelled = _read(label)
    return _denies(ours, labelled) or _any_opposed(unmatched & _unmatched(ours, labelled), _unmatched(labelled, ours))


def is_designator(word: str) -> bool:
    """Whether a word in lower case is a number or a letter, which tells one of a series from the others."""
    return word.isdigit() or len(word) == 1 or word in _LETTER_NAMES


def has_look_alike(mention: str, name: str) -> bool:
    """Whether a word of each has the other's ending on a slightly different root: prednisone and prednisolone."""
    ours, theirs = _read(mention), _read(name)
    return any(
        one[-3:] == other[-3:] and Indel.normalized_similarity(one, other) >= 0.7 and not is_misspelling(one, other)
        for one, other in product(_unmatched(ours, theirs), _unmatched(theirs, ours))
    )


@lru_cache(maxsize=1 << 16)
def are_opposed(one: str, other: str) -> bool:
    """Whether two different words in lower case exclude each other."""
    values, other_values = _values(one), _values(other)
    if any(scale in other_values and other_values[scale] != value for scale, value in values.items()):
        return True
    return _differ_in_prefix(one, other) or _differ_in_chemical_ending(one, other)


def _unmatched(one: _Wording, other: _Wording) -> set[str]:
    """The words of the one that the other lacks, whether it writes a prefix apart or not."""
    keys = one.words.keys() - other.words.keys() - other.joined.keys()
    for joined in one.joined.keys() & other.words.keys():
        keys.difference_update(one.joined[joined])
    return {one.words[key] for key in keys}


def _any_opposed(ours: set[str], theirs: set[str]) -> bool:
    return any(are_opposed(one, other) for one in ours for other in theirs)


def _denies(one: _Wording, other: _Wording) -> bool:
    return any(key in other.words and key not in other.negated for key in one.negated)


def _is_reversed(one: _Wording, other: _Wording) -> bool:
    """Yes for "left to right" and "right to left", and for (2R,3S) and (2S,3R)."""
    before, after = one.sides
    if (before - after) & other.sides[1] and (after - before) & other.sides[0]:
        return True
    for scale, values in one.sequences.items():
        other_values = other.sequences.get(scale, values)
        if values != other_values and sorted(values) == sorted(other_values):
            return True
    return False


@lru_cache(maxsize=1 << 11)  # a large cache of containers keeps the garbage collector busy
def _read(text: str) -> _Wording:
    dividers = ("to", "into", "/", ":") if "ratio" in text.lower().split() else ("to", "into")
    wording = _Wording({}, {}, set(), {}, (set(), set()))
    side, previous, previous_key = 0, "", ""
    for token in _TOKEN.findall(part_numerals(fold(text))):
        word = _SIGNS.get(token) or token.lower()
        if word in dividers:
            side = 1
        if not (key := _key(token, word, previous)):
            continue
        if previous in _NEGATORS:
            wording.negated.add(key)
        if word == "free":  # gluten-free
            wording.negated.add(previous_key)
        if previous in _PREFIXES:
            wording.joined[stem(previous + word)] = previous_key, key
        wording.words[key] = key if key.isdigit() else word
        wording.sides[side].add(key)
        for scale, value in _values(wording.words[key]).items():
            wording.sequences.setdefault((scale, value.isdigit()), []).append(value)
        previous, previous_key = word, key
    return wording


def _key(token: str, word: str, previous: str) -> str:
    """The stem, but for the Roman numerals that are also letters."""
    if word in "/:":
        return ""
    if word == "x" and previous in _COUNTED:
        return "10"
    if word in ("i", "v") and not previous:
        return word
    return stem(word if token in _SIGNS else token)


@lru_cache(maxsize=1 << 15)
def _values(word: str) -> dict[int, str]:
    """The word's value on each scale that it lies on."""
    if is_designator(word):
        return {_DESIGNATOR: word}
    values = dict(_VALUES.get(stem(word), ()))
    if _LESS.search(word):
        values[_AMOUNT] = _SCALES[_AMOUNT][1][0]
    elif _MORE.search(word):
        values[_AMOUNT] = _SCALES[_AMOUNT][0][0]
    return values


def _differ_in_prefix(one: str, other: str) -> bool:
    """Yes for abduction and adduction, for typical and atypical, and for the "pre" and "post" before a hyphen."""
    if one in _PREFIXES and other in _PREFIXES:
        return True
    theirs = _prefixes(other)
    return any(theirs.get(root, prefix) != prefix for root, prefix in _prefixes(one).items())


@lru_cache(maxsize=1 << 15)
def _prefixes(word: str) -> dict[str, str]:
    """Each prefix that the word may have, the empty one too, by the stem of what follows it."""
    ends = [end for end in range(1, min(len(word) - _SHORTEST_ROOT, 7) + 1) if word[:end] in _PREFIXES]
    return {stem(word[end:]): word[:end] for end in [0, *ends]}


def _differ_in_chemical_ending(one: str, other: str) -> bool:
    """Yes for sulfate and sulfite, and for lactose and lactase."""
    if one == other or one[:3] != other[:3]:
        return False
    for endings in _CHEMICAL_ENDINGS:
        ours, theirs = endings.fullmatch(one), endings.fullmatch(other)
        if ours and theirs and ours[1] == theirs[1] and ours[2] != theirs[2]:
            return True
    return False
