"""Embeddings of spelling and of the ontology's names, then residual dilated convolutions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ddirel.mentions.cnn.features import MARGIN, NAME_PLACES
from ddirel.nn.dropout import Dropout

_WIDTH = 64
_DILATIONS = (1, 2, 4, 1)
assert sum(_DILATIONS) <= MARGIN
_DROPOUT = 0.15
_UNKNOWN = 0


class WordRows(NamedTuple):
    """Rows of words that are tagged together."""

    words: Tensor  # (rows, words) rows of `spellings`
    spellings: Tensor  # (distinct words, features) hashes
    concepts: Tensor  # (rows, words) rows of `vectors`
    vectors: Tensor  # (distinct concepts, knowledge width)
    name_places: Tensor  # (rows, words)


class WordNetwork(nn.Module):
    features: Tensor
    """The hashes that have an embedding, in ascending order."""

    def __init__(self, features: Tensor, knowledge_width: int, tags: int) -> None:
        super().__init__()
        self.register_buffer("features", features)
        self.spelling = nn.EmbeddingBag(len(features) + 1, _WIDTH, mode="sum", padding_idx=_UNKNOWN)
        self.name_place = nn.Embedding(NAME_PLACES, _WIDTH)
        for embedding in (self.spelling, self.name_place):
            nn.init.normal_(embedding.weight, std=0.05)
        self.knowledge = nn.Linear(knowledge_width, _WIDTH, bias=False)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in _DILATIONS)
        self.convolutions = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in _DILATIONS)
        self.dropout = Dropout(_DROPOUT)
        self.output = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, tags))

    def forward(self, rows: WordRows) -> Tensor:
        """Logits (rows, words, tags). Those within `MARGIN` of a row's ends lack their context."""
        places = torch.searchsorted(self.features, rows.spellings).clamp(max=len(self.features) - 1)
        embedding_rows = torch.where(self.features[places] == rows.spellings, places + 1, _UNKNOWN)
        states = nn.functional.embedding(rows.words, self.spelling(embedding_rows))
        states = states + nn.functional.embedding(rows.concepts, self.knowledge(rows.vectors.to(states.dtype)))
        states = self.dropout(states + self.name_place(rows.name_places))
        for dilation, norm, convolution in zip(_DILATIONS, self.norms, self.convolutions, strict=True):
            normed = norm(states)
            neighbours = torch.cat([normed.roll(dilation, 1), normed, normed.roll(-dilation, 1)], dim=-1)
            states = states + self.dropout(convolution(neighbours).relu())
        logits: Tensor = self.output(states)
        return logits
