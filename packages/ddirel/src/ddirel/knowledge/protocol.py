"""The knowledge protocol: all that a model sees of an ontology."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from ddirel.data.document import Mention
from ontoembed.core.arrays import Floats


class Source(Protocol):
    """Concepts with names and vectors. Every method takes a batch."""

    @property
    def dim(self) -> int:
        """The length of a vector."""

    @property
    def description(self) -> str:
        """For the model's card: what this is, and the licence of any vocabulary in it."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever the links or the vectors would."""

    def link(self, mentions: Sequence[Mention], texts: Sequence[str] = ()) -> list[str | None]:
        """The concept of each of `mentions`. A known id among its `concepts` wins over its name.

        `texts`, if given, has each mention's document, which may define an abbreviation.
        """

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        """For each of `texts`, the start, end and concept of the names in it."""

    def vectors(self, concepts: Sequence[str]) -> Floats:
        """A row of `dim` numbers for each of `concepts`."""

    def ancestors(self, concepts: Sequence[str]) -> list[list[str]]:
        """For each of `concepts`, the more general ones, nearest first."""

    def save(self, folder: Path) -> None:
        """Fill the empty `folder` with all that the source's `load` needs."""


@runtime_checkable
class LabelledSource(Protocol):
    """What a source may add to `Source`, so that results show its names and users can ask by them."""

    def labels(self, concepts: Sequence[str]) -> list[str]:
        """The preferred name of each of `concepts`."""

    def lookup(self, name: str) -> str:
        """The one concept that a user means by a `name` or an id. Otherwise raise `NotFoundError`, with advice."""


@runtime_checkable
class TypedSource(Protocol):
    """What a source may add to `Source`, so that a tagger can tell drugs from genes, for example."""

    def types(self, concepts: Sequence[str]) -> list[frozenset[str]]:
        """The semantic types of each of `concepts`."""
