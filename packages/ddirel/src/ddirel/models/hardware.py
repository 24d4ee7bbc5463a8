"""Chooses the number format that is quickest on this machine."""

import torch

from ontoembed.support.devices import choose_device


def placement(device: str, precision: str) -> tuple[torch.device, torch.dtype]:
    """Where and how to compute. `precision` is auto, fp32 or bf16; emulated bf16 is slower than fp32."""
    chosen = choose_device(device)
    if precision == "auto":
        if chosen.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu._is_avx512_bf16_supported()
        precision = "bf16" if native else "fp32"
    return chosen, torch.bfloat16 if precision == "bf16" else torch.float32
