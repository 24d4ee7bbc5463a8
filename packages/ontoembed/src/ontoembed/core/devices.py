"""Chooses the torch device."""

import torch

from ontoembed.core.errors import ResourceError


def choose_device(name: str) -> torch.device:
    """`name` is auto, cpu or cuda."""
    if name == "cuda" and not torch.cuda.is_available():
        raise ResourceError("torch finds no CUDA device. Install a CUDA build of torch, or use --device cpu.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")
