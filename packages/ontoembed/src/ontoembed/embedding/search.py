"""Exact nearest neighbours, by matrix products over one block of vectors at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Metric, Vectors, metric_named
from ontoembed.io.tensors import blocks
from ontoembed.ontology.columns import Indices

_BLOCK_VALUES = 1 << 23
_BLOCK_SCORES = 1 << 22
_RESIDENT_BYTES = 1 << 29
"""Mapped vectors up to this size stay in memory between searches."""
_GROUP = 32


def nearest(
    vectors: Vectors, queries: Vectors, count: int, metric: str = "cosine", squares: dict[int, Dense] | None = None
) -> tuple[Dense, Indices]:
    """Scores and rows, (queries, count), best first. A score is the cosine, or the negated distance.

    `squares` keeps the squared lengths of each block for the next search of the same vectors.
    """
    measure = metric_named(metric)
    count = min(count, vectors.shape[0])
    if not queries.shape[0]:
        return np.empty((0, count), np.float32), np.empty((0, count), int)
    by_block = _search_blocks(vectors, queries, count, measure, {} if squares is None else squares)
    gaps, rows = merge_lowest(by_block, count)
    return measure.scores(gaps).astype(np.float32), rows


def _search_blocks(
    vectors: Vectors, queries: Vectors, count: int, metric: Metric, squares: dict[int, Dense]
) -> Iterator[tuple[Dense, Indices]]:
    for start, points in vector_blocks(vectors):
        if start not in squares:
            squares[start] = metric.squares(points)
        compare = metric.against(points, squares[start])
        step = max(_BLOCK_SCORES // points.shape[0], 1)
        parts = [lowest(compare(queries[at : at + step]), count) for at in range(0, queries.shape[0], step)]
        yield np.vstack([gaps for gaps, _ in parts]), np.vstack([rows for _, rows in parts]) + start


def merge_lowest(parts: Iterable[tuple[Dense, Indices]], count: int) -> tuple[Dense, Indices]:
    """The lowest values of each query, with their rows, over the results of several blocks."""
    remaining = iter(parts)
    values, rows = next(remaining)
    for more_values, more_rows in remaining:
        values, places = lowest(np.hstack([values, more_values]), count)
        rows = np.take_along_axis(np.hstack([rows, more_rows]), places, 1)
    return values, rows


def lowest(values: Dense, count: int) -> tuple[Dense, Indices]:
    """The `count` lowest values of each row, in order, and their columns."""
    if values.shape[1] > 4 * _GROUP * count:
        shortlist = _shortlist(values, count)
        places = _lowest_places(np.take_along_axis(values, shortlist, 1), count)
        columns = np.take_along_axis(shortlist, places, 1)
    else:
        columns = _lowest_places(values, count)
    chosen = np.take_along_axis(values, columns, 1)
    order = np.lexsort([columns, chosen])
    return np.take_along_axis(chosen, order, 1), np.take_along_axis(columns, order, 1)


def _lowest_places(values: Dense, count: int) -> Indices:
    return np.argpartition(values, min(count, values.shape[1]) - 1, axis=1)[:, :count]


def _shortlist(values: Dense, count: int) -> Indices:
    """Columns that include each row's lowest values: those of the `count` groups with the lowest minimum.

    Taking minima is several times quicker than partitioning. Group g holds the columns g, g + groups, and so on.
    """
    size, width = values.shape
    groups = width // _GROUP
    minima = values[:, : groups * _GROUP].reshape(size, _GROUP, groups).min(axis=1)
    members = _lowest_places(minima, count)[:, :, None] + groups * np.arange(_GROUP)
    ungrouped = np.tile(np.arange(groups * _GROUP, width), (size, 1))
    return np.hstack([members.reshape(size, -1), ungrouped])


def gathered(vectors: Vectors, rows: Indices) -> Vectors:
    """These rows, with zeros for -1. No copy is made if they are all the rows in order."""
    if np.array_equal(rows, np.arange(vectors.shape[0])):
        return vectors
    known = np.flatnonzero(rows >= 0)
    ones = np.ones(len(known), np.float32)
    return sparse.csr_array((ones, (known, rows[known])), shape=(len(rows), vectors.shape[0])) @ vectors


def vector_blocks(vectors: Vectors) -> Iterator[tuple[int, Vectors]]:
    """Runs of rows that fit in memory, each with its first row."""
    size = vectors.shape[0]
    step = max(_BLOCK_VALUES * size // max(vectors.size, 1), 1)
    if not sparse.issparse(vectors) and vectors.nbytes > _RESIDENT_BYTES:
        return blocks(vectors, step)
    return ((start, vectors[start : start + step] if size > step else vectors) for start in range(0, size, step))
