"""How a plugin describes a knowledge source."""

from dataclasses import dataclass

from ontoembed.core.registry import Code


@dataclass(frozen=True)
class KnowledgeSource:
    """A kind of thing that `--ontology NAME:ARGUMENT,OPTION=VALUE` can name."""

    name: str
    summary: str
    open: Code
    """(argument, {option: [values]}) -> ddirel.Source"""
    load: Code
    """(Path) -> Source, from the folder that its `save` filled."""
