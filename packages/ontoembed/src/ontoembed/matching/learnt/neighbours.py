"""Finds the nearest names approximately, with an inverted file: a query reads only the k-means cells nearest to it.

FAISS does the same, but cannot share a process with torch on every system, and `ddirel` links beside torch.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoembed.core.matrices import Dense, unit
from ontoembed.ontology.columns import Indices

Codes = NDArray[np.int8]
_SCALE = 254
"""A unit vector's components seldom pass a half."""
_CELL_SIZE, _MOST_CELLS, _PROBES = 400, 4096, 8
_SAMPLES_PER_CELL, _ROUNDS = 30, 6
_BLOCK_ROWS, _BLOCK_PAIRS, _BLOCK_QUERIES = 20_000, 512, 250


def quantise(directions: Dense) -> Codes:
    return np.asarray(np.clip(np.rint(directions * _SCALE), -127, 127), np.int8)


def dequantise(codes: Codes) -> Dense:
    return codes.astype(np.float32) / np.float32(_SCALE)


def cosines(directions: Dense, rows: Indices, codes: Codes, code_rows: Indices) -> Dense:
    """Of `directions[rows]` with `codes[code_rows]`, pair by pair, in blocks that stay in the processor's cache."""
    products = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), _BLOCK_PAIRS):
        block = slice(start, start + _BLOCK_PAIRS)
        theirs = codes.take(code_rows[block], axis=0).astype(np.float32)
        products[block] = np.einsum("ij,ij->i", directions.take(rows[block], axis=0), theirs)
    return products / np.float32(_SCALE)


@dataclass(frozen=True)
class NeighbourIndex:
    centroids: Dense
    offsets: Indices
    """Where each cell starts in `members`, and where the last one ends."""
    members: Indices
    codes: Codes
    """The quantised vector of each row."""

    def nearest(self, queries: Dense, count: int) -> Indices:
        """(queries, count): rows, in no order, filled up with -1."""
        blocks = np.array_split(queries, len(queries) // _BLOCK_QUERIES + 1)
        probes = np.concatenate([_largest(block @ self.centroids.T, _PROBES).copy() for block in blocks])
        scores = np.full((probes.size, count), -np.inf, np.float32)
        rows = np.full((probes.size, count), -1)
        by_cell = np.argsort(probes, axis=None)
        cells, starts = np.unique(probes.flat[by_cell], return_index=True)
        for cell, slots in zip(cells.tolist(), np.split(by_cell, starts[1:]), strict=True):
            members = self.members[self.offsets[cell] : self.offsets[cell + 1]]
            vectors = self.codes.take(members, axis=0).astype(np.float32)
            for start in range(0, len(slots), _BLOCK_QUERIES):
                block = slots[start : start + _BLOCK_QUERIES]
                products = queries[block // probes.shape[1]] @ vectors.T
                best = _largest(products, count)
                scores[block, : best.shape[1]] = products[np.arange(len(block))[:, None], best]
                rows[block, : best.shape[1]] = members[best]
        best = _largest(scores.reshape(len(queries), -1), count)
        return np.take_along_axis(rows.reshape(len(queries), -1), best, axis=1)


def build_index(directions_of: Callable[[Indices], Dense], size: int) -> NeighbourIndex:
    """`directions_of` gives the unit vectors of some of the `size` rows, so that all need not be held at once."""
    random = np.random.default_rng(0)
    count = min(size // _CELL_SIZE + 1, _MOST_CELLS)
    sample = directions_of(random.permutation(size)[: count * _SAMPLES_PER_CELL])
    centroids = sample[:count]
    for _ in range(_ROUNDS):
        places = _cells(sample, centroids), np.arange(len(sample))
        centroids = unit(sparse.csr_array((np.ones(len(sample), np.float32), places), (count, len(sample))) @ sample)
    codes, cells = np.empty((size, sample.shape[1]), np.int8), np.empty(size, np.int32)
    for rows in np.array_split(np.arange(size), size // _BLOCK_ROWS + 1):
        directions = directions_of(rows)
        codes[rows], cells[rows] = quantise(directions), _cells(directions, centroids)
    members = np.argsort(cells, kind="stable").astype(np.int32)
    return NeighbourIndex(centroids, cells[members].searchsorted(np.arange(count + 1)), members, codes)


def _cells(directions: Dense, centroids: Dense) -> Indices:
    blocks = np.array_split(directions, len(directions) // 2000 + 1)
    return np.concatenate([(block @ centroids.T).argmax(axis=1) for block in blocks])


def _largest(scores: Dense, count: int) -> Indices:
    """The columns of each row's largest scores, in no order."""
    if scores.shape[1] <= count:
        return np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    return np.argpartition(scores, -count, axis=1)[:, -count:]
