"""Chooses the device and number format that are quickest on this machine, and puts things there."""

import warnings

import torch
from torch import Tensor, nn

from ontoembed import ResourceError
from ontoembed.core.devices import choose_device
from ontoembed.io.tensors import Array


def placement(device: str, precision: str) -> tuple[torch.device, torch.dtype]:
    """Where and how to compute. auto takes bf16 only where it is native, as emulated it is slower than fp32."""
    chosen = choose_device("cpu" if (device, precision) == ("auto", "int8") else device)
    if precision == "auto":
        if chosen.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu._is_avx512_bf16_supported()
        precision = "bf16" if native else "fp32"
    return chosen, torch.bfloat16 if precision == "bf16" else torch.float32


def send(array: Array, device: torch.device) -> Tensor:
    """The array on the device, without waiting for a GPU: when processes share one, each wait costs a whole turn."""
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def make_ready(network: nn.Module, encoder: nn.Module, device: str, precision: str) -> None:
    """Place a trained network for prediction. With int8, the linear layers of its encoder are quantised."""
    place, dtype = placement(device, precision)
    network.to(place, dtype).eval()
    if precision == "int8":
        try:
            from torch.ao import quantization

            if place.type != "cpu":
                raise RuntimeError("it runs on a CPU only")
            with warnings.catch_warnings(action="ignore"):  # torch means to move this to another package
                layers = {nn.Linear: quantization.per_channel_dynamic_qconfig}
                quantization.quantize_dynamic(encoder, layers, inplace=True)  # type: ignore[no-untyped-call]
        except (ImportError, RuntimeError) as error:
            raise ResourceError(f"int8 is not available here ({error}). Use --precision auto.") from error
