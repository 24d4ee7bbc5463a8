"""Text as the tagger sees it: pieces of tokens with their shapes, and the way from tags to mentions and back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ddirel.data.document import Document, Mention
from ddirel.knowledge.combined import Knowledge
from ddirel.nn.encoder import Tokenizer
from ontoembed.core.arrays import Floats, Ints

SHAPES = 4
_MARGIN = 16
"""Tokens of context on each side, where a long sentence is cut."""
_TRIMMED = re.compile(r"[^\s,;:.\-/)\]](?:.*[^\s,;:\-/(\[])?", re.DOTALL)
"""A span without the signs that cannot start or end a name."""


class Found(NamedTuple):
    start: int
    end: int
    type: int
    confidence: float
    """The mean probability of its tokens to be in a mention."""


@dataclass(frozen=True, eq=False)
class Passage:
    """One sentence in tokens."""

    document: int
    tokens: Ints
    offsets: Ints  # (tokens, 2) in the document
    starts_word: Ints  # 1 or 0
    shapes: Ints  # the capitals that an uncased encoder does not see
    matches: Ints  # for each token 0, or the number (from 1) of the ontology's name that it is in

    def covered(self, start: int, end: int) -> slice:
        """The tokens that overlap a span."""
        return slice(int(self.offsets[:, 1].searchsorted(start, "right")), int(self.offsets[:, 0].searchsorted(end)))

    def pieces(self, size: int) -> Iterator[tuple[slice, slice]]:
        """Cover the passage: the tokens that each piece reads, and those among them whose tags it gives."""
        margin = 0 if len(self.tokens) <= size else min(_MARGIN, size // 4)
        for start in range(0, len(self.tokens), size - 2 * margin):
            stop = min(start + size - 2 * margin, len(self.tokens))
            yield slice(max(start - margin, 0), min(stop + margin, len(self.tokens))), slice(start, stop)


def make_passages(
    documents: Sequence[Document], tokenizer: Tokenizer, knowledge: Knowledge
) -> tuple[list[Passage], Floats]:
    """The sentences of documents, and the knowledge's features of the names in them. Row 0 stands for no name."""
    places = [(n, s.start, d.text[s.start : s.end]) for n, d in enumerate(documents) for s in d.sentences]
    texts = [text for _, _, text in places]
    found = [source.find(texts) for source in knowledge.sources]
    passages, rows = [], dict[str, int]()
    for index, ((number, start, text), encoding) in enumerate(zip(places, tokenizer.encode(texts), strict=True)):
        if not (offsets := encoding.offsets):
            continue
        words = [text[a:b].strip() for a, b in offsets]
        shapes = [0 if not word[:1].isupper() else 1 if len(word) == 1 else 2 + word.isupper() for word in words]
        starts_word = [a == 0 or not text[a - 1 : a + 1].isalnum() for a, _ in offsets]
        tokens = np.array(encoding.ids)
        passage = Passage(
            number, tokens, np.array(offsets) + start, np.array(starts_word), np.array(shapes), 0 * tokens
        )
        for a, b, concept in (match for own in reversed(found) for match in own[index]):
            passage.matches[passage.covered(start + a, start + b)] = rows.setdefault(concept, len(rows) + 1)
        passages.append(passage)
    features = knowledge.features([[Mention("", ((0, 0),), "", "", (concept,))] for concept in rows])
    table = np.vstack([np.zeros((1, knowledge.dim), np.float32), *features])
    return passages, table


def tags_of(passage: Passage, mentions: Sequence[Mention], types: Sequence[str]) -> Ints:
    """0 outside a mention; 2t + 1 on the first token of one of type t, and 2t + 2 on the rest.

    Tags cannot overlap or skip words, so discontinuous mentions are left out and the longer of two wins.
    """
    tags = np.zeros(len(passage.tokens), dtype=np.int64)
    start, end = int(passage.offsets[0, 0]), int(passage.offsets[-1, 1])
    for mention in sorted((m for m in mentions if m.start < end and m.end > start), key=lambda m: m.start - m.end):
        own = tags[passage.covered(mention.start, mention.end)]
        if len(mention.spans) == 1 and len(own) and not own.any():
            own[:] = 2 * types.index(mention.type) + 2
            own[0] -= 1
    return tags


def spans_of(passage: Passage, probabilities: Floats, text: str) -> Iterator[Found]:
    """The mentions of a passage. The tokens of a word decide together whether it is in one."""
    firsts = np.flatnonzero(passage.starts_word | (np.arange(len(passage.tokens)) == 0))
    lasts = np.append(firsts[1:], len(passage.tokens)) - 1
    summed = np.add.reduceat(probabilities, firsts)
    inside = summed[:, 0] < 0.5 * (lasts - firsts + 1)
    begins = probabilities[firsts, 1::2].sum(axis=1) > probabilities[firsts, 2::2].sum(axis=1)
    for run in re.finditer(rb"[\x01\x02]\x01*", (inside * (1 + begins)).astype(np.uint8).tobytes()):
        start, end = int(passage.offsets[firsts[run.start()], 0]), int(passage.offsets[lasts[run.end() - 1], 1])
        if (name := _TRIMMED.search(text, start, end)) and any(map(str.isalnum, name[0])):
            own = summed[run.start() : run.end()].sum(axis=0)
            yield Found(*name.span(), int(own[1:].reshape(-1, 2).sum(axis=1).argmax()), float(1 - own[0] / own.sum()))
