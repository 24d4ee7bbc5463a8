"""Weighs the evidence for each candidate, by a small network that is the same for every ontology.

`benchmarks/fit_ranker.py` writes its weights.
"""

import json
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from ontoembed.core.matrices import Dense
from ontoembed.curation.suggestions.evidence import Evidence

WEIGHTS = resources.files(__package__) / "ranker.json"


def stack_features(evidence: Evidence, names: list[str]) -> Dense:
    """(subjects, candidates, features)"""
    columns = [np.broadcast_to(evidence.features[name], evidence.candidates.shape) for name in names]
    return np.stack(columns, axis=2, dtype=np.float32)


def score_candidates(evidence: Evidence) -> Dense:
    """(subjects, candidates): a softmax over the candidates and one more choice, that none of them is right."""
    weights = _load_weights()
    *hidden_layers, (last_matrix, last_bias) = weights["layers"]
    values = stack_features(evidence, weights["features"])
    for matrix, bias in hidden_layers:
        values = np.maximum(values @ matrix + bias, 0)
    logits = (values @ last_matrix + last_bias)[:, :, 0].astype(np.float64)
    odds = np.exp(logits.clip(max=60)) * evidence.is_allowed
    return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))


@cache
def _load_weights() -> dict[str, Any]:
    weights = json.loads(WEIGHTS.read_bytes())
    layers = [[np.array(part, np.float32) for part in layer] for layer in weights["layers"]]
    return {"features": weights["features"], "layers": layers}
