"""Cuts text into words and signs."""

import re

import numpy as np

from ontoembed.core.arrays import Ints

_WORD = re.compile(r"([^\W_]+|[^\w\s]|_)")


def split_words(text: str) -> tuple[list[str], Ints]:
    """The runs of letters and digits, and the single signs, with a row of start and end for each."""
    parts = _WORD.split(text)  # space, word, space, ..., word, space
    ends = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
    return parts[1::2], ends[:-1].reshape(-1, 2)
