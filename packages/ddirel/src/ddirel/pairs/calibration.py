"""From a model's logits to relations: calibration, the threshold, and direction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from ddirel.data.document import Relation
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Floats, Ints

_IMPOSSIBLE = -1e4
_THRESHOLDS = np.round(np.arange(0.05, 0.951, 0.01), 2)
_SMOOTHING = 0.1
_USUAL_THRESHOLD = 0.45
_BINS = 10
LIKELY = 0.1
"""Most candidates are plain negatives. The calibration error is also given for those above this probability."""


@dataclass(frozen=True)
class Decider:
    """Log odds are multiplied by `scale` and raised by `shift`; the best outcome counts from `threshold` on."""

    scale: float = 1.0
    shift: float = 0.0
    threshold: float = 0.5

    @classmethod
    def fit(cls, documents: Sequence[Candidates], logits: Sequence[Floats]) -> Decider:
        """Calibrate on held-out documents, and choose the threshold with the best F1 there."""
        odds, targets = _pooled(documents, logits)

        def cost(x: Sequence[float]) -> float:
            chosen = special.log_softmax(cls(*x)._logits(odds), axis=1)[np.arange(len(targets)), targets]
            # The prior keeps a few held-out pairs, all of them right, from driving probabilities to 0 and 1.
            return float(-np.maximum(chosen, -50).sum() + 4 * np.log(x[0]) ** 2 + x[1] ** 2)

        scale, shift = optimize.minimize(cost, [1.0, 0.0], bounds=[(0.1, 10), (-10, 10)]).x.tolist()
        curve = _f1_curve(cls(scale, shift).probabilities(odds), targets)
        # The raw curve's peak is mostly noise, and few relations are little reason to leave the usual threshold.
        kernel = np.exp(-0.5 * (np.subtract.outer(_THRESHOLDS, _THRESHOLDS) / _SMOOTHING) ** 2)
        smooth = kernel @ curve / kernel.sum(axis=1)
        smooth -= 2 * (_THRESHOLDS - _USUAL_THRESHOLD) ** 2 / max(int(np.count_nonzero(targets)), 1) ** 0.5
        return cls(scale, shift, float(_THRESHOLDS[smooth.argmax()]))

    def _logits(self, odds: Floats) -> Floats:
        logits: Floats = odds.astype(np.float64) * self.scale + self.shift * (np.arange(odds.shape[1]) > 0)
        return logits

    def probabilities(self, odds: Floats) -> Floats:
        probabilities: Floats = special.softmax(self._logits(odds), axis=1)
        return probabilities

    def relations(self, candidates: Candidates, logits: Floats, threshold: float | None = None) -> tuple[Relation, ...]:
        """The relations of one document."""
        schema, relations = candidates.schema, list[Relation]()
        odds, best_pairs = _odds(candidates, logits)
        probabilities = self.probabilities(odds)
        outcomes, confidence = _best(probabilities)
        for row in np.flatnonzero(confidence >= (self.threshold if threshold is None else threshold)):
            for label in schema.outcomes[outcomes[row]]:
                type, backwards = label
                order = slice(None, None, -1 if backwards else 1)
                head, tail = (candidates.arguments[index] for index in candidates.decisions[row][order])
                first, second = (candidates.mentions[index] for index in candidates.pairs[best_pairs[row]][order])
                probability = float(probabilities[row, [label in outcome for outcome in schema.outcomes]].sum())
                name, symmetric = f"R{len(relations) + 1}", type in schema.symmetric
                relations.append(Relation(name, type, head, tail, min(probability, 1), (first, second), symmetric))
        return tuple(relations)

    def calibration_error(self, documents: Sequence[Candidates], logits: Sequence[Floats]) -> dict[str, float]:
        """The expected calibration error of each pair's most probable relation: over all, and over the `LIKELY`."""
        odds, targets = _pooled(documents, logits)
        outcomes, confidence = _best(self.probabilities(odds))
        surplus = confidence - (outcomes == targets)
        bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
        return {
            name: float(np.abs(np.bincount(bins[chosen], surplus[chosen])).sum() / max(chosen.sum(), 1))
            for name, chosen in (("all", confidence >= 0), ("likely", confidence >= LIKELY))
        }


def held_out_f1(documents: Sequence[Candidates], logits: Sequence[Floats]) -> float:
    """F1 over the candidates at the threshold that would be chosen, by which to compare epochs."""
    decider = Decider.fit(documents, logits)
    odds, targets = _pooled(documents, logits)
    return float(_f1_curve(decider.probabilities(odds), targets)[decider.threshold == _THRESHOLDS][0])


def _odds(candidates: Candidates, logits: Floats) -> tuple[Floats, Ints]:
    """Pooled log odds, without the directions that the types of the arguments rule out."""
    odds, best_pairs = candidates.pool(logits)
    schema = candidates.schema
    code = {name: number for number, name in enumerate(schema.entity_types)}
    allowed = np.zeros((len(code), len(code)), dtype=bool)
    allowed[tuple(zip(*((code[a], code[b]) for a, b in schema.type_pairs), strict=True))] = True
    first, second = np.array([code[x.type] for x in candidates.arguments], dtype=np.int64)[candidates.decisions].T
    for column, outcome in enumerate(schema.outcomes):
        for type, backwards in outcome:
            if type not in schema.symmetric:
                odds[~(allowed[second, first] if backwards else allowed[first, second]), column] = _IMPOSSIBLE
    return odds, best_pairs


def _pooled(documents: Sequence[Candidates], logits: Sequence[Floats]) -> tuple[Floats, Ints]:
    odds = [_odds(candidates, own)[0] for candidates, own in zip(documents, logits, strict=True)]
    return np.concatenate(odds), np.concatenate([candidates.targets for candidates in documents])


def _best(probabilities: Floats) -> tuple[Ints, Floats]:
    return probabilities[:, 1:].argmax(axis=1) + 1, probabilities[:, 1:].max(axis=1)


def _f1_curve(probabilities: Floats, targets: Ints) -> Floats:
    outcomes, confidence = _best(probabilities)
    made, right = (
        len(x) - np.searchsorted(np.sort(x), _THRESHOLDS) for x in (confidence, confidence[outcomes == targets])
    )
    curve: Floats = 2 * right / np.maximum(made + np.count_nonzero(targets), 1)
    return curve
