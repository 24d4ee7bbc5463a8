"""Chooses the device and number format that are quickest on this machine, and puts things there."""

import os

import torch
from torch import Tensor, nn

from ddirel.nn.int8 import quantise_linear_layers
from ddirel.nn.private import cpu_has_bf16
from ontoembed import ResourceError
from ontoembed.core.devices import choose_device
from ontoembed.io.tensors import Array

_CACHED_KERNELS = 128


def limit_kernel_caches() -> None:
    """Call this before torch first computes. A limit that the user has set stays.

    On a CPU, oneDNN compiles a kernel for each new shape of a matrix and keeps 1,024 of them. Batches of text have ever
    new shapes, so that fills and fragments over a gigabyte, while compiling one takes only a tenth of a millisecond.
    """
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, str(_CACHED_KERNELS))


def placement(device: str, precision: str) -> tuple[torch.device, torch.dtype]:
    """Where and how to compute. auto takes bf16 only where it is native, as emulated it is slower than fp32."""
    limit_kernel_caches()
    if precision == "int8" and device == "cuda":
        raise ResourceError("int8 runs on a CPU only. Use --precision auto, or --device cpu.")
    chosen = choose_device("cpu" if precision == "int8" else device)
    if precision == "auto":
        native = torch.cuda.is_bf16_supported(including_emulation=False) if chosen.type == "cuda" else cpu_has_bf16()
        precision = "bf16" if native else "fp32"
    return chosen, torch.bfloat16 if precision == "bf16" else torch.float32


def send(array: Array, device: torch.device) -> Tensor:
    """The array on the device, without waiting for a GPU: when processes share one, each wait costs a whole turn."""
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def make_ready(network: nn.Module, encoder: nn.Module, device: str, precision: str) -> None:
    """Place a trained network for prediction. With int8, the linear layers of its encoder are quantised."""
    network.to(*placement(device, precision)).eval()
    if precision == "int8":
        quantise_linear_layers(encoder)
