"""LSTMs over sequences of unequal length, arranged so that the CPU's fused kernel can run them."""

import itertools
import warnings
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from ontoembed.core.arrays import Ints

# Each new shape makes the CPU's library compile a kernel, so groups and lengths come in steps.
_GROUP_STEP, _LENGTH_STEP, _SHORT = 8, 4, 8
_TOKENS_PER_CALL = 120
"""One more call costs about as much as so many tokens of padding."""
# CUDA cannot pack bf16 weights, and torch says so at every call.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


class Recurrent(nn.Module):
    """Sums up each sequence by its `last` output, its last `cell` state, or the `max` of its outputs.

    Packed sequences would leave the fused kernel. Instead the bias is the weight of one more input, which is 1 on
    tokens and 0 on padding: zeros then leave a zero state as it is, so padding in front changes nothing.
    """

    def __init__(
        self, inputs: int, units: int, both_ways: bool = True, summary: Literal["last", "cell", "max"] = "last"
    ) -> None:
        super().__init__()
        self.summary, self.width = summary, units * (1 + both_ways)
        self.directions = nn.ModuleList(_lstm(inputs, units) for _ in range(1 + both_ways))

    def forward(self, tokens: Tensor, lengths: Ints) -> Tensor:
        """(sequences, width), from the (tokens, inputs) of all sequences in a row. An empty one gives zeros."""
        table = nn.functional.pad(nn.functional.pad(tokens, (0, 1), value=1), (0, 0, 0, 1))
        order = np.argsort(-lengths, kind="stable")
        starts, sizes = (np.cumsum(lengths) - lengths)[order], lengths[order]
        grids = []
        for first, stop in itertools.pairwise([0, *_cuts(sizes), len(sizes)]):
            start, size = starts[first:stop], sizes[first:stop]
            remaining = np.arange(_width(size[0]))[::-1, None]
            ways = (start + size - 1 - remaining, start + remaining)[: len(self.directions)]
            grids += [np.where(remaining < size, way, len(tokens)) for way in ways]
        # One gather for all groups, since its gradient is as large as the whole table.
        index = torch.as_tensor(np.concatenate([grid.ravel() for grid in grids]), device=tokens.device)
        parts = torch.split(nn.functional.embedding(index, table, len(tokens)), [grid.size for grid in grids])
        summaries = [
            self._summarise(lstm, part.view(*grid.shape, -1))
            for lstm, part, grid in zip(itertools.cycle(self.directions), parts, grids)
        ]
        count = len(self.directions)
        joined = torch.cat([torch.cat(summaries[way::count]) for way in range(count)], dim=1)
        return joined.index_select(0, torch.as_tensor(np.argsort(order), device=tokens.device))

    def _summarise(self, lstm: nn.Module, steps: Tensor) -> Tensor:
        outputs, (last, cell) = lstm(steps)
        if self.summary == "max":
            present = steps[:, :, -1:].detach()
            last = (outputs + 2 * (present - 1)).max(dim=0, keepdim=True).values * present[-1:]
        summary: Tensor = (cell if self.summary == "cell" else last)[0]
        return summary


def _lstm(inputs: int, units: int) -> nn.LSTM:
    """Started as in Keras: Glorot weights for the input, orthogonal ones for the state, and the forget gate open."""
    lstm = nn.LSTM(inputs + 1, units, bias=False)
    of_input, of_state = lstm.parameters()
    nn.init.orthogonal_(of_state)
    with torch.no_grad():
        nn.init.xavier_uniform_(of_input)[:, -1] = torch.arange(4 * units) // units == 1
    return lstm


def _width(length: int) -> int:
    return max(length, 1) if length <= _SHORT else -(-length // _LENGTH_STEP) * _LENGTH_STEP


def _cuts(sizes: Ints) -> list[int]:
    """Where to part sequences, longest first, into groups that are padded each on its own."""
    places = np.arange(_GROUP_STEP, len(sizes), _GROUP_STEP)
    saved = (sizes[0] - sizes[places]) * (len(sizes) - places)
    if not len(places) or saved.max() <= _TOKENS_PER_CALL:
        return []
    best = int(places[saved.argmax()])
    return [*_cuts(sizes[:best]), best, *(best + cut for cut in _cuts(sizes[best:]))]
