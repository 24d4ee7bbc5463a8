"""What a statement says about a pair, as a number and in words."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ddirel.results.columns import Mask, to_mask
from ontoembed.core.arrays import Ints


class Finding(NamedTuple):
    """Which end acts on the other, and with what result. None where the text does not say."""

    precipitant: str | None
    change: str | None


CHANGES = (None, "increase", "decrease")
FINDINGS = (Finding(None, None), *(Finding(side, change) for side in ("head", "tail") for change in CHANGES))
UNSTATED = 0
BY_HEAD, BY_TAIL = slice(1, 4), slice(4, 7)
MIRRORED = np.array([0, 4, 5, 6, 1, 2, 3])
"""For each finding, the one that says the same when head and tail change places."""

VERBS = {None: "affects", "increase": "raises", "decrease": "lowers"}


def number_findings(statements: pa.Table) -> Ints:
    """The place in `FINDINGS` of what each statement says. A denial says nothing about a change."""

    def has(name: str, value: str | None) -> Mask:
        return to_mask(pc.equal(statements[name], value))

    acting = np.select([has("precipitant", "head"), has("precipitant", "tail")], [BY_HEAD.start, BY_TAIL.start])
    change = np.select([has("change", "increase"), has("change", "decrease")], [1, 2])
    says_change = (acting != UNSTATED) & ~to_mask(statements["negated"])
    return np.asarray(acting + change * says_change, np.int64)


def choose_verb(finding: Finding, denied: bool, symmetric: bool, relation_type: str) -> str:
    """The words between the end that acts, or else the head, and the other end."""
    if finding.precipitant:
        return "does not affect" if denied else VERBS[finding.change]
    if symmetric:
        return "does not interact with" if denied else "interacts with"
    return f"not {relation_type}" if denied else relation_type


def describe(finding: Finding, verb: str, head: str, tail: str) -> str:
    return f"{tail} {verb} {head}" if finding.precipitant == "tail" else f"{head} {verb} {tail}"
