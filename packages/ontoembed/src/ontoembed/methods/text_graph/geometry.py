"""Joins the edge predictor's direction, the place and the remoteness of a concept into one vector."""

from typing import NamedTuple

import numpy as np

from ontoembed.core.matrices import Dense, unit

PLACE_SHARE = 0.11
"""Of the dimensions."""
CENTRE, CENTRE_SLOPE = 0.6, 0.3
"""The last coordinate of a typical concept, and how fast it falls with remoteness."""
LENGTH_SLOPE = 0.04
"""Remote concepts have longer vectors, so that Euclidean distance follows path distance too."""
MAX_REMOTENESS = 3.0


class Parts(NamedTuple):
    directions: Dense
    places: Dense
    remoteness: Dense


def dimensions(dim: int) -> tuple[int, int]:
    """How many go to the direction and to the place. If the place gets any, remoteness takes the last one."""
    place = int(dim * PLACE_SHARE)
    return dim - place - (place > 0), place


def join(directions: Dense, places: Dense, remoteness: Dense) -> Dense:
    """`directions` have length 1."""
    remoteness = np.clip(remoteness, -MAX_REMOTENESS, MAX_REMOTENESS)[:, None]
    centre = CENTRE * np.exp(-CENTRE_SLOPE * remoteness)
    vectors = unit(np.hstack([directions, places, centre]) if places.shape[1] else directions)
    vectors *= np.exp(LENGTH_SLOPE * remoteness)
    return vectors


def separate(vectors: Dense) -> Parts:
    """What was joined into these vectors."""
    direction, place = dimensions(vectors.shape[1])
    parts = vectors / np.linalg.norm(vectors[:, :direction], axis=1, keepdims=True)
    remoteness = np.log(np.linalg.norm(vectors, axis=1)) / LENGTH_SLOPE
    return Parts(parts[:, :direction], parts[:, direction : direction + place], remoteness)
