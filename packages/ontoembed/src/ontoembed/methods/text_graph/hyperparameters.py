"""The tuned settings that depend on the ontology. They were chosen on validation edges."""

from typing import NamedTuple

import numpy as np


class Recipe(NamedTuple):
    rate: float
    sharpness: float
    """Cosines are multiplied by this in the softmax."""
    batch: float
    sampled: float
    """Random candidates, beside a batch's own targets."""
    training_targets: float
    """The weight of a concept's other targets in training, beside text at 1."""
    targets: float
    """The weight of its targets in the finished direction."""
    inherited: float
    """The weight of their targets, relative to those."""
    place: float
    """What a step of path distance takes off a dot product in which the direction weighs 1."""


_SIZES = (500, 15_000)
_WITH_TEXT = (Recipe(0.27, 10, 128, 256, 0.45, 0.3, 0.15, 0.04), Recipe(0.4, 18, 512, 512, 0.45, 0.3, 0.15, 0.06))
_WITHOUT_TEXT = (Recipe(0.27, 8, 128, 256, 1.0, 0.45, 0.5, 0.1), Recipe(0.4, 12, 512, 512, 0.8, 0.45, 0.5, 0.07))


def recipe_for(targets: int, with_text: float) -> Recipe:
    """Between the tuned recipes: by the logarithm of the number of targets, and the share of concepts with text."""
    large = np.interp(np.log1p(targets), np.log(_SIZES), (0, 1))
    by_size = with_text * np.array(_WITH_TEXT) + (1 - with_text) * np.array(_WITHOUT_TEXT)
    return Recipe(*((1 - large) * by_size[0] + large * by_size[1]).tolist())
