"""Scores all pairs of a batch from one encoding of its text."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ddirel.models.dropout import Dropout
from ddirel.models.onepass.features import VALUES

_WIDTH = 192
_READINGS = 2
_HEADS = 8
_OFFSETS = torch.tensor([-16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 17])
"""Where the buckets of a token's distance from a mention start."""
_GAIN = 20.0
"""The biases are stored divided by this, as they must move by several units within a few hundred steps."""
_MASKED = -1e4


class Layout(NamedTuple):
    """Where each pair is: its window (in ascending order) and the positions of its two markers."""

    window: Tensor
    left: Tensor
    right: Tensor


class Reading(nn.Module):
    """One look at the text by each pair: attention that knows where the pair's two mentions are."""

    def __init__(self, hidden: int, dropout: float) -> None:
        super().__init__()
        self.memory = nn.Linear(hidden, 2 * _WIDTH)
        self.query = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH))
        self.output = nn.Linear(_WIDTH, _WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )
        self.dropout = Dropout(dropout)
        bucket = torch.arange(len(_OFFSETS) + 1.0) - len(_OFFSETS) // 2
        after, near = 1.5 * bucket.sign(), -0.6 * bucket.abs()
        # At the start three heads look between the mentions, one before, one after, and one around each.
        bias = torch.zeros(2, _HEADS, len(bucket))
        bias[0, :3], bias[1, :3], bias[0, 3], bias[1, 4], bias[0, 5], bias[1, 6] = (
            after,
            -after,
            -after,
            after,
            near,
            near,
        )
        self.bias = nn.Parameter(bias / _GAIN)

    def forward(self, state: Tensor, text: Tensor, padding: Tensor, layout: Layout) -> Tensor:
        windows, length, _ = text.shape
        keys, values = self.memory(text).view(windows, length, 2, _HEADS, -1).permute(2, 0, 3, 1, 4)
        query = self.query(state).view(len(state), _HEADS, -1)

        # The two matrix products run on a grid of (windows, slots); all else on the pairs alone.
        slot = torch.arange(len(state), device=text.device) - torch.searchsorted(layout.window, layout.window)
        slots = int(slot.max()) + 1
        place = layout.window * slots + slot

        def on_grid(x: Tensor) -> Tensor:
            grid = x.new_zeros(windows * slots, *x.shape[1:]).index_copy(0, place, x)
            return grid.view(windows, slots, *x.shape[1:]).transpose(1, 2)

        def off_grid(x: Tensor) -> Tensor:
            return x.transpose(1, 2)[layout.window, slot]

        buckets = torch.bucketize(torch.arange(1 - length, length), _OFFSETS, right=True).to(text.device)
        # Row r holds the biases (heads, tokens) for a mention at position length - 1 - r.
        left, right = (self.bias[:, :, buckets] * _GAIN).unfold(2, length, 1).transpose(1, 2).contiguous()
        bias = left.index_select(0, length - 1 - layout.left) + right.index_select(0, length - 1 - layout.right)
        scores = off_grid(on_grid(query * query.shape[-1] ** -0.5) @ keys.transpose(2, 3))
        weights = (scores + bias + padding[layout.window, None]).softmax(-1)
        state = state + self.dropout(self.output(off_grid(on_grid(weights) @ values).flatten(1)))
        return state + self.dropout(self.think(state))  # type: ignore[no-any-return]


class PairHead(nn.Module):
    """A pair starts from its two markers, its features and the text between them, and then reads the window."""

    def __init__(self, hidden: int, features: int, outcomes: int, dropout: float) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(hidden, 2 * _WIDTH), nn.Linear(hidden, 2 * _WIDTH)
        self.features = nn.EmbeddingBag(features * VALUES, _WIDTH, mode="sum")
        nn.init.normal_(self.features.weight, std=0.02)
        self.between, self.pooled = nn.Linear(hidden, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.readings = nn.ModuleList(Reading(hidden, dropout) for _ in range(_READINGS))
        self.output = nn.Sequential(nn.LayerNorm(_WIDTH), Dropout(dropout), nn.Linear(_WIDTH, outcomes))

    def forward(
        self, text: Tensor, mask: Tensor, mentions: Tensor, pairs: Tensor, features: Tensor, layout: Layout
    ) -> Tensor:
        """Logits (pairs, outcomes). `text` is (windows, tokens, hidden), and `pairs` indexes `mentions`."""
        a, gate_a = self.first(mentions).index_select(0, pairs[:, 0]).chunk(2, -1)
        b, gate_b = self.second(mentions).index_select(0, pairs[:, 1]).chunk(2, -1)
        described = self.features(features + VALUES * torch.arange(features.shape[1], device=text.device))
        offset = layout.window * text.shape[1]
        between = range_max(self.between(text).flatten(0, 1), offset + layout.left, offset + layout.right)
        state = a + b + gate_a * gate_b + 3 * described + self.pooled(between)
        padding = (~mask).to(text.dtype) * _MASKED
        for reading in self.readings:
            state = reading(state, text, padding, layout)
        logits: Tensor = self.output(state)
        return logits.float()


def range_max(rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """The maximum over each inclusive range of rows, from two overlapping runs whose length is a power of two."""
    level = torch.frexp((last - first + 1).float()).exponent.long() - 1
    runs = [rows]
    for step in range(int(level.max())):
        runs.append(torch.maximum(runs[-1], runs[-1].roll(-(2**step), 0)))
    table, base = torch.cat(runs), level * len(rows)
    return torch.maximum(table.index_select(0, base + first), table.index_select(0, base + last + 1 - 2**level))
