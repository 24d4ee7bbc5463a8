"""Ranks the concepts that a given mention may mean."""

from collections.abc import Sequence
from typing import NamedTuple

from ontoembed.matching.context import Context
from ontoembed.matching.lexicon import Lexicon


class Candidate(NamedTuple):
    id: str
    label: str
    score: float


class Linker:
    def __init__(self, lexicon: Lexicon, context: Context) -> None:
        self._lexicon, self._context = lexicon, context

    def link(self, mentions: Sequence[str], documents: Sequence[str], count: int) -> list[list[Candidate]]:
        linked = []
        for mention, key in zip(mentions, self._lexicon.index.keys_of(mentions), strict=True):
            senses = sorted(self._lexicon.senses(mention, key) if key >= 0 else [], key=lambda sense: sense.score)
            best = {sense.concept: sense.score for sense in senses}
            ranked = sorted(self._context.by_prominence(best), key=lambda concept: -best[concept])
            linked.append([Candidate(*self._lexicon.described(c), best[c]) for c in ranked[:count]])
        return linked
