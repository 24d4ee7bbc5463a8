"""The default model's network: an encoder over marked text, and the head that scores pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.models.builtin import OnePassSettings
from ddirel.models.onepass.features import SUBJECT_ROLES, pair_feature_count
from ddirel.models.onepass.head import PairBatch, PairHead
from ddirel.models.onepass.windows import Window
from ddirel.nn.batching import pad
from ddirel.nn.context import Context
from ddirel.nn.dropout import Dropout
from ddirel.nn.encoder import Encoder
from ddirel.nn.hardware import send
from ontoembed.core.arrays import Floats

_WORD_DROPOUT = 0.05
_KNOWLEDGE_DROPOUT = 0.3
# The vectors and flags have length 1, which would drown beside the encoder's states.
_KNOWLEDGE_GAIN, _FLAG_GAIN = 5.0, 10.0
_PAIRS_AT_ONCE = 1024


class WindowBatch(NamedTuple):
    tokens: Tensor  # (windows, tokens); -1 is padding
    marker_window: Tensor  # (markers)
    marker_position: Tensor  # (markers)
    marker_features: Tensor  # (markers, features)
    knowledge: Tensor  # (markers, the knowledge's dim)
    flags: Tensor  # (markers, the knowledge's flags)
    pairs: list[PairBatch]  # in parts, which bound the memory


class Network(nn.Module):
    centre: Tensor
    spread: Tensor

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
        # The flags also have a way of their own, without dropout: into the encoder, and past it.
        self._flag_columns = context.knowledge.flag_columns
        self.flags_before = nn.Parameter(torch.zeros(len(self._flag_columns), encoder.words.embedding_dim))
        self.flags_after = nn.Parameter(torch.zeros(len(self._flag_columns), encoder.width))
        self.register_buffer("centre", torch.zeros(encoder.width))
        self.register_buffer("spread", torch.ones(()))
        self.dropout = Dropout(settings.dropout)
        self.head = PairHead(encoder.width, pair_feature_count(schema), schema.width, settings.dropout)
        self.subject_roles = nn.Embedding(SUBJECT_ROLES, encoder.words.embedding_dim) if schema.implied else None
        if self.subject_roles:
            nn.init.normal_(self.subject_roles.weight, std=0.02)

    def collate(self, windows: Sequence[Window], knowledge: Sequence[Floats]) -> WindowBatch:
        """`knowledge` has the features of each document's mentions."""
        device, counts = self.types.weight.device, [len(window.markers) for window in windows]
        owners, positions = np.repeat(np.arange(len(windows)), counts), np.concatenate([w.markers for w in windows])
        pairs = np.concatenate([w.pairs + first for w, first in zip(windows, np.cumsum([0, *counts]), strict=False)])
        features = np.concatenate([window.pair_features for window in windows])
        known = np.concatenate([knowledge[window.document][window.mentions] for window in windows])
        parts = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(pairs), _PAIRS_AT_ONCE))
        return WindowBatch(
            send(pad([window.tokens for window in windows], -1), device),
            send(owners, device),
            send(positions, device),
            send(np.concatenate([window.marker_features for window in windows]), device),
            send(known, device).to(self.centre.dtype),
            send(known[:, self._flag_columns], device).to(self.centre.dtype),
            [PairBatch.of(pairs[x], features[x], owners[pairs[x, 0]], positions[pairs[x]], device) for x in parts],
        )

    @torch.no_grad()
    def standardise(self, sample: WindowBatch) -> None:
        """From now on, shift and scale the encoder's states so that those of the sample have mean 0 and variance 1.

        Much of a state can be common to all tokens. Dropout would turn that part into noise that drowns the rest.
        """
        mask = sample.tokens >= 0
        states = self.eval().encoder(self.embed(sample), mask)[mask]
        self.centre.copy_(states.mean(dim=0))
        self.spread.copy_((states - self.centre).std())

    def embed(self, batch: WindowBatch) -> Tensor:
        """The encoder's input."""
        tokens, tokenizer = batch.tokens.clamp(min=0), self.encoder.tokenizer
        if self.training:
            drawn = torch.rand(tokens.shape, device=tokens.device) < _WORD_DROPOUT
            tokens = tokens.masked_fill(send(tokenizer.is_content, tokens.device)[tokens] & drawn, tokenizer.marker)
        markers = self.types(batch.marker_features[:, 0]) + self.repeats(batch.marker_features[:, 1])
        if self.subject_roles:
            markers = markers + self.subject_roles(batch.marker_features[:, 2])
        inputs: Tensor = self.encoder.words(tokens)
        return inputs.index_put((batch.marker_window, batch.marker_position), markers + batch.flags @ self.flags_before)

    def forward(self, batch: WindowBatch, inputs: Tensor) -> Tensor:
        """Logits (pairs, the schema's width)."""
        mask = batch.tokens >= 0
        text = self.dropout((self.encoder(inputs, mask) - self.centre) / self.spread)
        mentions = text[batch.marker_window, batch.marker_position] + _FLAG_GAIN * batch.flags @ self.flags_after
        if self.knowledge:
            known = batch.knowledge
            if self.training:
                known = known * (torch.rand(len(known), 1, device=known.device) >= _KNOWLEDGE_DROPOUT)
            mentions = mentions + _KNOWLEDGE_GAIN * self.knowledge(known)
        return torch.cat([self.head(text, mask, mentions, pairs) for pairs in batch.pairs])
