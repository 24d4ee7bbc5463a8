"""Strange words that are no mentions, for the tagger to learn from.

In a narrow corpus nearly every rare word is a mention, so a tagger would take authors, places and the acronyms of
diseases for mentions as well. Swapping a few words for decoys takes that shortcut away.
"""

import re
import string
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from ddirel.data.document import Document, Span

_WORD = re.compile(r"\b[^\W\d_]{4,}\b")
_SHARE = 0.08
_SHARE_OF_MENTIONS = 0.02


class Decoys:
    def __init__(self, vocabulary: Iterable[str], documents: Sequence[Document]) -> None:
        """Decoys are made from the words of an encoder's `vocabulary` that the documents never use."""
        used = {word for document in documents for word in _WORD.findall(document.text.lower())}
        words = {token.lstrip("Ġ▁").lower() for token in vocabulary}
        self._words = sorted(word for word in words - used if _WORD.fullmatch(word))

    def plant(self, document: Document, rng: np.random.Generator) -> Document:
        """The document with some words and mentions swapped for decoys, and without its relations."""
        mentions = [mention for mention in document.mentions or () if not mention.implied]
        cover = np.zeros(len(document.text), dtype=np.int64)
        for mention in mentions:
            cover[mention.start : mention.end] += 1
        # One-word mentions are swapped too, so that a likely context alone does not make a mention.
        whole = {m.spans[0] for m in mentions if len(m.spans) == 1}
        words = [match.span() for match in _WORD.finditer(document.text)]
        drawn = [span for span in words if rng.random() < (_SHARE_OF_MENTIONS if span in whole else _SHARE)]
        swaps = {s: self._decoy(s in whole, rng) for s in drawn if cover[s[0] : s[1]].max() == (s in whole)}
        return _swap_words(document, swaps)

    def _decoy(self, for_mention: bool, rng: np.random.Generator) -> str:
        """An acronym, a real word, or a made-up one. The last could be a new name, so it never replaces a mention."""
        kind = rng.integers(2 if for_mention else 4) if self._words else 0
        if kind == 0:
            return "".join(rng.choice(list(string.ascii_uppercase), rng.integers(2, 6)))
        word, *others = (self._words[int(index)] for index in rng.integers(len(self._words), size=kind))
        if others:  # the start of one word and the ends of others, which the encoder reads in several pieces
            word = word[:4] + "".join(other[-3:] for other in others)
        return word.capitalize() if rng.random() < (0.75 if others else 0.3) else word


def _swap_words(document: Document, swaps: dict[Span, str]) -> Document:
    """`swaps` are in the order of the text. A mention that is swapped is gone."""
    starts, ends = [start for start, _ in swaps], [end for _, end in swaps]
    shifts = [0, *accumulate(len(word) - (end - start) for (start, end), word in swaps.items())]

    def move(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset)]

    kept = (document.text[a:b] for a, b in zip([0, *ends], [*starts, None], strict=True))
    return Document(
        document.id,
        "".join(text + word for text, word in zip(kept, [*swaps.values(), ""], strict=True)),
        tuple(replace(s, start=move(s.start), end=move(s.end)) for s in document.sentences),
        tuple(
            replace(m, spans=tuple((move(a), move(b)) for a, b in m.spans))
            for m in document.mentions or ()
            if m.spans[0] not in swaps
        ),
    )
