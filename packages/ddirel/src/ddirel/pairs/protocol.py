"""What a relation model is given, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, Self

from ddirel.data.schema import Schema
from ddirel.knowledge.combined import Knowledge
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Floats


@dataclass(frozen=True)
class Context:
    """What a model needs both when it is trained and when it is loaded."""

    schema: Schema
    knowledge: Knowledge
    device: str = "auto"
    precision: str = "auto"


@dataclass(frozen=True)
class Task:
    """One run of training."""

    context: Context
    training: Sequence[Candidates]
    held_out: Sequence[Candidates]
    """For choosing when to stop; never to be learnt from."""
    seed: int = 0
    checkpoints: Path | None = None
    """A folder, not yet made, in which to keep progress. What is found there belongs to this very task."""
    history: list[dict[str, float]] = field(default_factory=list)
    """To be filled with the `epoch`, `loss`, held-out `f1` and `seconds` of each epoch, if there are epochs."""

    def stage(self, name: str) -> "Task":
        """The same task for another network, with its own checkpoints and history."""
        return replace(self, checkpoints=self.checkpoints and self.checkpoints / name, history=[])


class Classifier(Protocol):
    """Scores pairs of mentions. Candidates, pooling, calibration and thresholds are done around it."""

    @classmethod
    def fit(cls, task: Task, settings: Any, start: Self | None = None) -> Self:
        """Learn from `task.training`, going on from `start` if it is given."""

    def predict(self, documents: Sequence[Candidates]) -> list[Floats]:
        """For each document, logits of shape (its `pairs`, the schema's `outcomes`)."""

    def save(self, folder: Path) -> None:
        """Fill an empty folder. No pickle and no text of the corpus may go there."""

    @classmethod
    def load(cls, folder: Path, context: Context, settings: Any) -> Self:
        """The inverse of `save`."""
