"""Between the BIO tags of words and the spans of mentions, for all taggers that come with ddirel.

Tag 0 is outside a mention. 2t + 1 is on the first word of a mention of type t, and 2t + 2 on the rest.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ddirel.data.document import Document, Mention
from ontoembed.core.arrays import Floats, Ints

_TRIMMED = re.compile(r"[^\s,;:.\-/)\]](?:.*[^\s,;:\-/(\[])?", re.DOTALL)
"""A span without the signs that cannot start or end a name."""


class TaggedSpan(NamedTuple):
    start: int
    end: int
    type: int
    confidence: float
    """The mean probability of its tokens to be in a mention."""


def covered(offsets: Ints, start: int, end: int) -> slice:
    """Those of the tokens, given as rows of start and end, that overlap a span."""
    return slice(int(offsets[:, 1].searchsorted(start, "right")), int(offsets[:, 0].searchsorted(end)))


def encode_tags(offsets: Ints, mentions: Sequence[Mention], types: Sequence[str]) -> Ints:
    """The tag of each token. Tags cannot overlap or skip words, so the longer of two mentions wins, and
    discontinuous ones are left out."""
    tags = np.zeros(len(offsets), dtype=np.int64)
    for mention in sorted(mentions, key=lambda mention: mention.start - mention.end):
        stretch = tags[covered(offsets, mention.start, mention.end)]
        if len(mention.spans) == 1 and not mention.implied and len(stretch) and not stretch.any():
            stretch[:] = 2 * types.index(mention.type) + 2
            stretch[0] -= 1
    return tags


def decode_spans(text: str, offsets: Ints, probabilities: Floats, begins: NDArray[np.bool_]) -> Iterator[TaggedSpan]:
    """The spans of the words that are probably in a mention. A word that `begins` is not joined to the one before.

    A word's `probabilities` may be the sums over its tokens.
    """
    inside = probabilities[:, 0] < 0.5 * probabilities.sum(axis=1)
    continues = inside & ~begins & np.r_[False, inside[:-1]]
    firsts = np.flatnonzero(inside & ~continues)
    lasts = np.flatnonzero(inside & ~np.r_[continues[1:], False])
    for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
        name = _TRIMMED.search(text, offsets[first, 0], offsets[last, 1])
        if name and any(map(str.isalnum, name[0])):
            totals = probabilities[first : last + 1].sum(axis=0)
            by_type = totals[1::2] + totals[2::2]
            yield TaggedSpan(*name.span(), int(by_type.argmax()), float(1 - totals[0] / totals.sum()))


def rather_begins(probabilities: Floats) -> NDArray[np.bool_]:
    """For each row, whether it is more likely to start a mention than to continue one."""
    begins: NDArray[np.bool_] = probabilities[:, 1::2].sum(axis=1) > probabilities[:, 2::2].sum(axis=1)
    return begins


def with_mentions(document: Document, spans: Sequence[TaggedSpan], types: Sequence[str]) -> Document:
    mentions = [
        Mention(f"T{number}", ((span.start, span.end),), types[span.type], document.text[span.start : span.end])
        for number, span in enumerate(spans, 1)
    ]
    return replace(document, mentions=tuple(mentions), relations=None)
