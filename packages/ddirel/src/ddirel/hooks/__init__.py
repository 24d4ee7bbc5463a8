"""The plugin hooks, and the light descriptions that they return. Built-ins use the same hooks."""

import pluggy

from ddirel.hooks.format import Format as Format
from ddirel.hooks.knowledge_source import KnowledgeSource as KnowledgeSource
from ddirel.hooks.model import Model as Model
from ddirel.hooks.tagger import TaggerModel as TaggerModel
from ontoembed.core.registry import Registry

hookspec = pluggy.HookspecMarker("ddirel")
hookimpl = pluggy.HookimplMarker("ddirel")
"""Marks a function of a plugin as one of ddirel's hooks."""


class Hooks:
    @hookspec
    def ddirel_models(self) -> list[Model]:  # type: ignore[empty-body]
        """The relation models that a plugin gives."""

    @hookspec
    def ddirel_taggers(self) -> list[TaggerModel]:  # type: ignore[empty-body]
        """The taggers that a plugin gives."""

    @hookspec
    def ddirel_knowledge_sources(self) -> list[KnowledgeSource]:  # type: ignore[empty-body]
        """The knowledge sources that a plugin gives."""

    @hookspec
    def ddirel_formats(self) -> list[Format]:  # type: ignore[empty-body]
        """The formats that a plugin reads or writes."""


registry = Registry(
    "ddirel",
    Hooks,
    [
        "ddirel.formats.builtin",
        "ddirel.results.builtin",
        "ddirel.knowledge.builtin",
        "ddirel.mentions.builtin",
        "ddirel.models.builtin",
        "ddirel.papers.builtin",
    ],
)
plugged = registry.plugged
"""`with plugged(*plugins):` uses modules or objects that have hooks, without packaging them."""


def formats() -> dict[str, Format]:
    return registry.all(Format)


def knowledge_sources() -> dict[str, KnowledgeSource]:
    return registry.all(KnowledgeSource)


def models() -> dict[str, Model]:
    return registry.all(Model)


def taggers() -> dict[str, TaggerModel]:
    return registry.all(TaggerModel)
