"""Text as the encoder sees it: the tokens of each sentence, with their capitals and the ontology's names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ddirel.data.document import Document, Mention
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.spans import TaggedSpan, covered, decode_spans, rather_begins
from ddirel.nn.encoder import Tokenizer
from ontoembed.core.arrays import Floats, Ints

_LOWER_CASE, _ONE_CAPITAL, _CAPITALISED, _ALL_CAPITALS = range(SHAPES := 4)
_MARGIN = 16
"""Tokens of context on each side, where a long sentence is cut."""


@dataclass(frozen=True, eq=False)
class Passage:
    """One sentence in tokens."""

    document: int
    tokens: Ints
    offsets: Ints  # (tokens, 2) in the document
    starts_word: Ints  # 1 or 0
    shapes: Ints  # the capitals that an uncased encoder does not see
    matches: Ints  # for each token 0, or the number (from 1) of the ontology's name that it is in

    def pieces(self, size: int) -> Iterator["Piece"]:
        """Cover the passage with inputs of at most `size` tokens."""
        margin = 0 if len(self.tokens) <= size else min(_MARGIN, size // 4)
        for start in range(0, len(self.tokens), size - 2 * margin):
            stop = min(start + size - 2 * margin, len(self.tokens))
            yield Piece(self, slice(max(start - margin, 0), min(stop + margin, len(self.tokens))), slice(start, stop))

    def spans(self, probabilities: Floats, text: str) -> Iterator[TaggedSpan]:
        """The mentions, from each token's probabilities. The tokens of a word decide together."""
        firsts = np.flatnonzero(self.starts_word | (np.arange(len(self.tokens)) == 0))
        lasts = np.append(firsts[1:], len(self.tokens)) - 1
        words = np.column_stack([self.offsets[firsts, 0], self.offsets[lasts, 1]])
        return decode_spans(text, words, np.add.reduceat(probabilities, firsts), rather_begins(probabilities[firsts]))


class Piece(NamedTuple):
    """One input of the encoder: the tokens of a passage that it reads, and those among them whose tags it gives."""

    passage: Passage
    read: slice
    tagged: slice


def make_passages(
    documents: Sequence[Document], tokenizer: Tokenizer, knowledge: Knowledge
) -> tuple[list[Passage], Floats]:
    """The sentences of documents, and the knowledge's features of the names in them. Row 0 stands for no name."""
    places = [(number, sentence) for number, document in enumerate(documents) for sentence in document.sentences]
    texts = [documents[number].text[sentence.start : sentence.end] for number, sentence in places]
    # The first source comes last, so that its names overwrite the others'.
    names_by_source = [source.find(texts) for source in reversed(knowledge.sources)]
    passages, row_of = [], dict[str, int]()
    for index, (text, encoding) in enumerate(zip(texts, tokenizer.encode(texts), strict=True)):
        if not encoding.offsets:
            continue
        offsets = np.array(encoding.offsets)
        matches = np.zeros(len(offsets), dtype=np.int64)
        for names in names_by_source:
            for start, end, concept in names[index]:
                matches[covered(offsets, start, end)] = row_of.setdefault(concept, len(row_of) + 1)
        shapes = np.array([_shape(text[start:end].strip()) for start, end in encoding.offsets])
        starts_word = np.array([start == 0 or not text[start - 1 : start + 1].isalnum() for start in offsets[:, 0]])
        number, sentence = places[index]
        passages.append(Passage(number, np.array(encoding.ids), offsets + sentence.start, starts_word, shapes, matches))
    features = knowledge.features([[Mention("", ((0, 0),), "", "", (concept,))] for concept in row_of])
    return passages, np.vstack([np.zeros((1, knowledge.dim), np.float32), *features])


def _shape(token: str) -> int:
    if not token[:1].isupper():
        return _LOWER_CASE
    if len(token) == 1:
        return _ONE_CAPITAL
    return _ALL_CAPITALS if token.isupper() else _CAPITALISED
