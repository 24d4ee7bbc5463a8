"""How a plugin describes a knowledge source."""

from dataclasses import dataclass
from typing import ClassVar

from ontoembed.core.registry import Code


@dataclass(frozen=True)
class UncheckedOptions:
    """Stands for the settings of a source that has no settings class, and checks its options itself."""


@dataclass(frozen=True)
class KnowledgeSource:
    """A kind of thing that `--ontology NAME:ARGUMENT,OPTION=VALUE` can name."""

    name: str
    summary: str
    open: Code
    """(argument, settings) -> ddirel.Source"""
    load: Code
    """(Path) -> Source, from the folder that its `save` filled."""
    settings: type = UncheckedOptions
    """A dataclass with a field for each OPTION. Without one, `open` gets the options as {option: [texts]}."""
    forwarded_settings: Code | None = None
    """() -> further settings classes, for a source that hands options on to other plugins. `open` gets those that were
    given as keyword arguments."""

    shares_options: ClassVar[bool] = False
    """Its settings are written inside `--ontology`, so they cannot clash with those of other plugins."""
