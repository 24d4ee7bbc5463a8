"""Documents as the network sees them: one stream of words, each with its spelling and the ontology's name it is in."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ddirel.data.document import Document
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.spans import covered
from ddirel.mentions.words import split_words
from ontoembed.core.arrays import Floats, Ints

MARGIN = 8
"""How many words the network sees on each side. As many blanks part two documents."""
NO_NAME, WHOLE_NAME, NAME_START, NAME_REST = range(NAME_PLACES := 4)
_PREFIXES, _SUFFIXES = (3, 4), (2, 3, 4, 5)
_FEWEST_USES = 2
"""A rarer feature is unknown, so that the network learns what to make of unknown words."""


@lru_cache(maxsize=1 << 18)
def spelling_features(word: str) -> tuple[int, ...]:
    """Hashes of the word itself, which comes first, and of its shape, its prefixes and its suffixes."""
    lower = re.sub(r"\d", "0", word.lower())
    shape = "".join("A" if sign.isupper() else "0" if sign.isdigit() else "a" for sign in word)
    parts = [lower, re.sub(r"(.)\1{4,}", r"\1\1\1\1\1", shape) if word.isalnum() else ""]
    parts += [lower[:length] for length in _PREFIXES] + [lower[-length:] for length in _SUFFIXES]
    return tuple(zlib.crc32(part.encode(errors="replace"), kind) for kind, part in enumerate(parts))


@dataclass(frozen=True, eq=False)
class WordStream:
    """The words of several documents, with blanks between them."""

    places: list[slice]  # for each document, its part of the stream
    offsets: list[Ints]  # for each document, (words, 2) in its text
    words: Ints  # (stream) rows of `spellings`; 0 is a blank
    spellings: Ints  # (distinct words, features)
    concepts: Ints  # (stream) rows of `vectors`; 0 is outside the ontology's names
    vectors: Floats  # (distinct concepts, `knowledge_width`)
    name_places: Ints  # (stream) one of the NAME_PLACES

    def common_features(self) -> Ints:
        """The hashes that the words have often enough to be learnt, in ascending order."""
        uses: Counter[int] = Counter()
        for features, count in zip(self.spellings.tolist(), np.bincount(self.words).tolist(), strict=True):
            uses.update(dict.fromkeys(features, count))
        return np.array(sorted(feature for feature, count in uses.items() if count >= _FEWEST_USES), dtype=np.int64)


def knowledge_width(knowledge: Knowledge) -> int:
    """Each source's vector, and one flag that is set for every name."""
    return sum(source.dim for source in knowledge.sources) + 1


def make_stream(documents: Sequence[Document], knowledge: Knowledge) -> WordStream:
    stream, places, offsets = [""] * MARGIN, [], []
    for document in documents:
        words, word_offsets = split_words(document.text)
        places.append(slice(len(stream), len(stream) + len(words)))
        offsets.append(word_offsets)
        stream += words + [""] * MARGIN
    row_of = {word: row for row, word in enumerate(dict.fromkeys(stream))}
    rows = np.fromiter(map(row_of.__getitem__, stream), np.int64, len(stream))
    spellings = np.array(list(map(spelling_features, row_of)), dtype=np.int64)

    concepts, name_places = np.zeros_like(rows), np.zeros_like(rows)
    vectors = [np.zeros((1, knowledge_width(knowledge)), np.float32)]
    column = 0
    for source in knowledge.sources:
        first_row = sum(map(len, vectors))
        row_of_concept: dict[str, int] = {}
        names = source.find([document.text for document in documents])
        for place, word_offsets, matches in zip(places, offsets, names, strict=True):
            for start, end, concept in matches:
                name = covered(word_offsets, start, end)
                if name.start < name.stop and not concepts[place][name].any():  # an earlier source wins
                    concepts[place][name] = row_of_concept.setdefault(concept, first_row + len(row_of_concept))
                    name_places[place][name] = NAME_REST
                    name_places[place][name.start] = WHOLE_NAME if name.stop - name.start == 1 else NAME_START
        table = np.zeros((len(row_of_concept), knowledge_width(knowledge)), np.float32)
        if row_of_concept:
            raw = source.vectors(list(row_of_concept))
            table[:, column : column + source.dim] = raw / np.linalg.norm(raw, axis=1, keepdims=True).clip(1e-12)
        table[:, -1] = 1
        vectors.append(table)
        column += source.dim
    return WordStream(places, offsets, rows, spellings, concepts, np.vstack(vectors), name_places)
