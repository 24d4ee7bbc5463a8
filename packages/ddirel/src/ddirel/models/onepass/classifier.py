"""Trains, runs and stores the default model."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch

from ddirel.models.builtin import OnePassSettings
from ddirel.models.onepass.network import Network
from ddirel.models.onepass.objective import Answers, Example, loss, sample
from ddirel.models.onepass.windows import Window, make_windows
from ddirel.nn.batching import by_length
from ddirel.nn.encoder import Encoder, load_head, parameter_groups, save_network
from ddirel.nn.hardware import make_ready
from ddirel.nn.loop import optimise, schedule
from ddirel.pairs.calibration import held_out_f1
from ddirel.pairs.candidates import Candidates
from ddirel.pairs.protocol import Context, Task
from ontoembed.core.arrays import Floats

_EPOCHS = 5
_PREDICTION_TOKENS = 1024
_SAMPLE_TOKENS = 1024
_RATE_TIMES_WIDTH = 0.06
_DOCUMENT_RATE_TIMES_WIDTH = 0.015
"""A label for a whole document says little about each word. At the usual rate the encoder's states grow alike."""
_TOKENS_PER_UNIT_OF_LOSS = 12
_PLAIN_START = 0.2
"""The share of the training before adversarial steps begin."""


class OnePass:
    """See `Classifier` for the methods."""

    def __init__(self, encoder: Encoder, context: Context, settings: OnePassSettings) -> None:
        self.context, self.settings = context, settings
        self.network = Network(encoder, context, settings)
        # A step on one or two whole documents would be too noisy.
        self._batch_tokens = settings.batch_tokens or (1400 if context.schema.scope == "document" else 640)

    @classmethod
    def fit(cls, task: Task, settings: OnePassSettings, start: Self | None = None) -> Self:
        torch.manual_seed(task.seed)
        earlier_logits = start.predict(task.training) if start and task.correcting else [None] * len(task.training)
        encoder = start.network.encoder.float() if start else Encoder(settings.encoder)
        encoder.set_dropout(settings.dropout)
        model = cls(encoder, task.context, settings)
        if start:
            model.network.load_state_dict(start.network.state_dict())
        windows, knowledge = model._windows(task.training), model._knowledge(task.training)
        if not start:
            step = -(-sum(len(window.tokens) for window in windows) // _SAMPLE_TOKENS)
            model.network.standardise(model.network.collate(windows[::step], knowledge))
        if task.context.schema.scope == "document":
            units = [list(group) for _, group in itertools.groupby(windows, lambda window: window.document)]
        else:
            units = [[window] for window in windows]
        lengths = np.array([sum(len(window.tokens) for window in unit) for unit in units])
        epochs, budget = schedule(int(lengths.sum()), _EPOCHS, model._batch_tokens, task.correcting)
        answers = list(map(Answers.of, task.training, earlier_logits))
        unrelated = [index for index, unit in enumerate(units) if answers[unit[0].document].are_all_negative(unit)]
        skipped_count = 0 if task.correcting else round((1 - settings.unrelated_share) * len(unrelated))

        def batches(rng: np.random.Generator) -> list[list[Example]]:
            skipped = rng.choice(unrelated, skipped_count, replace=False) if skipped_count else np.zeros(0, int)
            drawn = np.setdiff1d(np.arange(len(units)), skipped)
            examples = [sample(units[index], answers[units[index][0].document], rng) for index in drawn]
            return [[examples[index] for index in batch] for batch in by_length(lengths[drawn].tolist(), budget, rng)]

        optimise(
            "Relations",
            model.network,
            parameter_groups(model.network, encoder, model._learning_rate()),
            task,
            settings.epochs or epochs,
            batches,
            lambda examples, progress: model._backward(examples, knowledge, progress, task.correcting),
            lambda: held_out_f1(task.held_out, model.predict(task.held_out)),
        )
        return model

    def _learning_rate(self) -> float:
        """Of the encoder."""
        if self.settings.learning_rate is not None:
            return self.settings.learning_rate
        by_document = self.context.schema.scope == "document"
        return (_DOCUMENT_RATE_TIMES_WIDTH if by_document else _RATE_TIMES_WIDTH) / self.network.encoder.width

    def _backward(
        self, examples: list[Example], knowledge: Sequence[Floats], progress: float, correcting: bool
    ) -> float:
        batch = self.network.collate([window for example in examples for window in example.windows], knowledge)
        adversarial = self.settings.adversarial if progress > _PLAIN_START and not correcting else 0
        scale = _TOKENS_PER_UNIT_OF_LOSS / self._batch_tokens / (2 if adversarial else 1)
        inputs = self.network.embed(batch)
        inputs.retain_grad()
        value = loss(self.network(batch, inputs), examples, self.context.schema) * scale
        torch.autograd.backward(value)
        if adversarial and inputs.grad is not None:
            # The fast gradient method: learn again, with each window's embeddings moved along the loss's gradient.
            direction = torch.nn.functional.normalize(inputs.grad.float().flatten(1), dim=1).view_as(inputs)
            push = (adversarial * self.network.encoder.word_norm * direction).to(inputs.dtype)
            logits = self.network(batch, self.network.embed(batch) + push)
            torch.autograd.backward(loss(logits, examples, self.context.schema) * scale)
        return value.item() * (2 if adversarial else 1)

    @torch.inference_mode()
    def predict(self, documents: Sequence[Candidates]) -> list[Floats]:
        windows, knowledge = self._windows(documents), self._knowledge(documents)
        # In bf16 a score depends slightly on its batch; so sorted, it does not depend on the order of the documents.
        windows.sort(key=lambda window: window.tokens.tobytes())
        logits = [np.zeros((len(candidates.pairs), self.context.schema.width), np.float32) for candidates in documents]
        for indices in by_length([len(window.tokens) for window in windows], _PREDICTION_TOKENS):
            chosen = [windows[index] for index in indices]
            batch = self.network.collate(chosen, knowledge)
            scores = self.network(batch, self.network.embed(batch)).cpu().numpy()
            ends = np.cumsum([len(window.rows) for window in chosen])
            for window, end in zip(chosen, ends, strict=True):
                logits[window.document][window.rows] = scores[end - len(window.rows) : end]
        return logits

    def _windows(self, documents: Sequence[Candidates]) -> list[Window]:
        names, encoder = self.settings.names, self.network.encoder
        hide = names == "hide" or (names == "auto" and self.context.schema.scope != "window")
        size = min(self.settings.window, encoder.longest)
        return make_windows(documents, encoder.tokenizer, size, hide, self.settings.statistics == "hide")

    def _knowledge(self, documents: Sequence[Candidates]) -> list[Floats]:
        mentions = [candidates.mentions if len(candidates.pairs) else () for candidates in documents]
        return self.context.knowledge.features(mentions)

    def save(self, folder: Path) -> None:
        save_network(self.network, self.network.encoder, folder)

    @classmethod
    def load(cls, folder: Path, context: Context, settings: OnePassSettings) -> Self:
        model = cls(Encoder(str(folder / "encoder"), as_stored=True), context, settings)
        load_head(model.network, folder)
        make_ready(model.network, model.network.encoder, context.device, context.precision)
        return model
