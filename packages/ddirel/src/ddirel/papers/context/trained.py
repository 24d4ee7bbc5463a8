"""The representations that a network learns on the task: its last layer but one goes to the SVM."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.nn.dropout import Dropout
from ddirel.pairs.protocol import Context, Task
from ddirel.papers.context.svm import ContextClassifier
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.pairs import Pairs
from ddirel.papers.networks.classifier import NetworkClassifier, in_batches
from ddirel.papers.networks.embeddings import Layer, Words
from ddirel.papers.networks.recurrent import Recurrent
from ddirel.papers.settings import SequenceSettings
from ontoembed.core.arrays import Floats, Ints

_KERNELS = (5, 4, 3)
_TOKEN_STEP = 128  # each new shape makes the CPU's library compile a kernel


class Reader(Layer):
    """Reads the words between two mentions into a vector of `width`, and classifies that."""

    def __init__(self, inputs: Inputs, settings: SequenceSettings, classes: int, width: int) -> None:
        super().__init__()
        self.width, self.words, self.dropout = width, Words(inputs), Dropout(settings.dropout)
        self.output = nn.Linear(width, classes)

    @abstractmethod
    def read(self, words: Tensor, lengths: Ints) -> Tensor: ...

    def represent(self, inputs: Inputs, rows: Ints) -> Tensor:
        tokens, lengths = inputs.channel("middle").take(rows)
        return self.read(self.words(inputs, tokens, rows.repeat(lengths)), lengths)

    def forward(self, inputs: Inputs, rows: Ints) -> Tensor:
        logits: Tensor = self.output(self.dropout(self.represent(inputs, rows)))
        return logits


class Convolutions(Reader):
    """Kim's CNN: kernels of three widths side by side, and the maximum of each over the text."""

    def __init__(self, inputs: Inputs, settings: SequenceSettings, classes: int) -> None:
        super().__init__(inputs, settings, classes, settings.units * len(_KERNELS))
        self.kernels = nn.ModuleList(nn.Conv1d(self.words.width, settings.units, size) for size in _KERNELS)

    def read(self, words: Tensor, lengths: Ints) -> Tensor:
        # The texts lie in one row, each followed by enough zeros that no window reaches the next.
        gap, owners = max(_KERNELS) - 1, np.repeat(np.arange(len(lengths)), lengths)
        places = self.tensor(np.arange(len(owners)) + gap * owners)
        size = ((len(owners) + gap * len(lengths)) // _TOKEN_STEP + 1) * _TOKEN_STEP
        row = words.new_zeros(size, words.shape[1]).index_copy(0, places, words).T[None]
        responses = torch.cat([kernel(row)[0].T.index_select(0, places) for kernel in self.kernels], dim=1)
        # The maximum starts from zero, which is the ReLU.
        pooled = responses.new_zeros(len(lengths), self.width)
        return pooled.scatter_reduce(0, self.tensor(owners)[:, None].expand_as(responses), responses, "amax")


class LastCell(Reader):
    def __init__(self, inputs: Inputs, settings: SequenceSettings, classes: int) -> None:
        super().__init__(inputs, settings, classes, settings.units)
        self.lstm = Recurrent(self.words.width, settings.units, False, "cell")

    def read(self, words: Tensor, lengths: Ints) -> Tensor:
        cells: Tensor = self.lstm(self.dropout(words), lengths)
        return cells


class Trained(ContextClassifier):
    trainer: ClassVar[type[NetworkClassifier]]
    _trained: NetworkClassifier

    def prepare(self, task: Task, training: Pairs) -> None:
        self._trained = self.trainer.fit_to(training, task, self.settings)

    def represent(self, pairs: Pairs) -> Floats:
        reader = cast(Reader, self._trained.network)
        return in_batches(reader.represent, self._trained.inputs(pairs), reader.width)

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._trained.save(folder)

    @classmethod
    def load(cls, folder: Path, context: Context, settings: Any) -> Self:
        model = super().load(folder, context, settings)
        model._trained = cls.trainer.load(folder, context, settings)
        return model


class _CnnTrainer(NetworkClassifier):
    architecture = Convolutions


class _RnnTrainer(NetworkClassifier):
    architecture = LastCell


class Cnn(Trained):
    trainer = _CnnTrainer


class Rnn(Trained):
    trainer = _RnnTrainer
