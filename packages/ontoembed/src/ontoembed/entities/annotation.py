"""One row of a file of annotations, and how often it says that its term occurs."""

import re
from functools import lru_cache
from typing import NamedTuple

NOMINAL_CASES = 5
"""A frequency that is given without counts weighs as much as this many cases."""
_HPO_FREQUENCIES = {
    "HP:0040280": 1.0,  # obligate
    "HP:0040281": 0.895,  # very frequent: the middle of 80% to 99%
    "HP:0040282": 0.545,  # frequent
    "HP:0040283": 0.17,  # occasional
    "HP:0040284": 0.025,  # very rare
    "HP:0040285": 0.0,  # excluded
}


class Frequency(NamedTuple):
    """`seen` of `examined` cases showed the term. Both are 0 if the row does not say."""

    seen: float = 0
    examined: float = 0

    @property
    def is_zero(self) -> bool:
        """Whether the term was looked for and never seen."""
        return self.examined > 0 and self.seen == 0


class Annotation(NamedTuple):
    entity: str
    term: str
    """Empty if the entity is listed without one."""
    label: str = ""
    negated: bool = False
    evidence: str = ""
    aspect: str = ""
    frequency: Frequency = Frequency()
    source: str = ""
    """The database that the row is from, such as OMIM."""
    synonyms: str = ""
    """Other names of the entity, with bars between them."""


@lru_cache(maxsize=10_000)
def parse_frequency(text: str) -> Frequency | None:
    """From `3/12`, `25%`, `0.25` or one of HPO's frequency terms. None if the text is none of these."""
    if text in ("", "-"):
        return Frequency()
    if counts := re.fullmatch(r"(\d+) ?/ ?(\d+)", text):
        seen, examined = map(int, counts.groups())
        return Frequency(min(seen, examined), examined)
    share = _HPO_FREQUENCIES.get(text)
    if number := re.fullmatch(r"(\d*\.?\d+) ?(%?)", text):
        share = float(number[1]) / (100 if number[2] else 1)
    if share is None or share > 1:
        return None
    return Frequency(share * NOMINAL_CASES, NOMINAL_CASES)
