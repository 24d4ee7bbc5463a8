"""Batches of inputs of like length, so that little is spent on padding."""

from collections.abc import Sequence

import numpy as np

from ontoembed.core.arrays import Ints

_JITTER = 0.15
# Each new shape makes the CPU's matrix library compile a kernel.
_LENGTH_STEP = 4


def by_length(lengths: Sequence[int], budget: int, rng: np.random.Generator | None = None) -> list[list[int]]:
    """Indices in batches of at most `budget` padded tokens, or of one. With `rng`, they differ each time."""
    keys = np.array(lengths) * (1 + _JITTER * rng.random(len(lengths)) if rng else 1)
    batches: list[list[int]] = []
    longest = 0
    for index in np.argsort(keys, kind="stable").tolist():
        longest = max(longest, lengths[index])
        if not batches or longest * (len(batches[-1]) + 1) > budget:
            batches.append([])
            longest = lengths[index]
        batches[-1].append(index)
    if rng:
        rng.shuffle(batches)
    return batches


def pad(rows: Sequence[Ints], fill: int = 0) -> Ints:
    """The rows stacked, and filled up at their ends."""
    width = -(-max(map(len, rows)) // _LENGTH_STEP) * _LENGTH_STEP
    table = np.full((len(rows), width), fill, dtype=np.int64)
    for number, row in enumerate(rows):
        table[number, : len(row)] = row
    return table
