"""What a tagger is given, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self

from ddirel.data.document import Document
from ddirel.nn.context import Context


@dataclass(frozen=True)
class TaggerTask:
    """One run of training a tagger."""

    context: Context
    """The schema, the knowledge and the hardware."""
    training: Sequence[Document]
    """The documents to learn from, with their sentences and all their mentions."""
    held_out: Sequence[Document]
    """For choosing when to stop; never to be learnt from. There may be none."""
    seed: int = 0
    """The same seed must give the same tagger."""
    checkpoints: Path | None = None
    """A folder, not yet made, in which to keep progress. What is found there belongs to this very task."""
    history: list[dict[str, float]] = field(default_factory=list)
    """To be filled with the `epoch`, `loss`, held-out `f1` and `seconds` of each epoch, if there are epochs."""
    correcting: bool = False
    """The tagger that training goes on from is only to be corrected, so it should change little."""


class Tagger(Protocol):
    """Finds the mentions in raw text. Linking them to concepts is done afterwards."""

    @classmethod
    def fit(cls, task: TaggerTask, settings: Any, start: Self | None = None) -> Self:
        """Learn from `task.training`. A tagger that comes trained may ignore it.

        Args:
            task: The documents and the schema.
            settings: An instance of the tagger's settings class.
            start: A trained tagger to go on from.
        """

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        """Find mentions.

        Args:
            documents: They have sentences.

        Returns:
            The same documents with the mentions that were found and no others. Each mention lies in one sentence, has
            an id of its own and one of the schema's `entity_types`.
        """

    def save(self, folder: Path) -> None:
        """Write all that `load` needs.

        Args:
            folder: It is empty. No pickle and no sentence of the corpus may go there.
        """

    @classmethod
    def load(cls, folder: Path, context: Context, settings: Any) -> Self:
        """The inverse of `save`.

        Args:
            folder: The one that `save` filled.
            context: The schema and knowledge of training, and today's hardware.
            settings: Those of training.
        """
