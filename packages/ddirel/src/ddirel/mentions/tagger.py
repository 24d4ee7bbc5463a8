"""Finds mentions with a small encoder that is told which words the ontology knows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.candidates import Floats, Ints
from ddirel.document import Document, Mention
from ddirel.mentions.pieces import SHAPES, Passage, make_passages, spans_of, tags_of
from ddirel.models.batching import by_length, pad
from ddirel.models.encoder import Encoder, load_head, parameter_groups, save_network
from ddirel.models.hardware import make_ready
from ddirel.models.loop import optimise, schedule
from ddirel.models.protocol import Context, Task
from ddirel.scoring import measures, mention_counts

_LAYERS = 4
_EPOCHS = 4
_LONGEST = 128
_TRAINING_TOKENS = 768
_PREDICTION_TOKENS = 1024
_RATE_TIMES_WIDTH = 0.1
_IGNORED = -100

Piece = tuple[Passage, slice, slice]
"""A passage, the tokens that are read, and those that are tagged."""


class Tagger(nn.Module):
    def __init__(self, encoder: Encoder, context: Context) -> None:
        super().__init__()
        self.encoder, self.context = encoder, context
        self.shapes = nn.Embedding(SHAPES, encoder.words.embedding_dim)
        # One more input, always set for a known name, keeps the layer valid without any knowledge.
        self.knowledge = nn.Linear(context.knowledge.dim + 1, encoder.words.embedding_dim, bias=False)
        nn.init.zeros_(self.shapes.weight)
        nn.init.zeros_(self.knowledge.weight)
        self.output = nn.Linear(encoder.width, 2 * len(context.schema.entity_types) + 1)

    @classmethod
    def fit(cls, task: Task, encoder: str, start: Self | None = None) -> Self:
        """Learn the mentions of the task's documents, with the lower layers of `encoder`."""
        torch.manual_seed(task.seed)
        tagger = cls(start.encoder.float() if start else Encoder(encoder, _LAYERS), task.context)
        if start:
            tagger.load_state_dict(start.state_dict())
        documents, held_out = ([c.document for c in part] for part in (task.training, task.held_out))
        pieces, table = tagger._pieces(documents)
        types = task.context.schema.entity_types
        tags = {
            passage: tags_of(passage, documents[passage.document].mentions or (), types) for passage, _, _ in pieces
        }
        lengths = [read.stop - read.start + 2 for _, read, _ in pieces]
        epochs, budget = schedule(sum(lengths), _EPOCHS, _TRAINING_TOKENS)

        def backward(batch: list[int], _progress: float) -> float:
            chosen = [pieces[index] for index in batch]
            targets = tagger._framed([tags[passage][read] for passage, read, _ in chosen], _IGNORED)
            value = nn.functional.cross_entropy(tagger(chosen, table).flatten(0, 1), targets.flatten())
            torch.autograd.backward(value)
            return value.item()

        optimise(
            "Mentions",
            tagger,
            parameter_groups(tagger, tagger.encoder, _RATE_TIMES_WIDTH / tagger.encoder.width),
            task,
            epochs,
            lambda rng: by_length(lengths, budget, rng),
            backward,
            lambda: measures(map(mention_counts, held_out, tagger.tag(held_out)))["f1"],
        )
        return tagger

    def _pieces(self, documents: Sequence[Document]) -> tuple[list[Piece], Floats]:
        passages, table = make_passages(documents, self.encoder.tokenizer, self.context.knowledge)
        size = min(_LONGEST, self.encoder.longest)
        pieces = [(passage, *piece) for passage in passages for piece in passage.pieces(size)]
        return pieces, np.column_stack([table, np.arange(len(table)) > 0])

    def _framed(self, rows: Sequence[Ints], fill: int) -> Tensor:
        """Values for each token, lined up with the encoder's input."""
        before, after = ([fill] * len(x) for x in (self.encoder.tokenizer.prefix, self.encoder.tokenizer.suffix))
        return torch.from_numpy(pad([np.r_[before, row, after] for row in rows], fill)).to(self.output.weight.device)

    def forward(self, pieces: Sequence[Piece], table: Floats) -> Tensor:
        """Logits (pieces, tokens, tags)."""
        weight = self.output.weight
        wrapped = [self.encoder.tokenizer.wrap(passage.tokens[read]) for passage, read, _ in pieces]
        tokens = torch.from_numpy(pad(wrapped, -1)).to(weight.device)
        shapes = self._framed([passage.shapes[read] for passage, read, _ in pieces], 0)
        names, matches = torch.unique(self._framed([p.matches[read] for p, read, _ in pieces], 0), return_inverse=True)
        known = self.knowledge(torch.from_numpy(table[names.cpu().numpy()]).to(weight))[matches]
        inputs = self.encoder.words(tokens.clamp(min=0)) + self.shapes(shapes) + known
        logits: Tensor = self.output(self.encoder(inputs, tokens >= 0))
        return logits.float()

    @torch.inference_mode()
    def tag(self, documents: Sequence[Document]) -> list[Document]:
        """The documents, which have sentences, with the mentions that are found and no others."""
        pieces, table = self._pieces(documents)
        types, skip = self.context.schema.entity_types, len(self.encoder.tokenizer.prefix)
        scores = {p: np.zeros((len(p.tokens), self.output.out_features), np.float32) for p, _, _ in pieces}
        for batch in by_length([read.stop - read.start + 2 for _, read, _ in pieces], _PREDICTION_TOKENS):
            chosen = [pieces[index] for index in batch]
            for (passage, read, own), row in zip(chosen, self(chosen, table).softmax(-1).cpu().numpy(), strict=True):
                scores[passage][own] = row[skip + own.start - read.start : skip + own.stop - read.start]
        found: list[list[Mention]] = [[] for _ in documents]
        for passage, probabilities in scores.items():
            mentions, text = found[passage.document], documents[passage.document].text
            for start, end, type in spans_of(passage, probabilities, text):
                mentions.append(Mention(f"T{len(mentions) + 1}", ((start, end),), types[type], text[start:end]))
        return [replace(d, mentions=tuple(own), relations=None) for d, own in zip(documents, found, strict=True)]

    def save(self, folder: Path) -> None:
        save_network(self, self.encoder, folder)

    @classmethod
    def load(cls, folder: Path, context: Context) -> Self:
        tagger = cls(Encoder(str(folder / "encoder")), context)
        load_head(tagger, folder)
        make_ready(tagger, tagger.encoder, context.device, context.precision)
        return tagger
