"""What a whole document tells about the mentions that were found in its single sentences."""

import re
from collections.abc import Sequence

import numpy as np

from ddirel.mentions.transformer.pieces import Found
from ontoembed import find_abbreviations

# What follows a name in "Smith et al.", "(Smith, 2010)" and "Smith and Jones (2010)".
_CITED = re.compile(r",? et\.? al\b|(?:,? (?:and|&) [A-Z]\w+)?(?:, | \()(?:19|20)\d\d[a-z]?[);]")


def settled(text: str, found: Sequence[Found]) -> list[Found]:
    """The mentions without cited authors, and with abbreviations treated like what they stand for.

    After "atopic dermatitis (AD)" no "AD" is a drug, and after "hydrochlorothiazide (HCTZ)" every "HCTZ" is one.
    """
    kept = {(x.start, x.end): x for x in found if not (text[x.start].isupper() and _CITED.match(text, x.end))}
    by_end = {x.end: x for x in kept.values()}
    taken = np.zeros(len(text), dtype=bool)
    for start, end in kept:
        taken[start:end] = True
    for definition, uses in {own[0].short: own for own in reversed(find_abbreviations(text))}.values():  # the first
        long, in_part = by_end.get(definition.end), taken[definition.start : definition.end].any()
        for start, end in uses:
            if not in_part:
                kept.pop((start, end), None)
            elif long and not taken[start:end].any():
                kept[start, end] = long._replace(start=start, end=end)
                taken[start:end] = True
    return sorted(kept.values())
