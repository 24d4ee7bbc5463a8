"""How a plugin describes a relation model."""

from dataclasses import KW_ONLY, dataclass

from ontoembed.core.registry import Code
from ontoembed.core.settings import NoSettings


@dataclass(frozen=True)
class Model:
    """A way to score candidate pairs."""

    name: str
    """What `--model` calls it."""
    summary: str
    """One line for `ddirel plugins`."""
    classifier: Code
    """A class that follows ddirel.Classifier."""
    settings: type = NoSettings
    """A dataclass of its options."""

    _: KW_ONLY
    resources: Code | None = None
    """(settings) -> list[Path]: fetches and checks the files that training needs, before any corpus is read."""
    tagger: str | None = None
    """The tagger that suits it, unless the user chooses. By default one that needs no pretrained model."""
    qualifiers: bool = False
    """It also learns the precipitant, the change and negation, where the corpus has them."""
