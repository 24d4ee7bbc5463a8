"""What `rank` is asked."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Query:
    """A set of terms to rank entities for, such as a patient's phenotypes."""

    terms: Sequence[str]
    """The ids of the terms that are present."""
    excluded: Sequence[str] = ()
    """The ids of the terms that were looked for and are absent."""
    id: str = "query"

    def __post_init__(self) -> None:
        for name in ("terms", "excluded"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
