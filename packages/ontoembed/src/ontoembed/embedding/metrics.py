"""The ways to compare vectors. Search, evaluation, exports and entities all go through these."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import Dense, unit
from ontoembed.ontology.columns import Mask

Vectors: TypeAlias = Dense | sparse.csr_array


class Metric:
    """Euclidean distance, and what the other metrics change of it.

    A *gap* rises with the distance and is cheaper to compute, so searches order by it.
    """

    name = "euclidean"
    best = 0.0
    """The score of a vector with itself. A score is this, less the distance."""
    faiss_measure: str | None = "METRIC_L2"
    """The FAISS constant that orders `prepared` vectors rightly, if there is one."""
    _precision: type[np.floating[Any]] = np.float64  # a difference of squares loses the digits of near points

    def check(self, vectors: Vectors) -> None:
        """Refuse vectors between which this distance is not defined."""

    def usable(self, vectors: Vectors) -> Mask:
        """The rows that have neighbours."""
        return np.ones(vectors.shape[0], bool)

    def prepared(self, vectors: Dense) -> Dense:
        """As FAISS takes them."""
        return np.ascontiguousarray(vectors, np.float32)

    def gaps(self, differences: Dense, first: Dense, second: Dense) -> Dense:
        """From the squared lengths of `prepared` vectors' differences, and of the two vectors."""
        return differences

    def distances(self, gaps: Dense) -> Dense:
        return np.sqrt(np.maximum(gaps, 0))

    def scores(self, gaps: Dense) -> Dense:
        return self.best - self.distances(gaps)

    def scores_of_faiss(self, values: Dense) -> Dense:
        return self.scores(values)

    def to_flat(self, vectors: Dense) -> Dense:
        """Coordinates in which vectors can be added to and averaged."""
        return vectors

    def from_flat(self, points: Dense, before: Dense) -> Dense:
        """The vectors with these flat coordinates. What the metric ignores is taken from the vectors `before`."""
        return points

    def mean(self, weights: sparse.csr_array, vectors: Vectors) -> Vectors:
        """A centre for each row of `weights`, which sums to 1."""
        return weights @ vectors

    def squares(self, vectors: Vectors) -> Dense:
        """The squared length of each row."""
        if isinstance(vectors, sparse.csr_array):
            parts = np.square(vectors.data, dtype=self._precision), vectors.indices, vectors.indptr
            return np.asarray(sparse.csr_array(parts, vectors.shape).sum(axis=1))  # `power` would sort them in place
        return np.asarray(np.einsum("ij,ij->i", vectors, vectors, dtype=self._precision))

    def pair_scores(self, first: Vectors, second: Vectors) -> Dense:
        """The score of each row of `first` with the same row of `second`."""
        return self.scores(self.gaps(self.squares(first - second), self.squares(first), self.squares(second)))

    def against(self, points: Vectors, squares: Dense | None = None) -> Callable[[Vectors], Dense]:
        """A function from queries to their (queries, points) gaps. `squares` are the points', if known."""
        products = _products(points.astype(self._precision, copy=False))
        second = self.squares(points) if squares is None else squares

        def gaps(queries: Vectors) -> Dense:
            queries = queries.astype(self._precision, copy=False)
            first = self.squares(queries)[:, None]
            differences = products(-2 * queries)
            differences += first
            differences += second
            return self.gaps(differences, first, second)

        return gaps


class _Cosine(Metric):
    """The score is the cosine, and 0 with a zero vector."""

    name = "cosine"
    best = 1.0
    faiss_measure = "METRIC_INNER_PRODUCT"
    _precision = np.float32

    def usable(self, vectors: Vectors) -> Mask:
        return self.squares(vectors) > 0

    def prepared(self, vectors: Dense) -> Dense:
        return super().prepared(unit(vectors))

    def gaps(self, differences: Dense, first: Dense, second: Dense) -> Dense:
        return differences / 2 - 1

    def distances(self, gaps: Dense) -> Dense:
        return 1 + gaps

    def scores(self, gaps: Dense) -> Dense:
        return 0 - gaps

    def scores_of_faiss(self, values: Dense) -> Dense:
        return values

    def to_flat(self, vectors: Dense) -> Dense:
        return unit(vectors)

    def from_flat(self, points: Dense, before: Dense) -> Dense:
        return np.asarray(unit(points) * np.linalg.norm(before, axis=1, keepdims=True))

    def pair_scores(self, first: Vectors, second: Vectors) -> Dense:
        lengths = np.sqrt(self.squares(first) * self.squares(second))
        return np.asarray((first * second).sum(axis=1) / np.maximum(lengths, 1e-12))

    def against(self, points: Vectors, squares: Dense | None = None) -> Callable[[Vectors], Dense]:
        products = _products(points.astype(self._precision, copy=False))
        point_scales = -1 / np.maximum(np.sqrt(self.squares(points) if squares is None else squares), 1e-12)

        def gaps(queries: Vectors) -> Dense:
            queries = queries.astype(self._precision, copy=False)
            scales = 1 / np.maximum(np.sqrt(self.squares(queries)), 1e-12)
            negated_cosines = products(queries * scales[:, None])
            negated_cosines *= point_scales
            return negated_cosines

        return gaps


class _Poincare(Metric):
    """Hyperbolic distance in the unit ball, where general concepts lie near the centre."""

    name = "poincare"
    faiss_measure = None
    _RIM = 1 - 1e-6

    def check(self, vectors: Vectors) -> None:
        if sparse.issparse(vectors) or not (self.squares(vectors) < 1).all():
            raise InputError("The metric poincare takes only dense vectors that are shorter than 1, and these are not.")

    def gaps(self, differences: Dense, first: Dense, second: Dense) -> Dense:
        return differences / (1 - first) / (1 - second)

    def distances(self, gaps: Dense) -> Dense:
        return 2 * np.arcsinh(super().distances(gaps))  # arcosh(1 + 2 gaps), without its rounding near 0

    def to_flat(self, vectors: Dense) -> Dense:
        """The logarithmic map at the centre."""
        return np.asarray(unit(vectors) * np.arctanh(np.sqrt(self.squares(vectors)))[:, None], np.float32)

    def from_flat(self, points: Dense, before: Dense) -> Dense:
        lengths = np.minimum(np.tanh(np.sqrt(self.squares(points))), self._RIM)
        return np.asarray(unit(points) * lengths[:, None], np.float32)

    def mean(self, weights: sparse.csr_array, vectors: Vectors) -> Vectors:
        """Einstein's midpoint: the mean on the hyperboloid, which minimises the summed cosh of the distances."""
        scales = 2 / (1 - self.squares(vectors))
        space, time = (weights * scales).tocsr() @ vectors, weights @ (scales - 1)
        length = np.sqrt(np.maximum(time**2 - self.squares(space), 1))
        return np.asarray(space / (time + length)[:, None], np.float32)


METRICS = {metric.name: metric for metric in (_Cosine(), Metric(), _Poincare())}


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        raise SettingError(f"metric must be one of {', '.join(METRICS)}, not {name!r}.")
    return METRICS[name]


def dense(vectors: Vectors) -> Dense:
    return np.asarray(vectors.toarray() if isinstance(vectors, sparse.csr_array) else vectors)


def _products(points: Vectors) -> Callable[[Vectors], Dense]:
    """A function from queries to their (queries, points) inner products."""
    if not isinstance(points, sparse.csr_array):
        return lambda queries: np.asarray(queries @ points.T)
    columns = cache(points.T.tocsr)

    def products(queries: Vectors) -> Dense:
        if queries.shape[0] == 1:  # quicker without the cost of turning the points into columns
            return np.asarray(points @ dense(queries)[0])[None]
        return dense(sparse.csr_array(queries) @ columns())

    return products
