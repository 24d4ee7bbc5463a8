"""What a phrase can mean: the concepts that have it as a name, each with a score."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ontoembed.matching.everyday import FUNCTION_WORDS, VAGUE_WORDS
from ontoembed.matching.index import NameIndex
from ontoembed.matching.names import DERIVED, LABEL, TAUGHT
from ontoembed.matching.spelling import Phrase, difference, is_everyday, is_symbol, parse, same_noun
from ontoembed.ontology.model import Ontology

SOURCE_SCORES = (1.0, 1.0, 0.98, 0.96, 0.95, 0.94)
"""Of a taught name, a label, and an exact, narrow, broad and related synonym."""
DERIVED_LOSS, OTHER_CASE_LOSS, SHORT_LOSS = 0.16, 0.1, 0.25
"""For a name made by rule; for a symbol in another case; for a synonym of three letters, which has many meanings."""
ANY_CONCEPT = -1


class Sense(NamedTuple):
    concept: int
    score: float
    lead: str
    """What must stand before the phrase, and in `trail` behind it: the name's outer brackets and signs."""
    trail: str
    taught: bool
    evident: bool
    """Whether the phrase may be taken so in running text, where nobody has said that it is a mention."""


class Lexicon:
    def __init__(self, ontology: Ontology, index: NameIndex, blocked: list[tuple[str, int]]) -> None:
        """`blocked` holds names, each with the concept that it must not mean, or `ANY_CONCEPT`."""
        self.ontology, self.index = ontology, index
        self._blocked: dict[str, list[tuple[Phrase, int]]] = {}
        for name, concept in blocked:
            self._blocked.setdefault(_start(parse(name)), []).append((parse(name), concept))
        self._ids, self._labels = ontology.column("id"), ontology.column("label")
        self.described = lru_cache(maxsize=1 << 16)(self._described)
        self._named = lru_cache(maxsize=1 << 12)(self._parsed_names)

    def senses(self, text: str, key: int) -> list[Sense]:
        """The senses of a phrase with this key, in no order."""
        senses = [sense for sense in self._senses(parse(text), key) if self.allows(text, sense.concept)]
        return [sense for sense in senses if sense.taught] or senses

    def allows(self, text: str, concept: int) -> bool:
        """Whether the user has left the phrase free to mean the concept."""
        if not self._blocked:
            return True
        rules = self._blocked.get(_start(written := parse(text)), ())
        return not any(barred in (ANY_CONCEPT, concept) and _is_written(written, name) for name, barred in rules)

    def _senses(self, written: Phrase, key: int) -> Iterator[Sense]:
        for name, concept, source in self._named(key) if written.words else ():
            if (loss := difference(written, name)) is None:
                continue
            derived, source = divmod(source, DERIVED)
            if derived and name.core.endswith("s") and not written.core.lower().endswith("s"):
                continue  # "hypoglycemics" are drugs, but "hypoglycemic" is an adjective
            evident = (source == TAUGHT and not derived) or _is_evident(written, name, source)
            loss += derived * DERIVED_LOSS
            if is_symbol(name) and not _same_case(written, name):
                if not _may_change_case(written, name, source):
                    continue
                loss += OTHER_CASE_LOSS
            if source > LABEL and len(name.core) <= 3 and name.core.isalpha():
                loss += SHORT_LOSS
            lead, trail = name.lead, name.trail
            if name.stops & {"(", ")"} and not written.stops & {"(", ")"}:  # S-warfarin, Ca2+
                lead, trail = lead.lstrip("("), trail.rstrip(")")
            yield Sense(concept, SOURCE_SCORES[source] - loss, lead, trail, source == TAUGHT and not derived, evident)

    def _parsed_names(self, key: int) -> list[tuple[Phrase, int, int]]:
        return [(parse(name), concept, source) for name, concept, source in set(self.index.named(key))]

    def _described(self, concept: int) -> tuple[str, str]:
        return self._ids[concept].as_py(), self._labels[concept].as_py()


def _start(phrase: Phrase) -> str:
    return "".join(phrase.words)[:2]


def _is_written(written: Phrase, name: Phrase) -> bool:
    return difference(written, name) is not None and (not is_symbol(name) or _same_case(written, name))


def _same_case(written: Phrase, name: Phrase) -> bool:
    ours, theirs = "".join(written.cased), "".join(name.cased)
    return ours == theirs or (len(theirs) > 2 and (ours == f"{theirs}s" or (theirs == f"{ours}s" and ours.isupper())))


def _may_change_case(written: Phrase, name: Phrase, source: int) -> bool:
    """Yes for il-2 as IL-2, or for fever in a vocabulary that is all capitals; no for "aids" as AIDS."""
    ours, theirs = "".join(written.words), "".join(name.words)
    if written.core.count(" ") > name.core.count(" "):  # "at 10" is not AT10
        return False
    if is_everyday(written) or not (ours == theirs or (len(theirs) > 4 and same_noun(ours, theirs))):
        return False
    return len(ours) >= (3 if not ours.isalpha() else 4 if source <= LABEL else 6)


def _is_evident(written: Phrase, name: Phrase, source: int) -> bool:
    letters = "".join(word for word in written.cased if word.isalpha())
    if len(letters) < 2 and len(name.core + name.trail) < 4:
        return False
    if len(written.core) <= 2 and not name.trail:
        return source == LABEL and written.core == name.core and not is_everyday(written)
    if is_symbol(written) and letters.isupper():
        if source != LABEL and is_everyday(written, FUNCTION_WORDS):
            return False
        return is_symbol(name) or (len(name.core) > 3 and not is_everyday(written))  # "ALA" is not "Ala"
    if all(word in FUNCTION_WORDS or word.isdigit() for word in written.words) or is_everyday(written, VAGUE_WORDS):
        return False
    if len(letters) <= 2 and written.core.count(" ") > name.core.count(" "):  # "25 mg"
        return False
    return source == LABEL or not (is_everyday(written) or len(written.core) <= 3)
