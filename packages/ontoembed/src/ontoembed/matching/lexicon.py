"""What a phrase can mean: the concepts that have it as a name, each with a score."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, utils

from ontoembed.matching.english.everyday_words import SETTLED_ACRONYMS
from ontoembed.matching.english.spelling import Phrase, difference, parse
from ontoembed.matching.english.symbols import is_evident, is_symbol, may_change_case, same_case
from ontoembed.matching.index.name_index import NameIndex
from ontoembed.matching.names import DERIVED, LABEL, SYNONYM, TAUGHT
from ontoembed.ontology.model import Ontology

SOURCE_SCORES = (1.0, 1.0, 0.98, 0.96, 0.95, 0.94)
"""Of a taught name, a label, and an exact, narrow, broad and related synonym."""
DERIVED_LOSS, OTHER_CASE_LOSS, SHORT_LOSS = 0.16, 0.1, 0.25
"""For a name made by rule; for a symbol in another case; for a synonym of three letters, which has many meanings."""
ANY_CONCEPT = -1
_RESEMBLANCE = 80


class Sense(NamedTuple):
    concept: int
    score: float
    lead: str
    """What must stand before the phrase, and in `trail` behind it: the name's outer brackets and signs."""
    trail: str
    taught: bool
    derived: bool
    evident: bool
    """Whether the phrase may be taken so in running text, where nobody has said that it is a mention."""
    doubtful: bool
    """Whether it takes a fuller name in the same document to believe it: DBP is mostly not dibutyl phthalate."""


class Lexicon:
    def __init__(self, ontology: Ontology, index: NameIndex, blocked: list[tuple[str, int]]) -> None:
        """`blocked` holds names, each with the concept that it must not mean, or `ANY_CONCEPT`."""
        self.ontology, self.index = ontology, index
        self._blocked: dict[str, list[tuple[Phrase, int]]] = {}
        for name, concept in blocked:
            for form in {parse(name), parse(" ".join(reversed(name.split(", "))))}:
                self._blocked.setdefault(_start(form), []).append((form, concept))
        self._ids, self._labels = ontology.column("id"), ontology.column("label")
        self.describe = lru_cache(maxsize=1 << 16)(self._describe)
        self._named = lru_cache(maxsize=1 << 12)(self._parse_names)

    def senses(self, text: str, key: int) -> list[Sense]:
        """The senses of a phrase with this key, in no order."""
        senses = list(self._senses(parse(text), key))
        if not all(self.allows(text, sense.concept) for sense in senses):
            # Whoever blocks "warfarin" for warfarin does not want it as a name derived from warfarin sodium.
            senses = [sense for sense in senses if self.allows(text, sense.concept) and not sense.derived]
        return [sense for sense in senses if sense.taught] or senses

    def allows(self, text: str, concept: int) -> bool:
        """Whether the user has left the phrase free to mean the concept."""
        if not self._blocked:
            return True
        rules = self._blocked.get(_start(written := parse(text)), ())
        return not any(barred in (ANY_CONCEPT, concept) and _is_written(written, name) for name, barred in rules)

    def resembles(self, concept: int, text: str) -> bool:
        """Whether the text reads much like the concept's label."""
        return fuzz.QRatio(self.describe(concept)[1], text, processor=utils.default_process) >= _RESEMBLANCE

    def _senses(self, written: Phrase, key: int) -> Iterator[Sense]:
        for name, concept, origin in self._named(key) if written.words else ():
            derived, source = divmod(origin, DERIVED)
            if (loss := _loss(written, name, source, bool(derived))) is None:
                continue
            lead, trail = name.lead, name.trail
            if name.stops & {"(", ")"} and not written.stops & {"(", ")"}:  # S-warfarin, Ca2+
                lead, trail = lead.lstrip("("), trail.rstrip(")")
            evident = origin == TAUGHT or is_evident(written, name, origin == LABEL)
            inexact = source > SYNONYM  # a synonym of any scope but the first, EXACT
            doubtful = inexact and _is_short(name, source) and not trail and name.core not in SETTLED_ACRONYMS
            score = SOURCE_SCORES[source] - loss
            yield Sense(concept, score, lead, trail, origin == TAUGHT, bool(derived), evident, doubtful)

    def _parse_names(self, key: int) -> list[tuple[Phrase, int, int]]:
        return [(parse(name), concept, source) for name, concept, source in set(self.index.named(key))]

    def _describe(self, concept: int) -> tuple[str, str]:
        return self._ids[concept].as_py(), self._labels[concept].as_py()


def _start(phrase: Phrase) -> str:
    return "".join(phrase.words)[:2]


def _is_written(written: Phrase, name: Phrase) -> bool:
    return difference(written, name) is not None and (not is_symbol(name) or same_case(written, name))


def _loss(written: Phrase, name: Phrase, source: int, derived: bool) -> float | None:
    """What comes off the source's score; None if this is no way to write the name."""
    if (loss := difference(written, name)) is None:
        return None
    if derived and name.core.endswith("s") and not written.core.lower().endswith("s"):
        return None  # "hypoglycemics" are drugs, but "hypoglycemic" is an adjective
    if is_symbol(name) and not same_case(written, name):
        if not may_change_case(written, name, source <= LABEL):
            return None
        loss += OTHER_CASE_LOSS
    if derived:
        loss += DERIVED_LOSS
    return loss + SHORT_LOSS if _is_short(name, source) else loss


def _is_short(name: Phrase, source: int) -> bool:
    return source > LABEL and len(name.core) <= 3 and name.core.isalpha()
