"""Precision, recall and F1, and the counts of mentions to compute them from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ddirel.data.document import Document
from ddirel.data.record import Record


@dataclass(frozen=True, eq=False)
class Measures(Record):
    """Micro-averaged scores. `measures["f1"]` is `measures.f1`."""

    precision: float
    """The share of the predictions that are annotated."""
    recall: float
    """The share of the annotations that are predicted."""
    f1: float
    """Their harmonic mean."""
    annotated: int
    """The number of annotations."""
    predicted: int
    """The number of predictions."""


def measures(counts: Iterable[Sequence[int]]) -> Measures:
    """Sum up (right, predicted, annotated) counts."""
    right, predicted, annotated = map(sum, zip((0, 0, 0), *counts, strict=True))
    f1 = 2 * right / max(predicted + annotated, 1)
    return Measures(right / max(predicted, 1), right / max(annotated, 1), f1, annotated, predicted)


def mention_counts(gold: Document, predicted: Document) -> tuple[int, int, int]:
    """The numbers of right, predicted and annotated mentions, by exact spans and type. Implied ones do not count."""
    annotated = {(m.spans, m.type) for m in gold.mentions or () if not m.implied}
    tagged = {(m.spans, m.type) for m in predicted.mentions or () if not m.implied}
    return len(annotated & tagged), len(tagged), len(annotated)
