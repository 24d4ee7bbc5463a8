"""What a whole document tells about the mentions that were found in its single sentences."""

import re
from collections.abc import Sequence

import numpy as np

from ddirel.mentions.spans import TaggedSpan
from ontoembed import find_abbreviations

_SHORTEST_REPEATED = 5
# What follows a name in "Smith et al.", "(Smith, 2010)" and "Smith and Jones (2010)".
_CITED = re.compile(r",? et\.? al\b|(?:,? (?:and|&) [A-Z]\w+)?(?:, | \()(?:19|20)\d\d[a-z]?[);]")


def repeat_spans(text: str, spans: Sequence[TaggedSpan]) -> list[TaggedSpan]:
    """The spans, and the other places that have the text of one. A name keeps its sense throughout a document."""
    repeated = list(spans)
    taken = np.zeros(len(text), dtype=bool)
    for span in spans:
        taken[span.start : span.end] = True
    by_name = {
        text[span.start : span.end].lower(): span for span in spans if span.end - span.start >= _SHORTEST_REPEATED
    }
    lower = text.lower()
    for name, span in by_name.items() if len(lower) == len(text) else ():
        start = lower.find(name)
        while start >= 0:
            end = start + len(name)
            is_word = not (lower[start - 1 : start].isalnum() or lower[end : end + 1].isalnum())
            if is_word and not taken[start:end].any():
                repeated.append(span._replace(start=start, end=end))
                taken[start:end] = True
            start = lower.find(name, end)
    return sorted(repeated)


def apply_document_rules(text: str, spans: Sequence[TaggedSpan]) -> list[TaggedSpan]:
    """The spans without cited authors, and with abbreviations treated like what they stand for.

    After "atopic dermatitis (AD)" no "AD" is a drug, and after "hydrochlorothiazide (HCTZ)" every "HCTZ" is one.
    """
    kept = {(x.start, x.end): x for x in spans if not (text[x.start].isupper() and _CITED.match(text, x.end))}
    if not kept:
        return []
    by_end = {span.end: span for span in kept.values()}
    taken = np.zeros(len(text), dtype=bool)
    for start, end in kept:
        taken[start:end] = True
    first_definitions = {definition.short: (definition, uses) for definition, uses in find_abbreviations(text)[::-1]}
    for definition, uses in first_definitions.values():
        long_form = by_end.get(definition.end)
        holds_a_mention = taken[definition.start : definition.end].any()
        for start, end in uses:
            if not holds_a_mention:
                kept.pop((start, end), None)
            elif long_form and not taken[start:end].any():
                kept[start, end] = long_form._replace(start=start, end=end)
                taken[start:end] = True
    return sorted(kept.values())
