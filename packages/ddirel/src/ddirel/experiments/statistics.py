"""The spread of scores over seeds, and whether two variants differ by more than chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

_ROUNDS = 10_000
_ROUNDS_AT_ONCE = 100


def spread(values: Sequence[float]) -> dict[str, float | None]:
    """`sd` is the sample standard deviation, which one value does not have."""
    sd = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return {"min": min(values), "mean": float(np.mean(values)), "max": max(values), "sd": sd}


def paired_test(first: ArrayLike, second: ArrayLike) -> float:
    """The two-sided p-value of the difference in micro F1, by swapping the variants' results on random documents.

    Each argument is (seeds, documents, 3): the right, predicted and annotated relations. Seeds are averaged first.
    """
    a, b = np.asarray(first).mean(axis=0), np.asarray(second).mean(axis=0)
    first_sum, second_sum = a.sum(axis=0), b.sum(axis=0)
    observed = abs(_f1(first_sum) - _f1(second_sum))
    gains = (b - a)[(a != b).any(axis=1)]  # swapping equal results changes nothing
    rng, extreme = np.random.default_rng(0), 0
    for _ in range(_ROUNDS // _ROUNDS_AT_ONCE):
        swapped = rng.integers(2, size=(_ROUNDS_AT_ONCE, len(gains)), dtype=np.bool_)
        moved = swapped.astype(np.float64) @ gains
        differences = np.abs(_f1(first_sum + moved) - _f1(second_sum - moved))
        extreme += int(np.count_nonzero(differences >= observed - 1e-12))
    return (extreme + 1) / (_ROUNDS + 1)


def _f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    f1: NDArray[np.float64] = 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1e-9)
    return f1
