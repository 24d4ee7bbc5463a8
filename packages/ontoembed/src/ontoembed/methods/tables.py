"""Embedding tables in torch, read through sparse rows and trained a few rows at a time."""

import numpy as np
import torch
from scipy import sparse

from ontoembed.ontology.columns import Indices

_BLOCK_VALUES = 1 << 20


def product(matrix: sparse.csr_array, table: torch.Tensor) -> torch.Tensor:
    """`matrix @ table`, several times faster than SciPy's."""
    indices, indptr, weights = (
        torch.from_numpy(array.astype(kind, copy=False)).to(table.device)
        for array, kind in ((matrix.indices, np.int64), (matrix.indptr, np.int64), (matrix.data, np.float32))
    )
    return torch.nn.functional.embedding_bag(
        indices, table, indptr, mode="sum", per_sample_weights=weights, include_last_offset=True
    )


def random_table(rows: int, dim: int, rng: np.random.Generator, device: torch.device) -> torch.Tensor:
    """Rows of about length 1, the same on every device."""
    generator = torch.Generator().manual_seed(int(rng.integers(2**63)))
    return torch.empty(rows, dim).normal_(std=dim**-0.5, generator=generator).to(device)


class RowAdagrad:
    """Adagrad with one accumulator per row, which touches only the rows of a batch."""

    def __init__(self, table: torch.Tensor, rate: float, damping: float = 1e-6) -> None:
        self.table = table
        self._rate = rate
        self._squares = torch.full((len(table),), float(damping), device=table.device)

    def step(self, rows: Indices, gradient: torch.Tensor) -> None:
        """`rows` are distinct. `gradient` is overwritten."""
        index = torch.from_numpy(rows.astype(np.int64, copy=False)).to(self.table.device)
        squares = self._squares[index] + torch.linalg.vector_norm(gradient, dim=1).square()
        self._squares[index] = squares
        self.table.index_add_(0, index, gradient.mul_((-self._rate * squares.rsqrt())[:, None]))

    def step_through(self, matrix: sparse.csr_array, gradient: torch.Tensor) -> None:
        """A step for the gradient of `product(matrix, table)`."""
        columns = matrix.tocsc()
        rows = np.flatnonzero(np.diff(columns.indptr))
        bounds = np.append(columns.indptr[rows], [columns.nnz])
        size = max(_BLOCK_VALUES // gradient.shape[1], 1)  # so that a block's gradient stays in the cache
        for start in range(0, len(rows), size):
            indptr = bounds[start : start + size + 1]
            some = slice(indptr[0], indptr[-1])
            parts = (columns.data[some], columns.indices[some], indptr - indptr[0])
            block = sparse.csr_array(parts, shape=(len(indptr) - 1, len(gradient)))
            self.step(rows[start : start + size], product(block, gradient))
