"""The plugin hooks, and the light descriptions that they return. Built-ins use the same hooks."""

from dataclasses import dataclass

import pluggy

from ontoembed.support.registry import Code, Registry
from ontoembed.support.settings import NoSettings

hookspec = pluggy.HookspecMarker("ddirel")
hookimpl = pluggy.HookimplMarker("ddirel")
"""Marks a function of a plugin as one of ddirel's hooks."""


@dataclass(frozen=True)
class Format:
    """A format of documents or of predictions. It has a reader, a writer or both."""

    name: str
    summary: str
    recognises: Code | None = None
    """(File) -> bool, from the content."""
    read: Code | None = None
    """(File, settings) -> Iterator[Document | InputError]: an error stands for a document that is faulty."""
    settings: type = NoSettings
    write: Code | None = None
    """(Iterable[Document], TextIO) -> None, for a format that holds all documents in one file."""
    files: Code | None = None
    """(Document) -> {suffix: content}, for a format with files for each document."""
    suffix: str = ""
    """Of an output file, from which the format is then known."""


@dataclass(frozen=True)
class KnowledgeSource:
    """A kind of thing that `--ontology NAME:ARGUMENT,OPTION=VALUE` can name."""

    name: str
    summary: str
    open: Code
    """(argument, {option: [values]}) -> ddirel.Source"""
    load: Code
    """(Path) -> Source, from the folder that its `save` filled."""


@dataclass(frozen=True)
class Model:
    """A way to score candidate pairs."""

    name: str
    summary: str
    classifier: Code
    """A class that follows ddirel.Classifier."""
    settings: type = NoSettings


class Hooks:
    @hookspec
    def ddirel_models(self) -> list[Model]:  # type: ignore[empty-body]
        """The relation models that a plugin gives."""

    @hookspec
    def ddirel_knowledge_sources(self) -> list[KnowledgeSource]:  # type: ignore[empty-body]
        """The knowledge sources that a plugin gives."""

    @hookspec
    def ddirel_formats(self) -> list[Format]:  # type: ignore[empty-body]
        """The formats that a plugin reads or writes."""


registry = Registry(
    "ddirel",
    Hooks,
    ["ddirel.formats.builtin", "ddirel.knowledge.builtin", "ddirel.models.builtin", "ddirel.models.papers.builtin"],
)
plugged = registry.plugged
"""`with plugged(*plugins):` uses modules or objects that have hooks, without packaging them."""


def formats() -> dict[str, Format]:
    return registry.all("ddirel_formats")


def knowledge_sources() -> dict[str, KnowledgeSource]:
    return registry.all("ddirel_knowledge_sources")


def models() -> dict[str, Model]:
    return registry.all("ddirel_models")
