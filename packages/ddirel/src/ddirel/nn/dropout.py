"""Dropout that is cheap on a CPU."""

from functools import lru_cache

import torch
from torch import Tensor, nn

_SMALLEST_POOL = 21  # as a power of two


class Dropout(nn.Module):
    """Cuts its masks from a ready pool, at a random place: a CPU draws random numbers slowly, on one thread."""

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.p or x.is_cuda:
            return nn.functional.dropout(x, self.p, self.training)
        pool = _pool(self.p, x.dtype, 1 << max(_SMALLEST_POOL, x.numel().bit_length() + 1))
        start = int(torch.randint(len(pool) - x.numel(), ()))
        return x * pool[start : start + x.numel()].view(x.shape)


@lru_cache(maxsize=8)
def _pool(p: float, dtype: torch.dtype, size: int) -> Tensor:
    return ((torch.rand(size, generator=torch.Generator().manual_seed(0)) >= p) / (1 - p)).to(dtype)
