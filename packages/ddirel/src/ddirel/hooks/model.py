"""How a plugin describes a relation model."""

from dataclasses import dataclass

from ontoembed.core.registry import Code
from ontoembed.core.settings import NoSettings


@dataclass(frozen=True)
class Model:
    """A way to score candidate pairs."""

    name: str
    summary: str
    classifier: Code
    """A class that follows ddirel.Classifier."""
    settings: type = NoSettings
