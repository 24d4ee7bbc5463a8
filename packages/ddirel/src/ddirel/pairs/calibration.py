"""From a model's logits to probabilities that can be trusted, and the threshold for them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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
class Calibration:
    """Platt scaling: log odds are multiplied by `scale` and raised by `shift`. An outcome counts from `threshold`."""

    scale: float = 1.0
    shift: float = 0.0
    threshold: float = 0.5

    @classmethod
    def fit(cls, documents: Sequence[Candidates], logits: Sequence[Floats]) -> Calibration:
        """Calibrate on held-out documents, and choose the threshold with the best F1 there."""
        from scipy import optimize, special  # slow to import, and prediction does without them

        odds, targets = _odds_and_targets(documents, logits)

        def cost(parameters: Sequence[float]) -> float:
            scale, shift = parameters
            likelihoods = special.log_softmax(cls(scale, shift)._logits(odds), axis=1)[np.arange(len(targets)), targets]
            # The prior keeps a few held-out pairs, all of them right, from driving probabilities to 0 and 1.
            prior = 4 * np.log(scale) ** 2 + shift**2
            return float(-np.maximum(likelihoods, -50).sum() + prior)

        scale, shift = optimize.minimize(cost, [1.0, 0.0], bounds=[(0.1, 10), (-10, 10)]).x.tolist()
        curve = _f1_curve(cls(scale, shift).probabilities(odds), targets)
        # The raw curve's peak is mostly noise, and few relations are little reason to leave the usual threshold.
        kernel = np.exp(-0.5 * (np.subtract.outer(_THRESHOLDS, _THRESHOLDS) / _SMOOTHING) ** 2)
        smooth = kernel @ curve / kernel.sum(axis=1)
        smooth -= 2 * (_THRESHOLDS - _USUAL_THRESHOLD) ** 2 / max(int(np.count_nonzero(targets)), 1) ** 0.5
        return cls(scale, shift, float(_THRESHOLDS[smooth.argmax()]))

    def _logits(self, odds: Floats) -> Floats:
        is_relation = np.arange(odds.shape[1]) > 0
        logits: Floats = odds.astype(np.float64) * self.scale + self.shift * is_relation
        return logits

    def probabilities(self, odds: Floats) -> Floats:
        return softmax(self._logits(odds))

    def error(self, documents: Sequence[Candidates], logits: Sequence[Floats]) -> dict[str, float]:
        """The expected calibration error of each pair's most probable relation: over all, and over the `LIKELY`."""
        odds, targets = _odds_and_targets(documents, logits)
        outcomes, confidence = _best_relations(self.probabilities(odds))
        surplus = confidence - (outcomes == targets)
        bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
        return {
            name: float(np.abs(np.bincount(bins[chosen], surplus[chosen])).sum() / max(chosen.sum(), 1))
            for name, chosen in (("all", confidence >= 0), ("likely", confidence >= LIKELY))
        }


def softmax(logits: Floats) -> Floats:
    """Of each row. SciPy's would add a third of a second to the start of every prediction."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities: Floats = powers / powers.sum(axis=1, keepdims=True)
    return probabilities


def held_out_f1(documents: Sequence[Candidates], logits: Sequence[Floats]) -> float:
    """F1 over the candidates at the threshold that would be chosen, by which to compare epochs."""
    calibration = Calibration.fit(documents, logits)
    odds, targets = _odds_and_targets(documents, logits)
    curve = _f1_curve(calibration.probabilities(odds), targets)
    return float(curve[calibration.threshold == _THRESHOLDS][0])


def allowed_odds(candidates: Candidates, logits: Floats) -> tuple[Floats, Ints]:
    """As `Candidates.pool`, without the directions that the types of the arguments rule out."""
    odds, best_pairs = candidates.pool(logits)
    schema = candidates.schema
    code = {name: number for number, name in enumerate(schema.entity_types)}
    allowed = np.zeros((len(code), len(code)), dtype=bool)
    for head, tail in schema.type_pairs:
        allowed[code[head], code[tail]] = True
    types = np.array([code[argument.type] for argument in candidates.arguments], dtype=np.int64)
    first, second = types[candidates.decisions].T
    for column, outcome in enumerate(schema.outcomes):
        for label, backwards in outcome:
            if label not in schema.symmetric:
                possible = allowed[second, first] if backwards else allowed[first, second]
                odds[~possible, column] = _IMPOSSIBLE
    return odds, best_pairs


def _odds_and_targets(documents: Sequence[Candidates], logits: Sequence[Floats]) -> tuple[Floats, Ints]:
    odds = [allowed_odds(*document)[0] for document in zip(documents, logits, strict=True)]
    return np.concatenate(odds), np.concatenate([candidates.targets for candidates in documents])


def _best_relations(probabilities: Floats) -> tuple[Ints, Floats]:
    return probabilities[:, 1:].argmax(axis=1) + 1, probabilities[:, 1:].max(axis=1)


def _f1_curve(probabilities: Floats, targets: Ints) -> Floats:
    """F1 at each of `_THRESHOLDS`."""
    outcomes, confidence = _best_relations(probabilities)
    predicted = _count_from_thresholds(confidence)
    right = _count_from_thresholds(confidence[outcomes == targets])
    curve: Floats = 2 * right / np.maximum(predicted + np.count_nonzero(targets), 1)
    return curve


def _count_from_thresholds(values: Floats) -> Ints:
    return len(values) - np.searchsorted(np.sort(values), _THRESHOLDS)
