"""Trains, runs and stores the convolutional tagger."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import nn

from ddirel.data.document import Document
from ddirel.mentions.builtin import ConvolutionalTaggerSettings
from ddirel.mentions.cnn.decoys import Decoys
from ddirel.mentions.cnn.features import MARGIN, NO_NAME, WordStream, knowledge_width, make_stream
from ddirel.mentions.cnn.network import WordNetwork, WordRows
from ddirel.mentions.document_rules import apply_document_rules, repeat_spans
from ddirel.mentions.protocol import TaggerTask
from ddirel.mentions.scores import measures, mention_counts
from ddirel.mentions.spans import decode_spans, encode_tags, rather_begins, with_mentions
from ddirel.nn.context import Context
from ddirel.nn.hardware import placement, send
from ddirel.nn.loop import optimise, schedule
from ddirel.nn.weights import load_tensors, read_tensors, save_tensors
from ontoembed.core.arrays import Floats, Ints

_FILE = "network.safetensors"
_EPOCHS = 6
_LEARNING_RATE = 6e-3
_TAGGED_IN_A_ROW = 112
_TRAINING_WORDS = 2400
_PREDICTION_ROWS = 32
_IGNORED = -100
# In training, the network must at times do without a word, a prefix or suffix, or the ontology, as it must for a
# new name. A word is dropped with the probability _WORD_DROPOUT / (_WORD_DROPOUT + its count), or as any feature.
_WORD_DROPOUT = 2.0
_FEATURE_DROPOUT = 0.1
_NAME_DROPOUT = 0.05


class ConvolutionalTagger:
    """See `Tagger` for the methods. It is trained in fp32, whatever the precision."""

    def __init__(self, features: torch.Tensor, context: Context, threshold: float) -> None:
        self.threshold = threshold
        self.context = replace(context, precision="fp32")
        tags = 2 * len(context.schema.entity_types) + 1
        self.network = WordNetwork(features, knowledge_width(context.knowledge), tags)

    @classmethod
    def fit(cls, task: TaggerTask, settings: ConvolutionalTaggerSettings, start: Self | None = None) -> Self:
        placement(task.context.device, "fp32")  # it must see to torch's caches before torch first computes
        torch.manual_seed(task.seed)
        stream = make_stream(task.training, task.context.knowledge)
        tagger = cls(torch.from_numpy(stream.common_features()), task.context, settings.tagger_threshold)
        if start:
            tagger._take_over(start.network)
        tags = np.full(len(stream.words), _IGNORED)
        for document, place, offsets in zip(task.training, stream.places, stream.offsets, strict=True):
            tags[place] = encode_tags(offsets, document.mentions or (), task.context.schema.entity_types)
        decoys = Decoys(stream, tags)
        word_counts = np.bincount(stream.words)
        epochs, budget = schedule(len(tags), _EPOCHS, _TRAINING_WORDS, task.correcting)
        held_out = make_stream(task.held_out, task.context.knowledge)

        def batches(rng: np.random.Generator) -> list[Ints]:
            positions = _row_positions(len(tags), shift=int(rng.integers(_TAGGED_IN_A_ROW)))
            return np.array_split(rng.permutation(positions), min(-(-len(tags) // budget), len(positions)))

        def backward(positions: Ints, _progress: float) -> float:
            positions = decoys.plant(positions)
            logits = tagger.network(tagger._rows(stream, positions, word_counts))[:, MARGIN:-MARGIN]
            targets = send(tags[positions[:, MARGIN:-MARGIN]], logits.device)
            total = nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="sum")
            loss = total / targets.numel()
            torch.autograd.backward(loss)
            return loss.item()

        optimise(
            "Mentions",
            tagger.network,
            {_LEARNING_RATE: list(tagger.network.parameters())},
            replace(task, context=tagger.context),
            settings.tagger_epochs or epochs,
            batches,
            backward,
            lambda: measures(map(mention_counts, task.held_out, tagger._tag(task.held_out, held_out))).f1,
        )
        return tagger

    def _take_over(self, earlier: WordNetwork) -> None:
        """Start from an earlier network, with empty embeddings for the features that it lacks."""
        state = {name: tensor.cpu() for name, tensor in earlier.state_dict().items()}
        features = torch.from_numpy(np.union1d(state["features"], self.network.features))
        embeddings = torch.zeros(len(features) + 1, state["spelling.weight"].shape[1])
        embeddings[torch.searchsorted(features, state["features"]) + 1] = state["spelling.weight"][1:]
        self.network = type(self)(features, self.context, self.threshold).network
        self.network.load_state_dict(state | {"features": features, "spelling.weight": embeddings})

    def _rows(self, stream: WordStream, positions: Ints, word_counts: Ints | None = None) -> WordRows:
        """The words at these positions of the stream. With `word_counts`, which training gives, some are hidden."""
        distinct_words, words = np.unique(stream.words[positions], return_inverse=True)
        distinct_concepts, concepts = np.unique(stream.concepts[positions], return_inverse=True)
        spellings, vectors = stream.spellings[distinct_words], stream.vectors[distinct_concepts]
        name_places = stream.name_places[positions]
        if word_counts is not None:
            dropped = torch.rand(spellings.shape).numpy() < _FEATURE_DROPOUT
            rarity = _WORD_DROPOUT / (_WORD_DROPOUT + word_counts[distinct_words])
            dropped[:, 0] |= torch.rand(len(spellings)).numpy() < rarity
            spellings[dropped] = -1
            forgotten = torch.rand(len(vectors)).numpy() < _NAME_DROPOUT
            vectors[forgotten] = 0
            name_places[forgotten[concepts]] = NO_NAME
        arrays = (words, spellings, concepts, vectors, name_places)
        return WordRows(*(send(array, self.network.features.device) for array in arrays))

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        return self._tag(documents, make_stream(documents, self.context.knowledge))

    def _tag(self, documents: Sequence[Document], stream: WordStream) -> list[Document]:
        probabilities = self._probabilities(stream)
        begins, tagged = rather_begins(probabilities), []
        for document, place, offsets in zip(documents, stream.places, stream.offsets, strict=True):
            sentence_starts = offsets[:, 0].searchsorted([sentence.start for sentence in document.sentences])
            begins[place.start + sentence_starts] = True
            spans = list(decode_spans(document.text, offsets, probabilities[place], begins[place]))
            if not document.subject:
                spans = repeat_spans(document.text, [span for span in spans if span.confidence >= self.threshold])
            kept = apply_document_rules(document.text, spans)
            tagged.append(with_mentions(document, kept, self.context.schema.entity_types))
        return tagged

    @torch.inference_mode()
    def _probabilities(self, stream: WordStream) -> Floats:
        """Of each tag, for each word of the stream."""
        positions, parts = _row_positions(len(stream.words)), []
        for first in range(0, len(positions), _PREDICTION_ROWS):
            logits = self.network(self._rows(stream, positions[first : first + _PREDICTION_ROWS]))
            parts.append(logits[:, MARGIN:-MARGIN].float().softmax(-1).flatten(0, 1).cpu().numpy())
        return np.concatenate(parts)

    def save(self, folder: Path) -> None:
        save_tensors(folder / _FILE, self.network.state_dict())

    @classmethod
    def load(cls, folder: Path, context: Context, settings: ConvolutionalTaggerSettings) -> Self:
        features = read_tensors(folder / _FILE).get("features", torch.zeros(0))
        tagger = cls(features.clone(), context, settings.tagger_threshold)
        load_tensors(tagger.network, folder / _FILE)
        tagger.network.to(*placement(context.device, context.precision)).eval()
        return tagger


def _row_positions(length: int, shift: int = 0) -> Ints:
    """Cut a stream into rows that overlap by their margins. Beyond the stream's ends, its blanks are repeated."""
    starts = np.arange(-shift, length, _TAGGED_IN_A_ROW)
    return np.add.outer(starts, np.arange(-MARGIN, _TAGGED_IN_A_ROW + MARGIN)).clip(0, length - 1)
