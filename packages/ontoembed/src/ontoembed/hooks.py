"""The plugin hooks, and the light descriptions that they return. Built-ins use the same hooks."""

from dataclasses import dataclass

import pluggy

from ontoembed.core.registry import Code, Registry
from ontoembed.core.settings import NoSettings

hookspec = pluggy.HookspecMarker("ontoembed")
hookimpl = pluggy.HookimplMarker("ontoembed")
"""Marks a function of a plugin as one of ontoembed's hooks."""


@dataclass(frozen=True)
class Reader:
    """A format of ontologies."""

    name: str
    summary: str
    recognises: Code
    """(InputFile) -> bool, from the content."""
    read: Code
    """(InputFile, Draft, settings) -> None: adds what the source states to the draft."""
    settings: type = NoSettings
    """A dataclass whose fields become options of `load_ontology` and of the commands."""
    fallback: bool = False
    """Whether it takes so many files that every other reader must be asked first."""


@dataclass(frozen=True)
class Method:
    """A way to turn an ontology into vectors."""

    name: str
    summary: str
    fit: Code
    """(Ontology, settings) -> Embedding"""
    settings: type
    """A dataclass with at least `dim` and `seed`."""
    encode: Code | None = None
    """(Embedding, Sequence[NewConcept]) -> vectors, for a method that can embed concepts it has not seen."""
    update: Code | None = None
    """(Ontology, settings, previous Embedding) -> Embedding in the previous one's space, for `train --from`.
    Without it, `fit` trains anew and the vectors are rotated onto the previous ones."""


@dataclass(frozen=True)
class Exporter:
    """A format of vectors."""

    name: str
    summary: str
    suffixes: tuple[str, ...]
    write: Code
    """(Embedding, Path) -> None. Files that it writes beside the path are delivered with it."""
    keeps_metric: bool = False
    """Whether the format records how vectors are compared. If not, any metric but cosine goes into a file beside it."""


class Hooks:
    @hookspec
    def ontoembed_readers(self) -> list[Reader]:  # type: ignore[empty-body]
        """The formats of ontologies that a plugin reads."""

    @hookspec
    def ontoembed_methods(self) -> list[Method]:  # type: ignore[empty-body]
        """The embedding methods that a plugin gives."""

    @hookspec
    def ontoembed_exporters(self) -> list[Exporter]:  # type: ignore[empty-body]
        """The formats of vectors that a plugin writes."""


registry = Registry(
    "ontoembed", Hooks, ["ontoembed.readers.builtin", "ontoembed.methods.builtin", "ontoembed.embedding.builtin"]
)
plugged = registry.plugged
"""`with plugged(*plugins):` uses modules or objects that have hooks, without packaging them."""


def readers() -> dict[str, Reader]:
    """Every reader of ontologies, by name."""
    return registry.all(Reader)


def methods() -> dict[str, Method]:
    """Every embedding method, by name."""
    return registry.all(Method)


def method_settings() -> dict[str, type]:
    """The settings dataclass of every method, by its name."""
    return {name: method.settings for name, method in methods().items()}


def exporters() -> dict[str, Exporter]:
    """Every format of vectors, by name."""
    return registry.all(Exporter)
