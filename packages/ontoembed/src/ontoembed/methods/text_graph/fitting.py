"""Trains the default method."""

from dataclasses import replace

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import normalize

from ontoembed.core.devices import choose_device
from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import Dense, scaled_rows
from ontoembed.embedding.model import Embedding
from ontoembed.io.tensors import Array
from ontoembed.methods.builtin import TextGraphSettings
from ontoembed.methods.hashes import hash_texts, random_rows, rehash, weighted_sample
from ontoembed.methods.text_graph import edge_prediction, geometry, landmarks, warm_start
from ontoembed.methods.text_graph.edge_prediction import Tables
from ontoembed.methods.text_graph.features import Vocabulary, text_features
from ontoembed.methods.text_graph.inputs import Inputs
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

SELF_WEIGHT = 0.85
"""The weight of a concept's own vector in its direction, beside text at 1."""
NOISE = 0.05
"""The length of a random part, which tells apart concepts that the ontology describes alike."""
WHITENING = 0.3
"""How far, from 0 to 1, the directions' spread is evened out. It lowers the cosines of unrelated concepts."""
_BLOCK_ROWS = 2048
_SAMPLED_ROWS = 4096
_NOISE_SALT, _SAMPLE_SALT = 1 << 40, 1 << 41


def fit(ontology: Ontology, settings: TextGraphSettings, previous: Embedding | None = None) -> Embedding:
    """With `previous`, training starts from what that model learnt, and ends in its axes."""
    if settings.encoder and not settings.text:
        raise SettingError("--encoder reads the text that --no-text leaves out. Give one of the two.")
    chosen = [ontology.relation(name) for name in ontology.chosen_relations(settings.relations)]
    used = replace(ontology, edges=ontology.edges[np.isin(ontology.edges[:, 1], chosen)])
    device = choose_device(settings.device)
    direction_dim, place_dim = geometry.dimensions(settings.dim)
    hashes = rehash(hash_texts(ontology.column("id")), settings.seed)
    places, remoteness = landmarks.coordinates(used.graph, place_dim, hashes)
    text, vocabulary = text_features(ontology, settings.encoder) if settings.text else _no_text(len(ontology))
    if not text.nnz and not len(used.edges) and len(ontology) > 1:
        raise InputError("The concepts share no edge and no text, so their vectors would be noise. Add either.")
    inputs = Inputs(used, text, hashes)
    del used  # frees the graph's matrices
    places *= inputs.hyperparameters.place_weight**0.5

    feature_hashes = rehash(vocabulary.keys().astype(np.uint64), settings.seed)
    tables = edge_prediction.start_tables(inputs, feature_hashes, direction_dim, device)
    if previous is not None:
        warm_start.copy_tables(previous, ontology, inputs, vocabulary, tables)
    edge_prediction.learn(inputs, tables, settings.epochs)

    encoder = _Encoder(inputs, tables)
    state = {**vocabulary.as_state(), "features": encoder.feature_directions()}
    vectors = np.empty((len(ontology), settings.dim), np.float32)
    for start in range(0, len(ontology), _BLOCK_ROWS):
        rows = np.arange(start, min(start + _BLOCK_ROWS, len(ontology)))
        vectors[rows] = geometry.join(encoder.directions(rows), places[rows], remoteness[rows])
    embedding = Embedding(ontology, vectors, state=state)
    if previous is not None:
        warm_start.rotate_onto(previous, embedding)
    return embedding


def _no_text(size: int) -> tuple[sparse.csr_array, Vocabulary]:
    return sparse.csr_array((size, 0), dtype=np.float32), Vocabulary(np.empty(0, np.int32), np.empty(0, np.float32))


class _Encoder:
    """Turns the trained tables into directions."""

    def __init__(self, inputs: Inputs, tables: Tables) -> None:
        self._inputs = inputs
        self._tables = tables
        inherited_weight = np.float32(inputs.hyperparameters.inherited_weight)
        self._targets_of_targets = scaled_rows(inputs.links[inputs.targets]) * inherited_weight
        sampled = weighted_sample(rehash(inputs.hashes, _SAMPLE_SALT), np.ones(len(inputs.hashes)), _SAMPLED_ROWS)
        sample = normalize(self._sums(sampled))
        variances, axes = torch.linalg.eigh(sample.T @ sample)
        scales = (variances / variances.max()).clamp(min=1e-3) ** (-WHITENING / 2)
        # ZCA whitening, which turns back from the principal axes: their signs and order are arbitrary.
        self._whitening = (axes * scales) @ axes.T

    def directions(self, concepts: Indices) -> Dense:
        return normalize(self._sums(concepts) @ self._whitening).cpu().numpy()

    def feature_directions(self) -> Array:
        """What each text feature adds to a direction, in half precision."""
        features = self._tables.features
        directions = torch.empty(features.shape, dtype=torch.float16)
        for start in range(0, len(features), _BLOCK_ROWS):
            directions[start : start + _BLOCK_ROWS] = features[start : start + _BLOCK_ROWS] @ self._whitening
        return directions.numpy()

    def _sums(self, concepts: Indices) -> torch.Tensor:
        inputs = self._inputs
        targets = scaled_rows(inputs.links[concepts], 2)
        links = scaled_rows(targets + targets @ self._targets_of_targets, 2) * inputs.hyperparameters.target_weight
        sums = self._tables.sums(links + inputs.themselves[concepts] * SELF_WEIGHT, inputs.text[concepts])
        noise = random_rows(rehash(inputs.hashes[concepts], _NOISE_SALT), sums.shape[1])
        return sums.add_(torch.from_numpy(noise).to(sums.device), alpha=NOISE)
