"""The hierarchical RNN of Zhang et al. (2018), with the dissertation's additions and ablations."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.nn.dropout import Dropout
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.vocabulary import key
from ddirel.papers.networks.dissertation import DissertationClassifier
from ddirel.papers.networks.embeddings import Arguments, ConceptVectors, Layer, Learnt, Words, ancestor_vectors
from ddirel.papers.networks.recurrent import Recurrent
from ddirel.papers.settings import ZhangSettings
from ontoembed.core.arrays import Ints

_SMALL = 10  # the length of the vector of a tag, a symbol or a distance
_FARTHEST = 300


class Features(Layer):
    """What a channel knows of a token beside its word: tag, structure symbol, and distances to the two mentions."""

    def __init__(self, inputs: Inputs, settings: ZhangSettings) -> None:
        super().__init__()
        self._roles = np.array([key("DRUG1"), key("DRUG2")])
        self.tags = Learnt(inputs.vocabulary("tags"), _SMALL) if settings.tags else None
        self.structure = None
        if settings.structure:
            self.structure = Learnt(np.union1d(inputs.vocabulary("structure"), self._roles), _SMALL)
        # Near distances start alike, so that one which training hardly saw still means something.
        ramps = torch.tanh(torch.arange(-_FARTHEST, _FARTHEST + 1)[:, None] / torch.logspace(0, 2, _SMALL))
        self.distances = nn.Parameter(ramps)
        self.widths = [_SMALL] * (settings.tags + settings.structure) + [2 * _SMALL]

    def forward(self, inputs: Inputs, tokens: Ints, rows: Ints) -> list[Tensor]:
        offsets = tokens[:, None] - inputs.pairs.places[rows]
        groups = [self.tags(inputs.tags[tokens])] if self.tags else []
        if self.structure:
            groups.append(self.structure(np.select(list(offsets.T == 0), self._roles, inputs.structure[tokens])))
        distances = self.tensor(offsets.clip(-_FARTHEST, _FARTHEST) + _FARTHEST)
        return [*groups, nn.functional.embedding(distances, self.distances).flatten(1)]


class Channel(nn.Module):
    """A BiLSTM over the joined groups of features; or one over each group, whose results are then joined."""

    def __init__(self, widths: Sequence[int], settings: ZhangSettings) -> None:
        super().__init__()
        self._widths = list(widths) if settings.merge == "after" else [sum(widths)]
        self.dropout = Dropout(settings.input_dropout)
        self.readers = nn.ModuleList(Recurrent(width, settings.units) for width in self._widths)
        self.join = _projection(2 * settings.units * len(self._widths), 2 * settings.units)

    def forward(self, tokens: Tensor, lengths: Ints) -> Tensor:
        groups = self.dropout(tokens).split(self._widths, dim=1)
        joined: Tensor = self.join(
            torch.cat([read(x, lengths) for read, x in zip(self.readers, groups, strict=True)], 1)
        )
        return joined


class Network(Layer):
    def __init__(self, inputs: Inputs, settings: ZhangSettings, classes: int) -> None:
        super().__init__()
        self.settings, width = settings, 2 * settings.units
        self.words, self.features = Words(inputs), Features(inputs, settings)
        self.arguments = None
        if settings.has_treatment("a", bool(inputs.knowledge.sources)):
            self.arguments = Arguments(inputs, self.words.width, Dropout(settings.input_dropout))
        path = ["path"] * (settings.path != "none")
        self._names = ["sentence", *path] if settings.flat else ["left", "middle", *path, "right"]
        widths = [self.words.width] * settings.words + self.features.widths
        self.channels = nn.ModuleList(Channel(widths, settings) for _ in self._names)
        tables = ancestor_vectors(inputs, settings)
        self.ancestors = nn.ModuleList(tables)
        self.ancestor_channels = nn.ModuleList(Channel([table.width], settings) for table in tables)
        self.concepts = None
        if settings.sentence_concepts != "none":
            learnt = settings.sentence_concepts == "learnt"
            self.concepts = ConceptVectors(inputs, "concepts", settings.concept_dim if learnt else None)
            self.concept_channel = Channel([self.concepts.width, *self.features.widths], settings)
        self.fit_mentions = _projection(self.words.width, width)
        self.top = None if settings.flat else Recurrent(width, settings.units)
        steps = len(self._names) + 2 + len(tables) + bool(self.concepts)
        self.output = nn.Sequential(Dropout(settings.dropout), nn.Linear(width * (1 if self.top else steps), classes))

    def forward(self, inputs: Inputs, rows: Ints) -> Tensor:
        # All channels are embedded in one go: each look-up has a gradient as large as its whole table.
        values, lengths = zip(*(inputs.channel(name).take(rows) for name in self._names), strict=True)
        tokens, sizes = np.concatenate(values), np.concatenate(lengths)
        sequence = np.repeat(np.arange(len(sizes)), sizes)
        owners, places = rows[sequence % len(rows)], inputs.pairs.places[rows].ravel()
        embedded = self.words(inputs, np.append(tokens, places), np.append(owners, rows.repeat(2)))
        words, names = embedded.split([len(tokens), len(places)])
        mentions = self.arguments(inputs, rows) if self.arguments else names.view(len(rows), 2, -1)
        joined = torch.cat([words] * self.settings.words + self.features(inputs, tokens, owners), dim=1)
        if self.settings.attention and self.settings.words:
            token_mentions = mentions.index_select(0, self.tensor(sequence % len(rows)))
            joined = joined * entity_attention(words, token_mentions, self.tensor(sequence), self.tensor(sizes))
        parts = torch.split(joined, [len(channel_tokens) for channel_tokens in values])
        steps = [read(part, counts) for read, part, counts in zip(self.channels, parts, lengths, strict=True)]

        # The order is that of the sentence: left, first mention, middle, path, second mention, right.
        first, second = self.fit_mentions(mentions).unbind(1)
        steps.insert(1, first)
        steps.insert(-1, second)
        steps += [
            read(*table(inputs, rows)) for read, table in zip(self.ancestor_channels, self.ancestors, strict=True)
        ]
        if self.concepts:
            vectors, counts = self.concepts(inputs, rows)
            around = self.features(inputs, inputs.channel("concepts").take(rows)[0], rows.repeat(counts))
            steps.append(self.concept_channel(torch.cat([vectors, *around], dim=1), counts))
        stacked = torch.stack(steps, dim=1)
        summary = self.top(stacked.flatten(0, 1), np.full(len(rows), len(steps))) if self.top else stacked.flatten(1)
        logits: Tensor = self.output(summary)
        return logits


def entity_attention(words: Tensor, mentions: Tensor, sequence: Tensor, sizes: Tensor) -> Tensor:
    """(tokens, 1): the softmax within each sequence of a word's likeness to a mention, averaged over the two.

    `words` is (tokens, width) and `mentions` (tokens, 2, width). The mean weight in a sequence is 1.
    """
    odds = (words[:, None] * mentions).mean(dim=2).float().clamp(-20, 20).exp()
    means = odds.new_zeros(len(sizes), 2).index_add(0, sequence, odds) / sizes.clamp(min=1)[:, None]
    return (odds / means.index_select(0, sequence)).mean(dim=1, keepdim=True).to(words.dtype)


def _projection(given: int, wanted: int) -> nn.Module:
    return nn.Identity() if given == wanted else nn.Linear(given, wanted)


class Zhang(DissertationClassifier):
    architecture = Network

    @staticmethod
    def parses(settings: ZhangSettings) -> bool:
        return settings.tags or settings.path != "none"
