"""What Zhang's model and BO-LSTM share: the parser, the masking, the ontology's uses and the three stages."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.data.schema import Schema
from ddirel.pairs.protocol import Context
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.pairs import Pairs
from ddirel.papers.features.parsing import Parser
from ddirel.papers.networks.classifier import NetworkClassifier
from ddirel.papers.networks.embeddings import Layer
from ontoembed import SettingError
from ontoembed.core.arrays import Ints
from ontoembed.io.tensors import Array


class DissertationClassifier(NetworkClassifier):
    @classmethod
    def find_resources(cls, context: Context, settings: Any) -> tuple[dict[str, Array], Parser | None]:
        if settings.uses_concepts and not context.knowledge.sources:
            raise SettingError(
                "Ancestors, concepts and treatments need an ontology. Give --ontology, or set them to none."
            )
        if settings.has_treatment("b", True) and settings.ancestors == "none":
            raise SettingError("Treatment B is for the ancestors' vectors. Add --ancestors common.")
        labels = context.schema.labels
        if settings.three_stage and (settings.three_stage not in labels or len(labels) < 2):
            raise SettingError(f"--three-stage sets one label apart from others. The corpus has: {', '.join(labels)}.")
        return {}, Parser(settings.parser) if cls.parses(settings) else None

    def inputs(self, pairs: Pairs) -> Inputs:
        negations = self.settings.path == "negations"
        return replace(super().inputs(pairs), parser=self.parser, masking=self.settings.masking, negations=negations)

    def build(self, inputs: Inputs) -> nn.Module:
        if not (label := self.settings.three_stage):
            return super().build(inputs)
        return Stages(lambda classes: self.architecture(inputs, self.settings, classes), self.context.schema, label)


class Stages(Layer):
    """Three networks that share no weight: whether a pair is related; whether by one label; and by which other.

    An outcome's log probability is the sum over the stages that lead to it. So one cross-entropy trains each network
    on its own question, and only on the pairs that reach it.
    """

    def __init__(self, build: Callable[[int], nn.Module], schema: Schema, label: str) -> None:
        super().__init__()
        self._apart = np.array([label in dict(outcome) for outcome in schema.outcomes])
        self._others = ~self._apart & (np.arange(len(schema.outcomes)) > 0)
        self.related, self.apart, self.other = map(
            build, (2, 1 + int(self._apart.sum()), max(int(self._others.sum()), 1))
        )

    def forward(self, inputs: Inputs, rows: Ints) -> Tensor:
        first = self.related(inputs, rows).float().log_softmax(dim=1)
        second, third = (
            self._stage(network, inputs, rows, reaching, int(size))
            for network, reaching, size in (
                (self.apart, self._apart | self._others, 1 + self._apart.sum()),
                (self.other, self._others, self._others.sum()),
            )
        )
        joined = torch.cat([first[:, :1], first[:, 1:] + second[:, 1:], first[:, 1:] + second[:, :1] + third], dim=1)
        outcomes = np.concatenate([[0], np.flatnonzero(self._apart), np.flatnonzero(self._others)])
        return joined[:, self.tensor(np.argsort(outcomes))]

    def _stage(self, network: nn.Module, inputs: Inputs, rows: Ints, reaching: Array, size: int) -> Tensor:
        """Log probabilities. In training they are even for a pair whose outcome is decided earlier."""
        asked = np.flatnonzero(reaching[inputs.pairs.targets[rows]]) if self.training else np.arange(len(rows))
        logits = torch.zeros(len(rows), size, device=self._sample.device)
        if len(asked) and size > 1:
            logits[self.tensor(asked)] = network(inputs, rows[asked]).float()
        return logits.log_softmax(dim=1)
