"""The pairs that a model scores, of many documents at once, and the stretches of text around them."""

import logging
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ddirel.data.schema import Schema
from ddirel.pairs.candidates import Candidates
from ddirel.papers.features.selection import near, plain_negatives
from ddirel.papers.features.sequences import Sequences
from ddirel.papers.features.tokens import Tokens
from ddirel.papers.settings import Selection
from ontoembed import InputError
from ontoembed.core.arrays import Floats, Ints

log = logging.getLogger(__name__)
IMPOSSIBLE = -1e4
_LONGEST_SIDE = 150  # in tokens; the dissertation's longest has 144


class Pairs:
    """The candidates that the selection keeps."""

    def __init__(self, documents: Sequence[Candidates], schema: Schema, settings: Selection) -> None:
        self.documents, self.schema = documents, schema
        self.tokens = Tokens([candidates.document for candidates in documents])
        firsts = np.cumsum([0, *(len(candidates.mentions) for candidates in documents)])
        shifted = [candidates.pairs + first for candidates, first in zip(documents, firsts, strict=False)]
        every = np.concatenate([np.zeros((0, 2), np.int64), *shifted])
        self._kept = np.concatenate([np.zeros(0, bool), *(near(candidates, settings) for candidates in documents)])
        # In a list such as "aspirin, 80 mg, daily" the members are related, but then the labels have a direction.
        if settings.filtering or (settings.filtering is None and set(schema.labels) == set(schema.symmetric)):
            self._kept &= ~plain_negatives(self.tokens, every)
        self.mentions: Ints = every[self._kept]
        """(pairs, 2), into `tokens.mentions`. Between entities, the later mention may come first."""
        self.places: Ints = self.tokens.of_mention[self.mentions]
        """(pairs, 2), the tokens of those mentions."""

    @classmethod
    def to_learn(cls, documents: Sequence[Candidates], schema: Schema, settings: Selection) -> "Pairs":
        """The same, with a word on what the selection costs."""
        pairs = cls(documents, schema, settings)
        if not pairs.targets.any():
            raise InputError(
                "Every related pair is ruled out. Use --no-filtering, or raise --max-between or --max-characters."
            )
        if dropped := int((~pairs._kept).sum()):
            lost = np.count_nonzero(pairs._all_targets[~pairs._kept])
            what = "name related concepts" if schema.scope == "document" else "are related"
            log.info(
                f"Rules leave out {dropped:,} of {len(pairs._kept):,} pairs of mentions; {lost:,} of those {what}."
            )
        return pairs

    def __len__(self) -> int:
        return len(self.mentions)

    @cached_property
    def types(self) -> Ints:
        """(pairs, 2), into the schema's entity types."""
        numbers = [self.schema.entity_types.index(mention.type) for mention in self.tokens.mentions]
        types: Ints = np.array(numbers, np.int64)[self.mentions]
        return types

    @cached_property
    def _all_targets(self) -> Ints:
        return np.concatenate([candidates.targets[candidates.groups] for candidates in self.documents])

    @cached_property
    def targets(self) -> Ints:
        """Each pair's outcome. Two mentions of related entities count as related, wherever they stand."""
        kept: Ints = self._all_targets[self._kept]
        return kept

    def by_document(self, logits: Floats) -> list[Floats]:
        """Logits for all the candidates of each document, from those of the pairs that were kept."""
        table = np.full((len(self._kept), len(self.schema.outcomes)), IMPOSSIBLE, np.float32)
        table[:, 0] = 0
        table[self._kept] = logits
        return np.split(table, np.cumsum([len(candidates.pairs) for candidates in self.documents]))[:-1]

    @cached_property
    def segments(self) -> dict[str, Sequences]:
        """The tokens `left` of the pair, in its `middle`, `right` of it, and in the whole `sentence` or sentences."""
        first, second = np.sort(self.places, axis=1).T
        bounds, sentence = self.tokens.bounds, self.tokens.sentence
        start = np.maximum(bounds[sentence(first)], first - _LONGEST_SIDE)
        stop = np.minimum(bounds[sentence(second) + 1], second + 1 + _LONGEST_SIDE)
        spans = {
            "left": (start, first),
            "middle": (first + 1, second),
            "right": (second + 1, stop),
            "sentence": (start, stop),
        }
        every = np.arange(len(self.tokens))
        return {name: Sequences(every, *span) for name, span in spans.items()}
