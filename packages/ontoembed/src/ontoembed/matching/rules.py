"""Reads a wording by rule: as a name, as a variant of one, as a coordination of several, or as a misspelling."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ontoembed.matching.english.opposites import contradicts
from ontoembed.matching.english.spelling import parse
from ontoembed.matching.english.variants import Variant, splits, variants
from ontoembed.matching.index.approximate import MisspellingIndex
from ontoembed.matching.lexicon import Lexicon

VARIANT, SPLIT, MISSPELT = 0.15, 0.05, 0.35
"""What each step away from the mention's own words takes off the score."""
_OTHER_SIGN = 0.12
_BLOCK_WORDINGS = 200


class Reading(NamedTuple):
    score: float
    text: str
    """The wording by which the concept was reached."""
    calibrated: bool = False


Readings = dict[int, Reading]
"""By concept."""


class Rules:
    """`reorder` adds the slow rule that tries each order of the words, which the learnt linker makes needless."""

    def __init__(self, lexicon: Lexicon, *, reorder: bool) -> None:
        self._lexicon, self._reorder = lexicon, reorder

    def read(self, wordings: Sequence[str]) -> list[list[Readings]]:
        """For each wording, the readings of each of its parts. Only a coordination has several parts."""
        starts = range(0, len(wordings), _BLOCK_WORDINGS)
        return [parts for start in starts for parts in self._read_block(wordings[start : start + _BLOCK_WORDINGS])]

    def read_names(self, wordings: Sequence[str], loss: float = 0.0) -> list[Readings]:
        """Only the concepts that have the wording itself as a name."""
        return self._look_up([[(wording, loss)] for wording in wordings])

    def _read_block(self, wordings: Sequence[str]) -> list[list[Readings]]:
        wholes = self._read_wholes(wordings, 0.0)
        unread = [wording for wording, whole in zip(wordings, wholes, strict=True) if not whole]
        coordinations = {wording: list(splits(wording)) for wording in unread}
        parts = list({part: None for ways in coordinations.values() for way in ways for part in way})
        of_part = dict(zip(parts, self._read_wholes(parts, SPLIT), strict=True))
        readings = {wording: [whole] for wording, whole in zip(wordings, wholes, strict=True) if whole}
        for wording, ways in coordinations.items():
            read_ways = ([of_part[part] for part in way if of_part[part]] for way in ways)
            readings[wording] = max(read_ways, key=len, default=[])
        if unread := [wording for wording in unread if not readings[wording]]:
            readings |= self._read_misspelt(unread)
        return [readings[wording] for wording in wordings]

    def _read_wholes(self, wordings: Sequence[str], loss: float) -> list[Readings]:
        readings = self.read_names(wordings, loss)
        unread = [at for at, named in enumerate(readings) if not named]
        reworded = self._look_up(
            [(variant, loss + VARIANT + more) for variant, more in variants(wordings[at], reorder=self._reorder)]
            for at in unread
        )
        for at, inexact in zip(unread, reworded, strict=True):
            readings[at] = self._drop_opposites(wordings[at], inexact)
        return readings

    def _read_misspelt(self, wordings: list[str]) -> dict[str, list[Readings]]:
        close = self._look_up(
            [(name, MISSPELT) for name in names] for names in self._misspellings.close_names(wordings)
        )
        possible = {
            wording: self._drop_opposites(wording, named) for wording, named in zip(wordings, close, strict=True)
        }
        return {wording: [readings] for wording, readings in possible.items() if readings}

    def _drop_opposites(self, wording: str, readings: Readings) -> Readings:
        return {
            concept: reading
            for concept, reading in readings.items()
            if not contradicts(wording, reading.text, self._lexicon.describe(concept)[1])
        }

    def _look_up(self, groups: Iterable[list[Variant]]) -> list[Readings]:
        """The best reading of each concept that any wording of a group names. One call keys all groups."""
        groups = list(groups)
        keys = iter(self._lexicon.index.keys_of([text for group in groups for text, _ in group]))
        looked_up = []
        for group in groups:
            readings: Readings = {}
            for (text, loss), key in zip(group, keys, strict=False):
                if key >= 0:
                    self._add_senses(readings, text, key, loss)
            looked_up.append(readings)
        return looked_up

    def _add_senses(self, readings: Readings, text: str, key: int, loss: float) -> None:
        written = parse(text)
        ours = _signs(written.lead, written.trail)
        for sense in self._lexicon.senses(text, key):
            theirs = _signs(sense.lead, sense.trail)
            if ours and theirs and ours != theirs:
                continue
            score = round(sense.score - loss - (_OTHER_SIGN if ours != theirs else 0), 3)
            if sense.concept not in readings or score > readings[sense.concept].score:
                readings[sense.concept] = Reading(score, text)

    @cached_property
    def _misspellings(self) -> MisspellingIndex:
        return MisspellingIndex(self._lexicon.index.names)


def _signs(lead: str, trail: str) -> str:
    """What tells (+)-catechin from (-)-catechin, and an ion or a radical from its atom."""
    return "".join(sign for sign in lead.removesuffix("-") + trail if sign in "+-±.'")
