"""Finds mentions with a small encoder that is told which words the ontology knows."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.data.document import Document
from ddirel.mentions.builtin import TransformerTaggerSettings
from ddirel.mentions.document_rules import apply_document_rules
from ddirel.mentions.protocol import TaggerTask
from ddirel.mentions.scores import measures, mention_counts
from ddirel.mentions.spans import TaggedSpan, encode_tags, with_mentions
from ddirel.mentions.transformer.decoys import Decoys
from ddirel.mentions.transformer.pieces import SHAPES, Piece, make_passages
from ddirel.nn.batching import by_length, pad
from ddirel.nn.context import Context
from ddirel.nn.encoder import Encoder, load_head, parameter_groups, save_network
from ddirel.nn.hardware import make_ready, send
from ddirel.nn.loop import optimise, schedule
from ontoembed.core.arrays import Floats, Ints

_EPOCHS = 4
_LONGEST = 128
_TRAINING_TOKENS = 768
_PREDICTION_TOKENS = 1024
_RATE_TIMES_WIDTH = 0.1
_IGNORED = -100
# Exact in bf16. A higher one loses relations, each of which needs two mentions.
_THRESHOLDS = (0.5, 0.625, 0.75)
_TOLERANCE = 0.002


class TaggedPieces(NamedTuple):
    """What one step learns from."""

    pieces: list[Piece]
    name_features: Floats
    tags: list[Ints]  # of the tokens that each piece reads


def _lengths(pieces: Sequence[Piece]) -> list[int]:
    return [piece.read.stop - piece.read.start + 2 for piece in pieces]


def strictest_threshold(scores: Sequence[float]) -> float:
    """The highest of the thresholds whose F1 is as good as the best.

    Other text has more doubtful words than the held-out documents, so of equal thresholds the stricter is safer.
    """
    return max(threshold for threshold, f1 in zip(_THRESHOLDS, scores, strict=True) if f1 >= max(scores) - _TOLERANCE)


class TransformerTagger(nn.Module):
    """See `Tagger` for the methods."""

    threshold: Tensor

    def __init__(self, encoder: Encoder, context: Context) -> None:
        super().__init__()
        self.encoder, self.context = encoder, context
        self.shapes = nn.Embedding(SHAPES, encoder.words.embedding_dim)
        # One more input, always set for a known name, keeps the layer valid without any knowledge.
        self.knowledge = nn.Linear(context.knowledge.dim + 1, encoder.words.embedding_dim, bias=False)
        nn.init.zeros_(self.shapes.weight)
        nn.init.zeros_(self.knowledge.weight)
        self.output = nn.Linear(encoder.width, 2 * len(context.schema.entity_types) + 1)
        self.register_buffer("threshold", torch.tensor(_THRESHOLDS[0]))

    @classmethod
    def fit(cls, task: TaggerTask, settings: TransformerTaggerSettings, start: Self | None = None) -> Self:
        torch.manual_seed(task.seed)
        encoder = start.encoder.float() if start else Encoder(settings.encoder, settings.tagger_layers)
        tagger = cls(encoder, task.context)
        if start:
            tagger.load_state_dict(start.state_dict())
        types = task.context.schema.entity_types
        decoys = Decoys(encoder.tokenizer.vocabulary, task.training)
        tokens = sum(_lengths(tagger._pieces(task.training)[0]))
        epochs, budget = schedule(tokens, _EPOCHS, _TRAINING_TOKENS, task.correcting)

        def batches(rng: np.random.Generator) -> list[TaggedPieces]:
            documents = [decoys.plant(document, rng) for document in task.training]
            pieces, name_features = tagger._pieces(documents)
            tags = [
                encode_tags(passage.offsets, documents[passage.document].mentions or (), types)[read]
                for passage, read, _ in pieces
            ]
            return [
                TaggedPieces([pieces[index] for index in group], name_features, [tags[index] for index in group])
                for group in by_length(_lengths(pieces), budget, rng)
            ]

        def backward(batch: TaggedPieces, _progress: float) -> float:
            logits = tagger(batch.pieces, batch.name_features).flatten(0, 1)
            loss = nn.functional.cross_entropy(logits, tagger._line_up(batch.tags, _IGNORED).flatten())
            torch.autograd.backward(loss)
            return loss.item()

        optimise(
            "Mentions",
            tagger,
            parameter_groups(tagger, encoder, _RATE_TIMES_WIDTH / encoder.width),
            task,
            settings.tagger_epochs or epochs,
            batches,
            backward,
            lambda: max(tagger._f1_by_threshold(task.held_out)),
        )
        if not task.correcting:
            tagger.threshold.fill_(strictest_threshold(tagger._f1_by_threshold(task.held_out)))
        return tagger

    def _f1_by_threshold(self, documents: Sequence[Document]) -> list[float]:
        spans = self._find_spans(documents)
        return [
            measures(map(mention_counts, documents, self._keep_spans(documents, spans, threshold))).f1
            for threshold in _THRESHOLDS
        ]

    def _pieces(self, documents: Sequence[Document]) -> tuple[list[Piece], Floats]:
        passages, name_features = make_passages(documents, self.encoder.tokenizer, self.context.knowledge)
        size = min(_LONGEST, self.encoder.longest)
        is_name = np.arange(len(name_features)) > 0
        pieces = [piece for passage in passages for piece in passage.pieces(size)]
        return pieces, np.column_stack([name_features, is_name])

    def _line_up(self, rows: Sequence[Ints], fill: int) -> Tensor:
        """Values for each token, in the places that the tokens have in the encoder's input."""
        before, after = [fill] * len(self.encoder.tokenizer.prefix), [fill] * len(self.encoder.tokenizer.suffix)
        return send(pad([np.r_[before, row, after] for row in rows], fill), self.output.weight.device)

    def forward(self, pieces: Sequence[Piece], name_features: Floats) -> Tensor:
        """Logits (pieces, tokens, tags)."""
        device, dtype = self.output.weight.device, self.output.weight.dtype
        wrapped = [self.encoder.tokenizer.wrap(passage.tokens[read]) for passage, read, _ in pieces]
        tokens = send(pad(wrapped, -1), device)
        shapes = self._line_up([passage.shapes[read] for passage, read, _ in pieces], 0)
        matches = self._line_up([passage.matches[read] for passage, read, _ in pieces], 0)
        names, name_of_token = torch.unique(matches, return_inverse=True)
        known = self.knowledge(send(name_features[names.cpu().numpy()], device).to(dtype))[name_of_token]
        inputs = self.encoder.words(tokens.clamp(min=0)) + self.shapes(shapes) + known
        logits: Tensor = self.output(self.encoder(inputs, tokens >= 0))
        return logits.float()

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        return self._keep_spans(documents, self._find_spans(documents), float(self.threshold))

    def _keep_spans(
        self, documents: Sequence[Document], spans: Sequence[Sequence[TaggedSpan]], threshold: float
    ) -> list[Document]:
        tagged = []
        for document, candidates in zip(documents, spans, strict=True):
            kept = apply_document_rules(document.text, [span for span in candidates if span.confidence >= threshold])
            tagged.append(with_mentions(document, kept, self.context.schema.entity_types))
        return tagged

    @torch.inference_mode()
    def _find_spans(self, documents: Sequence[Document]) -> list[list[TaggedSpan]]:
        pieces, name_features = self._pieces(documents)
        tags = self.output.out_features
        probabilities = {passage: np.zeros((len(passage.tokens), tags), np.float32) for passage, _, _ in pieces}
        for indices in by_length(_lengths(pieces), _PREDICTION_TOKENS):
            batch = [pieces[index] for index in indices]
            rows = self(batch, name_features).softmax(-1).cpu().numpy()
            for (passage, read, tagged), row in zip(batch, rows, strict=True):
                shift = len(self.encoder.tokenizer.prefix) - read.start
                probabilities[passage][tagged] = row[tagged.start + shift : tagged.stop + shift]
        spans: list[list[TaggedSpan]] = [[] for _ in documents]
        for passage, table in probabilities.items():
            spans[passage.document] += passage.spans(table, documents[passage.document].text)
        return spans

    def save(self, folder: Path) -> None:
        save_network(self, self.encoder, folder)

    @classmethod
    def load(cls, folder: Path, context: Context, settings: TransformerTaggerSettings) -> Self:
        tagger = cls(Encoder(str(folder / "encoder"), as_stored=True), context)
        load_head(tagger, folder)
        make_ready(tagger, tagger.encoder, context.device, context.precision)
        return tagger
