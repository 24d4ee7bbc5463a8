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
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn

from ddirel.nn.context import Context
from ddirel.nn.hardware import placement
from ddirel.nn.optimiser import Optimiser
from ontoembed import Error
from ontoembed.core.progress import track
from ontoembed.io.atomic import atomic_file

log = logging.getLogger(__name__)
Batch = TypeVar("Batch")

_FEWEST_STEPS = 300
_MOST_EPOCHS = 15
_SMALLEST_BATCH = 96
_SECONDS_BETWEEN_CHECKPOINTS = 15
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
    checkpoint = task.checkpoints and task.checkpoints / "state.safetensors"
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
            with atomic_file(checkpoint) as staged:
                save_file(optimiser.state(), staged, {"history": json.dumps(task.history)})
        log.info(f"{name}, epoch {epoch + 1} of {epochs}: loss {loss:.3f}, held-out F1 {f1:.3f}, {seconds:.0f} s")
    optimiser.use(optimiser.best)
    network.eval()


def _restore(checkpoint: Path, optimiser: Optimiser) -> list[dict[str, float]]:
    with safe_open(checkpoint, "pt") as saved:
        for name, tensor in optimiser.state().items():
            tensor.copy_(saved.get_tensor(name))
        return list(json.loads(saved.metadata()["history"]))
