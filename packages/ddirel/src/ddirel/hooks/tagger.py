"""How a plugin describes a tagger."""

from dataclasses import KW_ONLY, dataclass

from ontoembed.core.registry import Code
from ontoembed.core.settings import NoSettings


@dataclass(frozen=True)
class TaggerModel:
    """A way to find mentions in raw text."""

    name: str
    """What `--tagger-model` calls it."""
    summary: str
    """One line for `ddirel plugins`."""
    tagger: Code
    """A class that follows ddirel.Tagger."""
    settings: type = NoSettings
    """A dataclass of its options. One that the relation model has too, such as `encoder`, is given to both."""

    _: KW_ONLY
    resources: Code | None = None
    """As for `Model`."""
