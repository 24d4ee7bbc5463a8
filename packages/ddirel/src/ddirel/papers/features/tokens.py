"""The tokens of many documents in one row. A mention is a single token."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ddirel.data.document import Document, Mention
from ddirel.papers.features.vocabulary import TOKEN, keys, normal
from ontoembed.core.arrays import Ints

_SYMBOLS = {",": "COMMA", ";": "COMMA", ".": "PERIOD", ":": "COLON", "and": "AND", "or": "OR"}
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


class Tokens:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.mentions = [mention for document in documents for mention in document.mentions or ()]
        self.words: list[str] = []
        """As in the text. That of a mention is its last word, which mostly is its head."""
        self.types: list[str] = []
        """The entity type of a mention, and "" for any other token."""
        self._offsets: list[Ints] = []
        self._firsts: list[int] = []
        sentences: set[int] = set()
        of_mention: list[int] = []
        for number, document in enumerate(documents):
            tokens = list(_tokens(document))
            offsets = np.array([offset for offset, _, _ in tokens], np.int64)
            self._firsts.append(len(self.words))
            self._offsets.append(offsets)
            starts = np.searchsorted(offsets, [0, *(sentence.start for sentence in document.sentences)])
            sentences.update((starts + len(self.words)).tolist())
            of_mention += self.at(number, [mention.start for mention in document.mentions or ()]).tolist()
            self.words += [word for _, word, _ in tokens]
            self.types += [type for _, _, type in tokens]
        self.of_mention = np.array(of_mention, np.int64)
        self.bounds = np.array(sorted({*sentences, len(self.words)}), np.int64)
        """Where each sentence starts, and where the last one ends."""

    def __len__(self) -> int:
        return len(self.words)

    def at(self, document: int, characters: Sequence[int]) -> Ints:
        """The tokens that hold some characters of a document."""
        places = np.searchsorted(self._offsets[document], characters, side="right")
        return np.maximum(places - 1, 0) + self._firsts[document]

    def sentence(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.bounds, tokens, side="right") - 1

    @cached_property
    def normal(self) -> list[str]:
        return list(map(normal, self.words))

    @cached_property
    def keys(self) -> Ints:
        return keys(self.normal)

    def masked(self, symbol: str) -> Ints:
        """The keys of the words, with a symbol and the entity type in the place of each mention."""
        return keys(f"{symbol} {type}" if type else word for word, type in zip(self.normal, self.types, strict=True))

    def structure(self) -> list[str]:
        """Each token as one of a few symbols, which say nothing of its meaning."""
        symbols, depth, starts = [], 0, set(self.bounds.tolist())
        for number, (word, type) in enumerate(zip(self.normal, self.types, strict=True)):
            depth = max((0 if number in starts else depth) + _BRACKETS.get(word, 0), 0)
            if not type and (word in _BRACKETS or word in _SYMBOLS or not word[0].isalnum()):
                symbols.append("PAREN" if word in _BRACKETS else _SYMBOLS.get(word, "SIGN"))
            else:
                symbols.append(("DRUG" if type else "NUMBER" if word == "0" else "WORD") + "-INPAREN" * bool(depth))
        return symbols


def _tokens(document: Document) -> Iterator[tuple[int, str, str]]:
    """Offset, word and entity type. A mention stands at its first span; those that overlap there share a token."""
    text, done = document.text, 0
    for mention in document.mentions or ():
        start, end = mention.spans[0]
        if start >= done:
            yield from ((match.start(), match[0], "") for match in TOKEN.finditer(text, done, start))
            yield start, _head(mention), mention.type
        done = max(done, end)
    yield from ((match.start(), match[0], "") for match in TOKEN.finditer(text, done))


def _head(mention: Mention) -> str:
    words = [word for word in TOKEN.findall(mention.text) if word[0].isalpha()]
    return str(words[-1]) if words else "0"
