"""Carries what the default method learnt on one release over to the next."""

import numpy as np
import torch
from torch.nn.functional import normalize

from ontoembed.core.matrices import unit
from ontoembed.embedding.model import Embedding
from ontoembed.methods.releases.anchoring import find_rotation, rotate, sample_pairs
from ontoembed.methods.releases.changes import previous_rows
from ontoembed.methods.tables import product
from ontoembed.methods.text_graph import geometry
from ontoembed.methods.text_graph.edge_prediction import Tables
from ontoembed.methods.text_graph.features import Vocabulary
from ontoembed.methods.text_graph.inputs import Inputs
from ontoembed.ontology.model import Ontology

TEXT_IN_DIRECTION = 0.6
"""About how much of a target's direction comes from its text. The rest estimates its own vector, which is not saved."""


def copy_tables(
    previous: Embedding, ontology: Ontology, inputs: Inputs, vocabulary: Vocabulary, tables: Tables
) -> None:
    """In place: the features and targets that `previous` has start where they ended there."""
    device = tables.features.device
    old_keys = Vocabulary.of_state(previous.state).keys()
    _, new_features, old_features = np.intersect1d(vocabulary.keys(), old_keys, return_indices=True)
    learnt = unit(previous.state["features"][old_features].astype(np.float32))
    tables.features[new_features] = torch.from_numpy(learnt).to(device)

    old_rows = previous_rows(previous.ontology, ontology)[inputs.targets]
    known = np.flatnonzero(old_rows >= 0)
    directions = torch.from_numpy(geometry.separate(previous.rows(old_rows[known])).directions).to(device)
    of_text = normalize(product(inputs.text[inputs.targets[known]], tables.features))
    tables.targets[known] = normalize(directions - TEXT_IN_DIRECTION * of_text)


def rotate_onto(previous: Embedding, embedding: Embedding) -> None:
    """In place: turn the directions and the places, each within their own dimensions, onto those of `previous`."""
    direction_dim, place_dim = geometry.dimensions(embedding.dim)
    new, old = sample_pairs(embedding, previous)
    of_directions, of_places = slice(direction_dim), slice(direction_dim, direction_dim + place_dim)
    rotation = find_rotation(new[:, of_directions], old[:, of_directions])
    rotate(embedding.vectors[:, of_directions], rotation)
    rotate(embedding.state["features"], rotation)
    if place_dim:
        rotate(embedding.vectors[:, of_places], find_rotation(new[:, of_places], old[:, of_places]))
