"""Look-ups in sorted arrays, which stand in for dictionaries here because they can be memory-mapped."""

import numpy as np
from numpy.typing import NDArray

from ontoembed.io.tensors import Array
from ontoembed.ontology.columns import Indices

Keys = NDArray[np.uint64]


def search(sorted_keys: Array, wanted: Array) -> Indices:
    """Where each wanted key first stands, or -1."""
    if not len(sorted_keys):
        return np.full(wanted.shape, -1)
    places = sorted_keys.searchsorted(wanted)
    return np.where(sorted_keys.take(places, mode="clip") == wanted, places, -1)


def expand_ranges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """For each member of each range, the number of its range and the member itself."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(starts)), sizes)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(sizes) - sizes))[owners]


def pair_keys(firsts: Indices, seconds: Indices) -> Indices:
    """One sortable number for each pair of rows."""
    return np.asarray(firsts.astype(np.int64) << 32 | seconds)
