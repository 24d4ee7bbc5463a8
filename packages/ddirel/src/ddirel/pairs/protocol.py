"""What a relation model is given, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, Self

from ddirel.nn.context import Context as Context
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Floats


@dataclass(frozen=True)
class Task:
    """One run of training a classifier."""

    context: Context
    """The schema, the knowledge and the hardware."""
    training: Sequence[Candidates]
    """The documents to learn from."""
    held_out: Sequence[Candidates]
    """For choosing when to stop; never to be learnt from."""
    seed: int = 0
    """The same seed must give the same model."""
    checkpoints: Path | None = None
    """A folder, not yet made, in which to keep progress. What is found there belongs to this very task."""
    history: list[dict[str, float]] = field(default_factory=list)
    """To be filled with the `epoch`, `loss`, held-out `f1` and `seconds` of each epoch, if there are epochs."""
    correcting: bool = False
    """The model that training goes on from is only to be corrected, so it should change little."""

    def stage(self, name: str) -> "Task":
        """The same task for another network, with checkpoints and a history of its own.

        Args:
            name: Of the subfolder for its checkpoints.
        """
        return replace(self, checkpoints=self.checkpoints and self.checkpoints / name, history=[])


class Classifier(Protocol):
    """Scores pairs of mentions. Candidates, pooling, calibration and thresholds are done around it."""

    @classmethod
    def fit(cls, task: Task, settings: Any, start: Self | None = None) -> Self:
        """Learn from `task.training`.

        Args:
            task: The documents, with each pair's `targets`.
            settings: An instance of the model's settings class.
            start: A trained classifier to go on from.
        """

    def predict(self, documents: Sequence[Candidates]) -> list[Floats]:
        """Score every candidate pair.

        Args:
            documents: Their relations are hidden.

        Returns:
            For each document, logits with a row for each of its `pairs` and a column for each of the schema's
            `outcomes`. A model that declares `qualifiers` gives `schema.width` columns.
        """

    def save(self, folder: Path) -> None:
        """Write all that `load` needs.

        Args:
            folder: It is empty. No pickle and no text of the corpus may go there.
        """

    @classmethod
    def load(cls, folder: Path, context: Context, settings: Any) -> Self:
        """The inverse of `save`.

        Args:
            folder: The one that `save` filled.
            context: The schema and knowledge of training, and today's hardware.
            settings: Those of training.
        """
