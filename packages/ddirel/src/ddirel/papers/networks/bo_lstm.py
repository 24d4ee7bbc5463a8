"""BO-LSTM of Lamurias et al. (2019): LSTMs over the halves of the dependency path, and over ancestors."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.nn.dropout import Dropout
from ddirel.pairs.protocol import Context
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.parsing import Parser
from ddirel.papers.features.stored import WORD_VECTORS
from ddirel.papers.features.wordnet import read_wordnet
from ddirel.papers.networks.dissertation import DissertationClassifier
from ddirel.papers.networks.embeddings import Arguments, Learnt, Words, ancestor_vectors
from ddirel.papers.networks.recurrent import Recurrent
from ddirel.papers.settings import BoLstmSettings
from ontoembed import SettingError
from ontoembed.core.arrays import Ints
from ontoembed.io.tensors import Array

_CLASS_WIDTH, _HIDDEN = 47, 100


class Network(nn.Module):
    def __init__(self, inputs: Inputs, settings: BoLstmSettings, classes: int) -> None:
        super().__init__()
        self.dropout = Dropout(settings.dropout)
        self.words = Words(inputs)
        self.classes = Learnt(inputs.vocabulary("classes"), _CLASS_WIDTH) if settings.word_classes else None
        ancestor_tables = ancestor_vectors(inputs, settings)
        self.ancestors = nn.ModuleList(ancestor_tables)
        widths = [self.words.width] * 2  # one for each half of the path
        widths += [_CLASS_WIDTH] * 2 if settings.word_classes else []
        widths += [table.width for table in ancestor_tables]
        self.readers = nn.ModuleList(Recurrent(width, settings.units, False, "max") for width in widths)
        treated = settings.has_treatment("a", bool(inputs.knowledge.sources))
        self.arguments = Arguments(inputs, settings.units, self.dropout) if treated else None
        joined = settings.units * (len(widths) + 2 * treated)
        self.output = nn.Sequential(nn.Linear(joined, _HIDDEN), nn.Sigmoid(), nn.Linear(_HIDDEN, classes))

    def forward(self, inputs: Inputs, rows: Ints) -> Tensor:
        halves, lengths = zip(*(inputs.channel(name).take(rows) for name in ("first", "second")), strict=True)
        tokens = np.concatenate(halves)
        embedded = [self.words(inputs, tokens, np.tile(rows, 2).repeat(np.concatenate(lengths)))]
        embedded += [self.classes(inputs.classes[tokens])] if self.classes else []
        channels: list[tuple[Tensor, Ints]] = []
        for vectors in embedded:
            channels += zip(vectors.split(list(map(len, halves))), lengths, strict=True)
        channels += [table(inputs, rows) for table in self.ancestors]
        pooled = [read(self.dropout(x), sizes) for read, (x, sizes) in zip(self.readers, channels, strict=True)]
        pooled += [self.arguments(inputs, rows).flatten(1)] if self.arguments else []
        logits: Tensor = self.output(torch.cat(pooled, dim=1))
        return logits


class BoLstm(DissertationClassifier):
    architecture = Network

    @staticmethod
    def array_names(settings: BoLstmSettings) -> tuple[str, ...]:
        return (*WORD_VECTORS, "wordnet") if settings.word_classes else WORD_VECTORS

    @staticmethod
    def parses(settings: BoLstmSettings) -> bool:
        return True

    @classmethod
    def find_resources(cls, context: Context, settings: BoLstmSettings) -> tuple[dict[str, Array], Parser | None]:
        if settings.path == "none":
            raise SettingError("bo-lstm reads no words but those of the path. Use --path shortest, or --model zhang.")
        _, parser = super().find_resources(context, settings)
        return {"wordnet": read_wordnet(Path(settings.wordnet))} if settings.word_classes else {}, parser
