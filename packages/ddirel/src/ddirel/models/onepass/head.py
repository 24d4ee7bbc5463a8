"""Scores all pairs of a batch from one encoding of its text."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.models.onepass.features import VALUES
from ddirel.nn.dropout import Dropout
from ddirel.nn.hardware import send
from ontoembed.core.arrays import Ints

_WIDTH = 192
_ATTENTION_LAYERS = 2
_HEADS = 8
_OFFSETS = (-16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 17)
"""Where the buckets of a token's distance from a mention start."""
_GAIN = 20.0
"""The biases are stored divided by this, as they must move by several units within a few hundred steps."""
_MASKED = -1e4


class PairBatch(NamedTuple):
    """Pairs that are scored together. All that sets a shape is a plain number, so that nothing waits for a GPU."""

    windows: slice  # those of the batch that the pairs lie in
    slots: int  # the most pairs in one window
    longest: int  # the most tokens from one marker to the other, both included
    markers: Tensor  # (pairs, 2)
    features: Tensor  # (pairs, features)
    window: Tensor  # (pairs) counted from the first of `windows`
    slot: Tensor  # (pairs) the number of a pair within its window
    left: Tensor  # (pairs) the position of the earlier marker
    right: Tensor

    @classmethod
    def of(cls, markers: Ints, features: Ints, window: Ints, positions: Ints, device: torch.device) -> Self:
        """`window` has each pair's window, in ascending order, and `positions` those of its two markers."""
        slot = np.arange(len(window)) - np.searchsorted(window, window)
        left, right = positions.min(axis=1), positions.max(axis=1)
        tensors = (send(array, device) for array in (markers, features, window - window[0], slot, left, right))
        return cls(slice(window[0], window[-1] + 1), int(slot.max()) + 1, int((right - left).max()) + 1, *tensors)


class CrossAttention(nn.Module):
    """Each pair attends to its window, with a bias by each token's distance from the pair's two mentions.

    `think` is the feed-forward block. Saved models fix the names of the attributes.
    """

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
        from_left, from_right = bias
        from_left[:3], from_right[:3] = after, -after
        from_left[3] = -after
        from_right[4] = after
        from_left[5] = from_right[6] = near
        self.bias = nn.Parameter(bias / _GAIN)

    def forward(self, state: Tensor, text: Tensor, padding: Tensor, buckets: Tensor, pairs: PairBatch) -> Tensor:
        windows, length, _ = text.shape
        keys, values = self.memory(text).view(windows, length, 2, _HEADS, -1).permute(2, 0, 3, 1, 4)
        query = self.query(state).view(len(state), _HEADS, -1)

        # The two matrix products run on a grid of (windows, slots); all else on the pairs alone.
        slots = pairs.slots
        place = pairs.window * slots + pairs.slot

        def on_grid(x: Tensor) -> Tensor:
            grid = x.new_zeros(windows * slots, *x.shape[1:]).index_copy(0, place, x)
            return grid.view(windows, slots, *x.shape[1:]).transpose(1, 2)

        def off_grid(x: Tensor) -> Tensor:
            return x.transpose(1, 2)[pairs.window, pairs.slot]

        # Row r holds the biases (heads, tokens) for a mention at position length - 1 - r.
        left, right = (self.bias[:, :, buckets] * _GAIN).unfold(2, length, 1).transpose(1, 2).contiguous()
        bias = left.index_select(0, length - 1 - pairs.left) + right.index_select(0, length - 1 - pairs.right)
        scores = off_grid(on_grid(query * query.shape[-1] ** -0.5) @ keys.transpose(2, 3))
        weights = (scores + bias + padding[pairs.window, None]).softmax(-1)
        state = state + self.dropout(self.output(off_grid(on_grid(weights) @ values).flatten(1)))
        return state + self.dropout(self.think(state))  # type: ignore[no-any-return]


class PairHead(nn.Module):
    """A pair starts from its two markers, its features and the text between them, and then reads the window."""

    def __init__(self, hidden: int, features: int, columns: int, dropout: float) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(hidden, 2 * _WIDTH), nn.Linear(hidden, 2 * _WIDTH)
        self.features = nn.EmbeddingBag(features * VALUES, _WIDTH, mode="sum")
        nn.init.normal_(self.features.weight, std=0.02)
        self.between, self.pooled = nn.Linear(hidden, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.readings = nn.ModuleList(CrossAttention(hidden, dropout) for _ in range(_ATTENTION_LAYERS))
        self.output = nn.Sequential(nn.LayerNorm(_WIDTH), Dropout(dropout), nn.Linear(_WIDTH, columns))

    def forward(self, text: Tensor, mask: Tensor, mentions: Tensor, pairs: PairBatch) -> Tensor:
        """Logits (pairs, columns). `text` is (windows, tokens, hidden), and `mentions` has a row for each marker."""
        text, mask, features, length = text[pairs.windows], mask[pairs.windows], pairs.features, text.shape[1]
        a, gate_a = self.first(mentions).index_select(0, pairs.markers[:, 0]).chunk(2, -1)
        b, gate_b = self.second(mentions).index_select(0, pairs.markers[:, 1]).chunk(2, -1)
        described = self.features(features + VALUES * torch.arange(features.shape[1], device=text.device))
        offset = pairs.window * length
        between = range_max(self.between(text).flatten(0, 1), offset + pairs.left, offset + pairs.right, pairs.longest)
        state = a + b + gate_a * gate_b + 3 * described + self.pooled(between)
        padding = (~mask).to(text.dtype) * _MASKED
        buckets = send(np.searchsorted(_OFFSETS, np.arange(1 - length, length), side="right"), text.device)
        for attention in self.readings:
            state = attention(state, text, padding, buckets, pairs)
        logits: Tensor = self.output(state)
        return logits.float()


def range_max(rows: Tensor, first: Tensor, last: Tensor, longest: int) -> Tensor:
    """The maximum over each inclusive range of rows, by a sparse table.

    Level k holds the maxima of all runs of 2**k rows, and two overlapping runs of one level cover any range.
    """
    level = torch.frexp((last - first + 1).float()).exponent.long() - 1
    runs = [rows]
    for step in range(longest.bit_length() - 1):
        runs.append(torch.maximum(runs[-1], runs[-1].roll(-(2**step), 0)))
    table, base = torch.cat(runs), level * len(rows)
    return torch.maximum(table.index_select(0, base + first), table.index_select(0, base + last + 1 - 2**level))
