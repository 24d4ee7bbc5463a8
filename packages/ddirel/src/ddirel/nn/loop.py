"""The training loop that all torch models share: epochs, choice of the best, and resuming."""

import json
import logging
import math
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
import torch
from torch import nn

from ddirel.nn.context import Context
from ddirel.nn.hardware import placement
from ddirel.nn.optimiser import Optimiser
from ddirel.nn.weights import read_tensors, save_tensors
from ontoembed import Error
from ontoembed.core.progress import track
from ontoembed.io.atomic import atomic_folder

log = logging.getLogger(__name__)
Batch = TypeVar("Batch")

_FEWEST_STEPS = 300
_MOST_EPOCHS = 15
_SMALLEST_BATCH = 96
_SECONDS_BETWEEN_CHECKPOINTS = 15
_CHECKPOINT_PARTS = 11
# Held-out scores are noisy, and a later epoch has learnt more: it wins unless it is clearly worse.
_TOLERANCE = 0.005
_CORRECTING_EPOCHS = 3
_CORRECTING_RATE = 0.25
"""The share of the usual learning rates at which a trained network is corrected."""


class Run(Protocol):
    """What the loop needs of a classifier's or a tagger's task."""

    @property
    def context(self) -> Context: ...
    @property
    def seed(self) -> int: ...
    @property
    def checkpoints(self) -> Path | None: ...
    @property
    def history(self) -> list[dict[str, float]]: ...
    @property
    def correcting(self) -> bool: ...


def schedule(tokens: int, epochs: int, batch: int, correcting: bool = False) -> tuple[int, int]:
    """The usual epochs and tokens a batch; or, so that a small corpus gets enough steps, more of fewer."""
    if correcting:
        return _CORRECTING_EPOCHS, batch
    wanted = _FEWEST_STEPS * batch
    batch = min(batch, max(int(batch * math.sqrt(tokens * epochs / wanted)), _SMALLEST_BATCH))
    return max(epochs, min(_FEWEST_STEPS * batch // tokens, _MOST_EPOCHS)), batch


def optimise(
    name: str,
    network: nn.Module,
    groups: Mapping[float, Sequence[nn.Parameter]],
    task: Run,
    epochs: int,
    batches: Callable[[np.random.Generator], Sequence[Batch]],
    backward: Callable[[Batch, float], float],
    validate: Callable[[], float],
) -> None:
    """Train an fp32 network, and leave it on the task's device with the averaged weights of its best epoch.

    `groups` holds the parameters by learning rate. `batches` gives those of an epoch. `backward` takes one of them
    and the share of the training that is done, computes gradients and returns the loss. `validate` gives held-out F1.
    A correction learns more slowly, and keeps its last epoch.
    """
    device, dtype = placement(task.context.device, task.context.precision)
    if task.correcting:
        groups = {rate * _CORRECTING_RATE: parameters for rate, parameters in groups.items()}
    optimiser = Optimiser(groups, device)
    network.to(device, dtype)
    checkpoint = task.checkpoints and task.checkpoints / "state"
    if checkpoint and checkpoint.exists():
        task.history[:] = _restore(checkpoint, optimiser)
        log.info(f"{name}: resuming after epoch {len(task.history)}.")
    saved = time.monotonic()
    for epoch in range(len(task.history), epochs):
        # Seeded anew in each epoch, so that a resumed run equals an unbroken one.
        rng = np.random.default_rng([task.seed, epoch])
        torch.manual_seed(int(rng.integers(1 << 62)))
        started, losses, steps = time.perf_counter(), [], batches(rng)
        optimiser.use(optimiser.weights)
        network.train()
        for step, batch in enumerate(track(steps, f"{name}, epoch {epoch + 1} of {epochs}", len(steps))):
            progress = (epoch + step / len(steps)) / epochs
            losses.append(backward(batch, progress))
            if not math.isfinite(losses[-1]):
                raise Error(f"{name}: the loss is not a number in epoch {epoch + 1}. Lower the learning rate.")
            optimiser.step(progress)
        optimiser.use(optimiser.average)
        network.eval()
        f1 = validate()
        kept = task.correcting or f1 >= max((record["f1"] for record in task.history), default=0) - _TOLERANCE
        if kept:
            optimiser.keep_as_best()
        loss, seconds = float(np.mean(losses)), time.perf_counter() - started
        task.history.append({"epoch": epoch + 1, "loss": loss, "f1": f1, "seconds": seconds, "kept": kept})
        if checkpoint and time.monotonic() - saved >= _SECONDS_BETWEEN_CHECKPOINTS:
            saved = time.monotonic()
            _save(checkpoint, optimiser, task.history)
        log.info(f"{name}, epoch {epoch + 1} of {epochs}: loss {loss:.3f}, held-out F1 {f1:.3f}, {seconds:.0f} s")
    optimiser.use(optimiser.best)
    network.eval()


def _save(checkpoint: Path, optimiser: Optimiser, history: list[dict[str, float]]) -> None:
    """In several files of a folder, as writing one file takes twice its size in memory."""
    state = optimiser.state()
    names = list(state)
    with atomic_folder(checkpoint) as staged:
        for part in range(_CHECKPOINT_PARTS):
            save_tensors(staged / f"{part}.safetensors", {name: state[name] for name in names[part::_CHECKPOINT_PARTS]})
        (staged / "history.json").write_text(json.dumps(history), encoding="utf-8")


def _restore(checkpoint: Path, optimiser: Optimiser) -> list[dict[str, float]]:
    state = optimiser.state()
    for part in range(_CHECKPOINT_PARTS):
        for name, tensor in read_tensors(checkpoint / f"{part}.safetensors").items():
            state[name].copy_(tensor)
    return list(json.loads((checkpoint / "history.json").read_text(encoding="utf-8")))
