"""What a statement says about a pair, as a number and in words."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ddirel.results.columns import Mask, to_mask
from ontoembed.core.arrays import Ints

Probabilities = NDArray[np.float64]


class Finding(NamedTuple):
    """Which end acts on the other, and with what result. None where the text does not say."""

    precipitant: str | None
    change: str | None


FINDINGS = (
    Finding(None, None),
    Finding("head", None),
    Finding("head", "increase"),
    Finding("head", "decrease"),
    Finding("tail", None),
    Finding("tail", "increase"),
    Finding("tail", "decrease"),
)
"""A finding's number is `UNSTATED`, or else the start of its precipitant's slice plus the offset of its change."""
UNSTATED = 0
BY_HEAD, BY_TAIL = slice(1, 4), slice(4, 7)
_INCREASE, _DECREASE = 1, 2
CHANGES = ("increase", "decrease")

MIRRORED = np.array([0, 4, 5, 6, 1, 2, 3])
"""For each finding, the one that says the same when head and tail change places."""


def _goes_beyond(leading: Finding, other: Finding) -> bool:
    """Whether `other` adds to `leading`. That A affects B, or interacts with it, adds nothing to A raising B."""
    return other.precipitant is not None and other not in (leading, Finding(leading.precipitant, None))


GOES_BEYOND = np.array([[_goes_beyond(leading, other) for other in FINDINGS] for leading in FINDINGS])
VERBS = {None: "may affect", "increase": "may raise", "decrease": "may lower"}
"""Like the other verbs, these fit one drug as well as a class in the plural."""


def number_findings(statements: pa.Table) -> Ints:
    """The place in `FINDINGS` of what each statement says. A denial says nothing about a change."""

    def has(name: str, value: str | None) -> Mask:
        return to_mask(pc.equal(statements[name], value))

    acting = np.select([has("precipitant", "head"), has("precipitant", "tail")], [BY_HEAD.start, BY_TAIL.start])
    change = np.select([has("change", "increase"), has("change", "decrease")], [_INCREASE, _DECREASE])
    says_change = (acting != UNSTATED) & ~to_mask(statements["negated"])
    return np.asarray(acting + change * says_change, np.int64)


def choose_leading(documents: Ints, probabilities: Probabilities) -> Ints:
    """Each pair's leading finding: the end that acts in most documents, with the change that most state for it.

    Args:
        documents: (pairs, findings), the number that support each.
        probabilities: (pairs, findings), the highest among them. It breaks ties.
    """
    tie_breaks = probabilities / 2  # always less than one document
    head_weight = documents[:, BY_HEAD].sum(axis=1) + tie_breaks[:, BY_HEAD].max(axis=1)
    tail_weight = documents[:, BY_TAIL].sum(axis=1) + tie_breaks[:, BY_TAIL].max(axis=1)
    acting = np.where(tail_weight > head_weight, BY_TAIL.start, BY_HEAD.start)

    weights, pairs = documents + tie_breaks, np.arange(len(documents))
    increase, decrease = weights[pairs, acting + _INCREASE], weights[pairs, acting + _DECREASE]
    change = np.select([decrease > increase, increase > 0], [_DECREASE, _INCREASE])
    return np.where(head_weight + tail_weight > 0, acting + change, UNSTATED)


def choose_verb(finding: Finding, denied: bool, symmetric: bool, relation_type: str) -> str:
    """The words between the end that acts, or else the head, and the other end."""
    if finding.precipitant:
        return "did not affect" if denied else VERBS[finding.change]
    if symmetric:
        return "did not interact with" if denied else "may interact with"
    # A type may be a noun or a code, so arrows show which way it runs.
    return f"→ not {relation_type} →" if denied else f"→ {relation_type} →"


def describe(finding: Finding, verb: str, head: str, tail: str) -> str:
    return f"{tail} {verb} {head}" if finding.precipitant == "tail" else f"{head} {verb} {tail}"
