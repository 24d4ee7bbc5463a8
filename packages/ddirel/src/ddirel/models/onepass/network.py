"""The default model's network: an encoder over marked text, and the head that scores pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.candidates import Floats
from ddirel.models.batching import pad
from ddirel.models.builtin import OnePassSettings
from ddirel.models.dropout import Dropout
from ddirel.models.encoder import Encoder
from ddirel.models.hardware import send
from ddirel.models.onepass.features import pair_feature_count
from ddirel.models.onepass.head import PairHead, Pairs
from ddirel.models.onepass.windows import Window
from ddirel.models.protocol import Context

_WORD_DROPOUT = 0.05
_KNOWLEDGE_DROPOUT = 0.3
_KNOWLEDGE_GAIN = 5.0
"""The vectors have length 1, which would drown beside the encoder's states."""
_PAIRS_AT_ONCE = 1024


class Batch(NamedTuple):
    tokens: Tensor  # (windows, tokens); -1 is padding
    marker_window: Tensor  # (markers)
    marker_position: Tensor  # (markers)
    marker_features: Tensor  # (markers, features)
    knowledge: Tensor  # (markers, the knowledge's dim)
    pairs: list[Pairs]  # in parts, which bound the memory


class Network(nn.Module):
    def __init__(self, encoder: Encoder, context: Context, settings: OnePassSettings) -> None:
        super().__init__()
        self.encoder = encoder
        self.repeats = nn.Embedding(4, encoder.words.embedding_dim)
        nn.init.zeros_(self.repeats.weight)
        # A marker starts as the word for its type. Types that pair with their own kind are alike to the syntax, so
        # they all start as the commonest: "drug" says more to the encoder than "group" does.
        schema = context.schema
        alike = [name for name in schema.entity_types if (name, name) in schema.type_pairs]
        names = [alike[0] if name in alike else name for name in schema.entity_types]
        words = encoder.tokenizer.encode([name.lower().replace("_", " ") for name in names])
        start = [encoder.words.weight[word.ids or [encoder.tokenizer.marker]].mean(0) for word in words]
        self.types = nn.Embedding.from_pretrained(torch.stack(start), freeze=False)  # type: ignore[no-untyped-call]
        self.knowledge = nn.Linear(context.knowledge.dim, encoder.width, bias=False) if context.knowledge.dim else None
        self.dropout = Dropout(settings.dropout)
        self.head = PairHead(encoder.width, pair_feature_count(schema), len(schema.outcomes), settings.dropout)

    def collate(self, windows: Sequence[Window], knowledge: Sequence[Floats]) -> Batch:
        """`knowledge` has the features of each document's mentions."""
        device, counts = self.types.weight.device, [len(window.markers) for window in windows]
        owners, positions = np.repeat(np.arange(len(windows)), counts), np.concatenate([w.markers for w in windows])
        pairs = np.concatenate([w.pairs + first for w, first in zip(windows, np.cumsum([0, *counts]), strict=False)])
        features = np.concatenate([window.pair_features for window in windows])
        parts = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(pairs), _PAIRS_AT_ONCE))
        return Batch(
            send(pad([window.tokens for window in windows], -1), device),
            send(owners, device),
            send(positions, device),
            send(np.concatenate([window.marker_features for window in windows]), device),
            send(np.concatenate([knowledge[window.document][window.mentions] for window in windows]), device),
            [Pairs.of(pairs[x], features[x], owners[pairs[x, 0]], positions[pairs[x]], device) for x in parts],
        )

    def embed(self, batch: Batch) -> Tensor:
        """The encoder's input."""
        tokens, tokenizer = batch.tokens.clamp(min=0), self.encoder.tokenizer
        if self.training:
            drawn = torch.rand(tokens.shape, device=tokens.device) < _WORD_DROPOUT
            tokens = tokens.masked_fill(send(tokenizer.is_content, tokens.device)[tokens] & drawn, tokenizer.marker)
        markers = self.types(batch.marker_features[:, 0]) + self.repeats(batch.marker_features[:, 1])
        inputs: Tensor = self.encoder.words(tokens)
        return inputs.index_put((batch.marker_window, batch.marker_position), markers)

    def forward(self, batch: Batch, inputs: Tensor) -> Tensor:
        """Logits (pairs, outcomes)."""
        mask = batch.tokens >= 0
        text = self.dropout(self.encoder(inputs, mask))
        mentions = text[batch.marker_window, batch.marker_position]
        if self.knowledge:
            known = batch.knowledge.to(text.dtype)
            if self.training:
                known = known * (torch.rand(len(known), 1, device=known.device) >= _KNOWLEDGE_DROPOUT)
            mentions = mentions + _KNOWLEDGE_GAIN * self.knowledge(known)
        return torch.cat([self.head(text, mask, mentions, pairs) for pairs in batch.pairs])
