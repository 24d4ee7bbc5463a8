"""Coordinates that keep path distances, in closed form from the distances to a few hundred landmarks.

In a tree, distance(i, j) = remoteness(i) + remoteness(j) - place(i) . place(j) for places with enough dimensions,
and ontologies come close to that. The places are found by landmark multidimensional scaling.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.methods.hashes import Hashes, random_rows, rehash, weighted_sample
from ontoembed.ontology.columns import Indices

LANDMARKS = 512
NEAR = 3.0
"""Distances up to this count alike: so close by, the edge predictor knows better."""
FAR, FAR_SCALE = 8.0, 4.0
"""Beyond `FAR`, a step counts ever less."""
_LEVEL_BITS = 6
_BLOCK_ROWS = 2048
_SAMPLED_ROWS = 4096
_LANDMARK_SALT, _SAMPLE_SALT = 1 << 50, 1 << 51

Bits = NDArray[np.uint64]


def coordinates(graph: sparse.csr_array, dim: int, hashes: Hashes) -> tuple[Dense, Dense]:
    """Each concept's place, and its remoteness: its mean distance to the landmarks, less that of a typical concept."""
    size, degrees = graph.shape[0], np.diff(graph.indptr)
    places, remoteness = np.zeros((size, dim), np.float32), np.zeros(size, np.float32)
    if not graph.nnz:
        return places, remoteness
    landmarks = weighted_sample(rehash(hashes, _LANDMARK_SALT), degrees, LANDMARKS)
    distances = Distances(graph, landmarks)

    sample, _ = distances.centred(weighted_sample(rehash(hashes, _SAMPLE_SALT), np.sign(degrees), _SAMPLED_ROWS))
    mean = sample.mean(axis=0)
    sample = (mean - sample).astype(np.float64)
    # The main directions come from many concepts; the landmarks, whose mutual distances are known, scale them.
    directions = np.linalg.eigh(sample.T @ sample)[1][:, ::-1][:, :dim]
    inverse = np.linalg.lstsq((mean - distances.centred(landmarks)[0]) @ directions, directions, rcond=1e-3)[0]
    strengths, axes = np.linalg.eigh((inverse + inverse.T) / 2)
    projection = directions @ axes * np.sqrt(np.maximum(strengths, 0))
    # The axes' signs and order are arbitrary. Turning them onto hashed vectors of the landmarks fixes them.
    left, _, right = np.linalg.svd(projection.T @ random_rows(hashes[landmarks], dim), full_matrices=False)
    projection = (projection @ left @ right).astype(np.float32)
    for rows in _blocks(size):
        centred, remoteness[rows] = distances.centred(rows)
        places[rows] = (mean - centred) @ projection
    return places, remoteness - np.median(remoteness[degrees > 0])


class Distances:
    """Breadth-first search from all landmarks at once, with one bit for each."""

    def __init__(self, graph: sparse.csr_array, landmarks: Indices) -> None:
        size, self._count = graph.shape[0], len(landmarks)
        self._graph = graph + sparse.eye_array(size, dtype=bool, format="csr")
        seen = np.zeros((size, -(-self._count // 64)), np.uint64)
        seen[landmarks, np.arange(self._count) // 64] = 1 << (np.arange(self._count, dtype=np.uint64) % 64)
        self._planes = np.zeros((_LEVEL_BITS, *seen.shape), np.uint64)  # plane b holds bit b of each distance
        level = 0
        while level < 2**_LEVEL_BITS - 2 and (fresh := self._spread(seen) & ~seen).any():
            level += 1
            self._record(fresh, level)
            seen |= fresh
        self._record(~seen, level + 1)
        steps = np.maximum(np.arange(2**_LEVEL_BITS), NEAR)
        lengths = np.minimum(steps, FAR) + FAR_SCALE * np.log1p(np.maximum(steps - FAR, 0) / FAR_SCALE)
        self._lengths = lengths.astype(np.float32)

    def steps(self, rows: Indices | slice) -> Indices:
        """(rows, landmarks). What was not reached is one step beyond the farthest that was."""
        bits = np.unpackbits(self._planes[:, rows].view(np.uint8), axis=2, count=self._count, bitorder="little")
        return np.asarray(sum(plane * np.uint8(1 << bit) for bit, plane in enumerate(bits)))

    def centred(self, rows: Indices | slice) -> tuple[Dense, Dense]:
        """(rows, landmarks) less each row's mean, and those means."""
        lengths = self._lengths.take(self.steps(rows))
        means = lengths.mean(axis=1)
        lengths -= means[:, None]
        return lengths, means

    def _spread(self, seen: Bits) -> Bits:
        indptr, indices = self._graph.indptr, self._graph.indices
        reached = np.empty_like(seen)
        for rows in _blocks(len(seen)):
            first, last = indptr[rows.start], indptr[rows.stop]
            np.bitwise_or.reduceat(seen.take(indices[first:last], axis=0), indptr[rows] - first, out=reached[rows])
        return reached

    def _record(self, reached: Bits, level: int) -> None:
        for bit in range(_LEVEL_BITS):
            if level >> bit & 1:
                self._planes[bit] |= reached


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, min(start + _BLOCK_ROWS, size)) for start in range(0, size, _BLOCK_ROWS))
