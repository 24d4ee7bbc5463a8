"""The classes by which a model learns who acts, what changes, and which relations the text denies."""

import numpy as np

from ddirel.data.document import Relation
from ddirel.data.schema import CHANGES, PRECIPITANTS, Argument, ordered_pair, outcomes_of, runs_backwards
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Ints

UNKNOWN = -1
"""The target of a pair from which a qualifier is not learnt."""


def qualifier_targets(candidates: Candidates) -> Ints:
    """For each decision and each qualifier of the schema, the index of the true class, or `UNKNOWN`."""
    document, schema = candidates.document, candidates.schema
    targets = np.full((len(candidates.decisions), len(schema.qualifiers)), UNKNOWN)
    if not schema.qualifiers:
        return targets
    row_of = {pair: row for row, pair in enumerate(candidates.argument_pairs())}
    for column, name in enumerate(schema.qualifiers):
        classes: dict[tuple[Argument, Argument], int]
        if name == "negated":
            if name in document.complete:
                targets[candidates.targets == 0, column] = 0
            denied = outcomes_of([r for r in document.relations or () if r.negated], schema.symmetric)
            classes = {pair: schema.outcomes.index(x) for pair, x in denied.items() if x in schema.outcomes}
        else:
            known = [r for r in document.affirmed if getattr(r, name) or name in document.complete]
            classes = {ordered_pair(relation): _class_of(relation, name) for relation in known}
        for pair in classes.keys() & row_of.keys():
            targets[row_of[pair], column] = classes[pair]
    return targets


def _class_of(relation: Relation, qualifier: str) -> int:
    if qualifier == "change":
        return CHANGES.index(relation.change)
    if relation.precipitant is None:
        return PRECIPITANTS.index(None)
    first_end = "tail" if runs_backwards(relation) else "head"
    return PRECIPITANTS.index("first" if relation.precipitant == first_end else "second")
