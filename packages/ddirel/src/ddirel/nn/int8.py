"""Dynamic quantisation: linear layers that multiply in 8-bit integers, for CPUs without bf16."""

import torch
from torch import Tensor, nn

from ddirel.nn.private import integer_product

_LARGEST_ACTIVATION = 127
_LARGEST_WEIGHT = 63
"""Seven bits, since AVX2 adds pairs of products in 16 bits, where those of larger weights overflow."""


class Int8Linear(nn.Module):
    """Each output channel has its scale, and so has each token: one outlier then blurs no other token."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._integers, self._scales = _quantise(linear.weight.detach(), _LARGEST_WEIGHT)
        self._bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        integers, scales = _quantise(inputs.reshape(-1, inputs.shape[-1]), _LARGEST_ACTIVATION)
        products = integer_product(integers, self._integers.T).float().mul_(scales)
        return torch.addcmul(self._bias, products, self._scales.T, out=products).view(*inputs.shape[:-1], -1)


def _quantise(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """The rows as int8, and the factor (rows, 1) that gives each its size back."""
    scales = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True)).clamp_(min=1e-12) / largest
    return (rows * scales.reciprocal()).round_().to(torch.int8), scales


def quantise_linear_layers(network: nn.Module) -> None:
    """For prediction only: the network can then be neither trained nor saved."""
    for path, module in list(network.named_modules()):
        if isinstance(module, nn.Linear):
            network.set_submodule(path, Int8Linear(module))
