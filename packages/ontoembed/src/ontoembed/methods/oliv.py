"""OLIV: each concept's vector is trained to predict its identity set through a softmax."""

import numpy as np
import torch
from scipy import sparse

from ontoembed.core.devices import choose_device
from ontoembed.core.matrices import Dense
from ontoembed.embedding.model import Embedding
from ontoembed.identity import identity_matrix
from ontoembed.methods.builtin import OlivSettings
from ontoembed.methods.identity_sets import IdentitySets, SampledSoftmax
from ontoembed.methods.tables import RowAdagrad
from ontoembed.ontology.model import Ontology

LEARNING_RATE = 1.0


def fit(ontology: Ontology, settings: OlivSettings) -> Embedding:
    sets = IdentitySets(identity_matrix(ontology, settings.hops, settings.relations))
    vectors, _ = learn(sets.matrix, settings)
    return Embedding(ontology, sets.of_concepts(vectors, ontology))


def learn(sets: sparse.csr_array, settings: OlivSettings) -> tuple[Dense, Dense]:
    """The input vector of each set, and the output vector of each member."""
    rng = np.random.default_rng(settings.seed)
    softmax = SampledSoftmax(sets, settings.dim, LEARNING_RATE, rng, choose_device(settings.device))
    inputs = RowAdagrad(softmax.start(), LEARNING_RATE)
    for rows in softmax.batches(settings.epochs, "Training OLIV"):
        index = torch.from_numpy(rows).to(inputs.table.device)
        inputs.step(rows, softmax.step(rows, inputs.table.index_select(0, index)))
    return inputs.table.cpu().numpy(), softmax.outputs.table.cpu().numpy()
