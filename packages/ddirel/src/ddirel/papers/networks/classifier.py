"""Trains, runs and stores any of the papers' networks."""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.nn.hardware import placement
from ddirel.nn.loop import optimise
from ddirel.nn.weights import load_tensors, save_tensors
from ddirel.pairs.calibration import held_out_f1
from ddirel.pairs.candidates import Candidates
from ddirel.pairs.protocol import Context, Task
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.pairs import Pairs
from ddirel.papers.features.parsing import Parser
from ddirel.papers.features.stored import WORD_VECTORS, load_complete
from ddirel.papers.features.word_vectors import word_vectors
from ddirel.papers.settings import NetworkSettings, WordSettings
from ontoembed import SettingError
from ontoembed.core.arrays import Floats, Ints
from ontoembed.io.tensors import Array, save_arrays

_PAIRS_AT_ONCE = 256
_FEWEST_STEPS, _SMALLEST_BATCH = 32, 4  # in an epoch: a small corpus gets smaller batches
_FREE_TO_CHANGE = {field.name for field in dataclasses.fields(NetworkSettings)}


class NetworkClassifier:
    """See `Classifier` for the methods."""

    architecture: ClassVar[type[nn.Module]]
    """Made from inputs, the settings and the number of classes. It maps inputs and some rows of them to logits."""
    network: nn.Module

    def __init__(self, context: Context, settings: Any, arrays: dict[str, Array], parser: Parser | None) -> None:
        self.context, self.settings, self.arrays, self.parser = context, settings, arrays, parser

    @classmethod
    def find_resources(cls, context: Context, settings: Any) -> tuple[dict[str, Array], Parser | None]:
        """Check the settings, and find what they need outside the corpus, before the long work starts."""
        return {}, None

    def inputs(self, pairs: Pairs) -> Inputs:
        return Inputs(pairs, self.context.knowledge, self.arrays)

    def build(self, inputs: Inputs) -> nn.Module:
        return self.architecture(inputs, self.settings, len(self.context.schema.outcomes))

    @classmethod
    def fit(cls, task: Task, settings: Any, start: Self | None = None) -> Self:
        return cls.fit_to(Pairs.to_learn(task.training, task.context.schema, settings), task, settings, start)

    @classmethod
    def fit_to(cls, pairs: Pairs, task: Task, settings: Any, start: Self | None = None) -> Self:
        """`fit`, given the task's training pairs."""
        context = task.context
        if start:
            before, now = dataclasses.asdict(start.settings), dataclasses.asdict(settings)
            if changed := [name for name in now if now[name] != before[name] and name not in _FREE_TO_CHANGE]:
                raise SettingError(f"Going on from a model keeps its {changed[0]}. Leave that out, or train anew.")
        arrays, parser = (start.arrays, start.parser) if start else cls.find_resources(context, settings)
        model = cls(context, settings, arrays, parser)
        training = model.inputs(pairs)
        held_out = model.inputs(Pairs(task.held_out, context.schema, settings))
        if isinstance(settings, WordSettings) and not start:
            model.arrays |= word_vectors(settings, pairs.tokens.documents)
        torch.manual_seed(task.seed)
        network = model.network = start.network.float() if start else model.build(training)
        targets = pairs.targets
        weights = torch.from_numpy(class_weights(targets, len(context.schema.outcomes), settings))
        size = min(settings.batch_size, max(len(targets) // _FEWEST_STEPS, _SMALLEST_BATCH))

        def backward(rows: Ints, _progress: float) -> float:
            logits = network(training, rows).float()
            wanted = torch.as_tensor(targets[rows], device=logits.device)
            loss = nn.functional.cross_entropy(logits, wanted, weights.to(logits.device), reduction="sum") / size
            torch.autograd.backward(loss)
            return loss.item()

        optimise(
            "Relations",
            network,
            {settings.learning_rate: list(network.parameters())},
            task,
            settings.epochs,
            lambda rng: np.split(rng.permutation(len(targets)), range(size, len(targets), size)),
            backward,
            lambda: held_out_f1(task.held_out, model._logits(held_out)),
        )
        return model

    def predict(self, documents: Sequence[Candidates]) -> list[Floats]:
        return self._logits(self.inputs(Pairs(documents, self.context.schema, self.settings)))

    def _logits(self, inputs: Inputs) -> list[Floats]:
        return inputs.pairs.by_document(in_batches(self.network, inputs, len(self.context.schema.outcomes)))

    def save(self, folder: Path) -> None:
        save_arrays(folder / "features.safetensors", self.arrays)
        weights = {name: value.float() for name, value in self.network.state_dict().items()}
        save_tensors(folder / "network.safetensors", weights)
        if self.parser:
            self.parser.save(folder / "parser")

    @classmethod
    def load(cls, folder: Path, context: Context, settings: Any) -> Self:
        parser = Parser(str(folder / "parser")) if cls.parses(settings) else None
        model = cls(
            context, settings, load_complete(folder / "features.safetensors", cls.array_names(settings)), parser
        )
        model.network = model.build(model.inputs(Pairs([], context.schema, settings)))
        load_tensors(model.network, folder / "network.safetensors")  # which also tells if a vocabulary is missing
        model.network.to(*placement(context.device, context.precision)).eval()
        return model

    @staticmethod
    def array_names(settings: Any) -> tuple[str, ...]:
        """Those of `arrays` that are not vocabularies."""
        return WORD_VECTORS

    @staticmethod
    def parses(settings: Any) -> bool:
        """Whether the network reads tags or paths."""
        return False


@torch.inference_mode()
def in_batches(function: Callable[[Inputs, Ints], Tensor], inputs: Inputs, width: int) -> Floats:
    """(pairs, width): the function's result for every pair."""
    results = np.zeros((len(inputs.pairs), width), np.float32)
    order = np.argsort(np.ptp(inputs.pairs.places, axis=1), kind="stable")
    for start in range(0, len(order), _PAIRS_AT_ONCE):
        rows = order[start : start + _PAIRS_AT_ONCE]
        results[rows] = function(inputs, rows).float().cpu().numpy()
    return results


def class_weights(targets: Ints, classes: int, settings: NetworkSettings) -> Floats:
    """Their mean over the targets is 1."""
    weights = np.where(np.arange(classes) > 0, settings.related_weight, 1 - settings.related_weight)
    if settings.class_weights:
        weights /= np.maximum(np.bincount(targets, minlength=classes), 1)
    return np.asarray(weights / weights[targets].mean(), np.float32)
