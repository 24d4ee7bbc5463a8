"""Every call into torch that is not part of its documented interface. A new release of torch may move these."""

from collections.abc import Sequence

import torch
from torch import Tensor


def cpu_has_bf16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()


def copy_all(targets: Sequence[Tensor], sources: Sequence[Tensor]) -> None:
    """Whole lists at once: on a GPU, a call for each tensor would cost more than the copying."""
    torch._foreach_copy_(list(targets), list(sources))


def move_all_toward(tensors: Sequence[Tensor], goals: Sequence[Tensor], share: float) -> None:
    torch._foreach_lerp_(list(tensors), list(goals), share)


def integer_product(left: Tensor, right: Tensor) -> Tensor:
    """The int32 product of two int8 matrices, by the kernel that torchao uses."""
    return torch._int_mm(left, right)
