"""Finds mentions with a small encoder that is told which words the ontology knows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.data.document import Document, Mention
from ddirel.mentions.document_rules import settled
from ddirel.mentions.transformer.decoys import Decoys
from ddirel.mentions.transformer.pieces import SHAPES, Found, Passage, make_passages, spans_of, tags_of
from ddirel.nn.batching import by_length, pad
from ddirel.nn.encoder import Encoder, load_head, parameter_groups, save_network
from ddirel.nn.hardware import make_ready, send
from ddirel.nn.loop import optimise, schedule
from ddirel.pairs.protocol import Context, Task
from ddirel.pairs.scores import measures, mention_counts
from ontoembed.core.arrays import Floats, Ints

_LAYERS = 4
_EPOCHS = 4
_LONGEST = 128
_TRAINING_TOKENS = 768
_PREDICTION_TOKENS = 1024
_RATE_TIMES_WIDTH = 0.1
_IGNORED = -100
# Exact in bf16. A higher one loses relations, each of which needs two mentions.
_THRESHOLDS = (0.5, 0.625, 0.75)
_TOLERANCE = 0.002

Piece = tuple[Passage, slice, slice]
"""A passage, the tokens that are read, and those that are tagged."""
Batch = tuple[list[Piece], Floats, list[Ints]]
"""Pieces, the features of the ontology's names, and the tags of the tokens that are read."""


def _lengths(pieces: Sequence[Piece]) -> list[int]:
    return [read.stop - read.start + 2 for _, read, _ in pieces]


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
        self.threshold: Tensor
        self.register_buffer("threshold", torch.tensor(_THRESHOLDS[0]))

    @classmethod
    def fit(cls, task: Task, encoder: str, start: Self | None = None) -> Self:
        """Learn the mentions of the task's documents, with the lower layers of `encoder`."""
        torch.manual_seed(task.seed)
        tagger = cls(start.encoder.float() if start else Encoder(encoder, _LAYERS), task.context)
        if start:
            tagger.load_state_dict(start.state_dict())
        documents, held_out = ([c.document for c in part] for part in (task.training, task.held_out))
        types = task.context.schema.entity_types
        decoys = Decoys(tagger.encoder.tokenizer.pretrained.get_vocab(), documents)
        epochs, budget = schedule(sum(_lengths(tagger._pieces(documents)[0])), _EPOCHS, _TRAINING_TOKENS)

        def batches(rng: np.random.Generator) -> list[Batch]:
            planted = [decoys.planted(document, rng) for document in documents]
            pieces, table = tagger._pieces(planted)
            tags = [tags_of(p, planted[p.document].mentions or (), types)[read] for p, read, _ in pieces]
            groups = by_length(_lengths(pieces), budget, rng)
            return [([pieces[index] for index in group], table, [tags[index] for index in group]) for group in groups]

        def backward(batch: Batch, _progress: float) -> float:
            pieces, table, tags = batch
            targets = tagger._framed(tags, _IGNORED)
            value = nn.functional.cross_entropy(tagger(pieces, table).flatten(0, 1), targets.flatten())
            torch.autograd.backward(value)
            return value.item()

        optimise(
            "Mentions",
            tagger,
            parameter_groups(tagger, tagger.encoder, _RATE_TIMES_WIDTH / tagger.encoder.width),
            task,
            epochs,
            batches,
            backward,
            lambda: max(tagger._scores(held_out)),
        )
        # Unlike the held-out documents, other text is full of doubtful words. So be as strict as costs nothing here.
        scores = tagger._scores(held_out)
        tagger.threshold.fill_(_THRESHOLDS[np.flatnonzero(np.array(scores) >= max(scores) - _TOLERANCE)[-1]])
        return tagger

    def _scores(self, documents: Sequence[Document]) -> list[float]:
        """F1 at each of the thresholds."""
        found = self._find(documents)
        tagged = (map(partial(self._marked, threshold), documents, found) for threshold in _THRESHOLDS)
        return [measures(map(mention_counts, documents, own))["f1"] for own in tagged]

    def _pieces(self, documents: Sequence[Document]) -> tuple[list[Piece], Floats]:
        passages, table = make_passages(documents, self.encoder.tokenizer, self.context.knowledge)
        size = min(_LONGEST, self.encoder.longest)
        pieces = [(passage, *piece) for passage in passages for piece in passage.pieces(size)]
        return pieces, np.column_stack([table, np.arange(len(table)) > 0])

    def _framed(self, rows: Sequence[Ints], fill: int) -> Tensor:
        """Values for each token, lined up with the encoder's input."""
        before, after = ([fill] * len(x) for x in (self.encoder.tokenizer.prefix, self.encoder.tokenizer.suffix))
        return send(pad([np.r_[before, row, after] for row in rows], fill), self.output.weight.device)

    def forward(self, pieces: Sequence[Piece], table: Floats) -> Tensor:
        """Logits (pieces, tokens, tags)."""
        weight = self.output.weight
        wrapped = [self.encoder.tokenizer.wrap(passage.tokens[read]) for passage, read, _ in pieces]
        tokens = send(pad(wrapped, -1), weight.device)
        shapes = self._framed([passage.shapes[read] for passage, read, _ in pieces], 0)
        names, matches = torch.unique(self._framed([p.matches[read] for p, read, _ in pieces], 0), return_inverse=True)
        known = self.knowledge(send(table[names.cpu().numpy()], weight.device).to(weight.dtype))[matches]
        inputs = self.encoder.words(tokens.clamp(min=0)) + self.shapes(shapes) + known
        logits: Tensor = self.output(self.encoder(inputs, tokens >= 0))
        return logits.float()

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        """The documents, which have sentences, with the mentions that are found and no others."""
        return list(map(partial(self._marked, float(self.threshold)), documents, self._find(documents)))

    def _marked(self, threshold: float, document: Document, found: Sequence[Found]) -> Document:
        text, types = document.text, self.context.schema.entity_types
        kept = settled(text, [own for own in found if own.confidence >= threshold])
        mentions = (Mention(f"T{n}", ((a, b),), types[type], text[a:b]) for n, (a, b, type, _) in enumerate(kept, 1))
        return replace(document, mentions=tuple(mentions), relations=None)

    @torch.inference_mode()
    def _find(self, documents: Sequence[Document]) -> list[list[Found]]:
        pieces, table = self._pieces(documents)
        skip = len(self.encoder.tokenizer.prefix)
        scores = {p: np.zeros((len(p.tokens), self.output.out_features), np.float32) for p, _, _ in pieces}
        for batch in by_length(_lengths(pieces), _PREDICTION_TOKENS):
            chosen = [pieces[index] for index in batch]
            for (passage, read, own), row in zip(chosen, self(chosen, table).softmax(-1).cpu().numpy(), strict=True):
                scores[passage][own] = row[skip + own.start - read.start : skip + own.stop - read.start]
        found: list[list[Found]] = [[] for _ in documents]
        for passage, probabilities in scores.items():
            found[passage.document] += spans_of(passage, probabilities, documents[passage.document].text)
        return found

    def save(self, folder: Path) -> None:
        save_network(self, self.encoder, folder)

    @classmethod
    def load(cls, folder: Path, context: Context) -> Self:
        tagger = cls(Encoder(str(folder / "encoder")), context)
        load_head(tagger, folder)
        make_ready(tagger, tagger.encoder, context.device, context.precision)
        return tagger
