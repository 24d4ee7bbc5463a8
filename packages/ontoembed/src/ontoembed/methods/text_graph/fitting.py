"""Trains the default method."""

from dataclasses import replace

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import normalize

from ontoembed.core.devices import choose_device
from ontoembed.core.errors import InputError
from ontoembed.core.matrices import scaled_rows
from ontoembed.embedding.model import Embedding
from ontoembed.io.tensors import Array
from ontoembed.methods.builtin import TextGraphSettings
from ontoembed.methods.tables import product, random_table
from ontoembed.methods.text_graph import edge_prediction, geometry, landmarks
from ontoembed.methods.text_graph.features import Vocabulary, text_features
from ontoembed.methods.text_graph.inputs import Inputs
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

OWN = 0.85
"""The weight of a concept's own vector in its direction, beside text at 1."""
INDIVIDUAL = 0.05
"""The length of a random part, which tells apart concepts that the ontology describes alike."""
WHITENING = 0.3
"""How far, from 0 to 1, the directions' spread is evened out. It lowers the cosines of unrelated concepts."""
_BLOCK_ROWS = 2048
_SAMPLED_ROWS = 4096


def fit(ontology: Ontology, settings: TextGraphSettings) -> Embedding:
    device, rng = choose_device(settings.device), np.random.default_rng(settings.seed)
    chosen = [ontology.relation(name) for name in ontology.chosen_relations(settings.relations)]
    used = replace(ontology, edges=ontology.edges[np.isin(ontology.edges[:, 1], chosen)])
    direction, place = geometry.dimensions(settings.dim)
    places, remoteness = landmarks.coordinates(used.graph, place, rng)
    text, vocabulary = text_features(ontology) if settings.text else _no_text(len(ontology))
    if not text.nnz and not len(used.edges) and len(ontology) > 1:
        raise InputError("The concepts share no edge and no text, so their vectors would be noise. Add either.")
    inputs = Inputs(used, text)
    del used  # and with it the graph's matrices
    places *= inputs.recipe.place**0.5
    encoder = _Encoder(inputs, edge_prediction.learn(inputs, direction, settings.epochs, rng, device), rng)

    vectors = np.empty((len(ontology), settings.dim), np.float32)
    for start in range(0, len(ontology), _BLOCK_ROWS):
        rows = np.arange(start, min(start + _BLOCK_ROWS, len(ontology)))
        vectors[rows] = geometry.joined(encoder.directions(rows), places[rows], remoteness[rows])
    return Embedding(
        ontology, vectors, state={"buckets": vocabulary.buckets, "rarity": vocabulary.rarity, **encoder.state()}
    )


def _no_text(size: int) -> tuple[sparse.csr_array, Vocabulary]:
    return sparse.csr_array((size, 0), dtype=np.float32), Vocabulary(np.empty(0, np.int32), np.empty(0, np.float32))


class _Encoder:
    """Turns the trained table into each concept's direction."""

    def __init__(self, inputs: Inputs, table: torch.Tensor, rng: np.random.Generator) -> None:
        self._inputs, self._table, self._rng = inputs, table, rng
        self._above = scaled_rows(inputs.links[inputs.targets]) * np.float32(inputs.recipe.inherited)
        sample = normalize(self._sums(rng.permutation(inputs.links.shape[0])[:_SAMPLED_ROWS]))
        strengths, axes = torch.linalg.eigh(sample.T @ sample)
        self._whitening = axes * (strengths / strengths.max()).clamp(min=1e-3) ** (-WHITENING / 2)

    def directions(self, concepts: Indices) -> Array:
        return normalize(self._sums(concepts) @ self._whitening).cpu().numpy()

    def state(self) -> dict[str, Array]:
        """What turns new text into a direction. This ends the encoder's use."""
        features = self._table[len(self._inputs.targets) :]
        packed = self._table.view(torch.float16).view(-1)[: features.numel()].view(features.shape)
        for start in range(0, len(features), _BLOCK_ROWS):  # in place, since the table is the largest thing held
            packed[start : start + _BLOCK_ROWS] = features[start : start + _BLOCK_ROWS] @ self._whitening
        return {"features": packed.cpu().numpy()}

    def _sums(self, concepts: Indices) -> torch.Tensor:
        inputs = self._inputs
        targets = scaled_rows(inputs.links[concepts], 2)
        rows = inputs.rows(
            concepts, targets + targets @ self._above, inputs.recipe.targets, np.full(len(concepts), OWN)
        )
        noise = random_table(len(concepts), self._table.shape[1], self._rng, self._table.device)
        return product(rows, self._table).add_(noise, alpha=INDIVIDUAL)
