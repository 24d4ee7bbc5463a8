"""Trains gensim's `PoincareModel` on an ontology's edges."""

import logging
import math
import time

import numpy as np
from gensim.models.poincare import PoincareModel
from numpy.typing import NDArray

from ontoembed import Embedding, InputError, Ontology
from ontoembed_poincare import PoincareSettings

log = logging.getLogger("ontoembed.poincare")
LEARNING_RATE, BURN_IN_EPOCHS, BATCH, NEGATIVES = 0.3, 5, 50, 10
HUB = 100
"""Edges count in both directions, but not from a concept with more than this many: gensim is slow to sample for it."""


def fit(ontology: Ontology, settings: PoincareSettings) -> Embedding:
    pairs = _pairs(ontology, settings)
    model = PoincareModel(
        pairs.tolist(),
        size=settings.dim,
        alpha=LEARNING_RATE,
        negative=_negatives(pairs),
        burn_in=BURN_IN_EPOCHS,
        seed=settings.seed,
    )
    start = time.monotonic()
    model.train(1, BATCH)
    if (left := (time.monotonic() - start) / (BURN_IN_EPOCHS + 1) * (settings.epochs - 1)) > 30:
        log.info(f"Training poincare: about {left:.0f} s left")
    model.train(settings.epochs - 1, BATCH)

    # A concept without edges goes to the rim, far from all others. Near the centre it would be everyone's neighbour.
    vectors = np.random.default_rng(settings.seed).standard_normal((len(ontology), settings.dim), np.float32)
    vectors *= (1 - model.epsilon) / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors[model.kv.index_to_key] = model.kv.vectors
    return Embedding(ontology, vectors, metric="poincare")


def _pairs(ontology: Ontology, settings: PoincareSettings) -> NDArray[np.intp]:
    """(pairs, 2): the rows of concepts that are to lie close."""
    edges = np.column_stack(ontology.matrix(ontology.chosen_relations(settings.relations)).nonzero())
    if not len(edges):
        raise InputError("The method poincare learns from edges alone, and there are none. Choose another method.")
    to_small = np.bincount(edges[:, 1])[edges[:, 1]] <= HUB
    return np.unique(np.vstack([edges, edges[to_small, ::-1]]), axis=0)


def _negatives(pairs: NDArray[np.intp]) -> int:
    """As many as gensim can draw: it needs enough unrelated concepts, and draws anew until it has missed all others."""
    counts = np.bincount(pairs.ravel())
    unrelated = np.count_nonzero(counts) - np.bincount(pairs[:, 0]).max()
    missing_the_commonest = math.log(0.05) / math.log1p(-counts.max() / counts.sum())  # in one draw of twenty
    return int(min(NEGATIVES, unrelated, missing_the_commonest))
