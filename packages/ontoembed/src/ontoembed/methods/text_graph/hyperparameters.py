"""The tuned values that depend on the ontology. They were chosen on validation edges."""

from typing import NamedTuple

import numpy as np


class Hyperparameters(NamedTuple):
    learning_rate: float
    inverse_temperature: float
    """Cosines are multiplied by this in the softmax."""
    batch_size: float
    negatives: float
    """Sampled candidates, beside a batch's own targets."""
    training_target_weight: float
    """The weight of a concept's other targets in training, beside text at 1."""
    target_weight: float
    """The weight of its targets in the finished direction."""
    inherited_weight: float
    """The weight of their targets, relative to those."""
    place_weight: float
    """What a step of path distance takes off a dot product in which the direction weighs 1."""


_SMALL_TARGETS, _LARGE_TARGETS = 500, 15_000
_SMALL = Hyperparameters(
    learning_rate=0.27,
    inverse_temperature=10,
    batch_size=128,
    negatives=256,
    training_target_weight=0.45,
    target_weight=0.3,
    inherited_weight=0.15,
    place_weight=0.04,
)
_LARGE = _SMALL._replace(learning_rate=0.4, inverse_temperature=18, batch_size=512, negatives=512, place_weight=0.06)
_SMALL_WITHOUT_TEXT = _SMALL._replace(
    inverse_temperature=8, training_target_weight=1.0, target_weight=0.45, inherited_weight=0.5, place_weight=0.1
)
_LARGE_WITHOUT_TEXT = _LARGE._replace(
    inverse_temperature=12, training_target_weight=0.8, target_weight=0.45, inherited_weight=0.5, place_weight=0.07
)


def choose_hyperparameters(targets: int, share_with_text: float) -> Hyperparameters:
    """Interpolated by the logarithm of the number of targets, and by the share of concepts that have text."""
    largeness = float(np.interp(np.log1p(targets), np.log([_SMALL_TARGETS, _LARGE_TARGETS]), (0, 1)))
    with_text = _interpolate(_SMALL, _LARGE, largeness)
    without_text = _interpolate(_SMALL_WITHOUT_TEXT, _LARGE_WITHOUT_TEXT, largeness)
    return _interpolate(without_text, with_text, share_with_text)


def _interpolate(first: Hyperparameters, second: Hyperparameters, share: float) -> Hyperparameters:
    return Hyperparameters(*(low + share * (high - low) for low, high in zip(first, second, strict=True)))
