"""A funnel over identity vectors: members -> hidden layer -> code -> hidden layer -> members.

The published one had sigmoid outputs and a squared error, which all zeros nearly satisfy when a few of 100,000
outputs are 1. Here the output is a softmax with cross-entropy. The first and last layers touch only the members
in a batch, so no identity vector is ever dense.
"""

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import gelu

from ontoembed.core.devices import choose_device
from ontoembed.core.matrices import Dense, scaled_rows
from ontoembed.embedding.model import Embedding
from ontoembed.identity import identity_matrix
from ontoembed.methods.builtin import AutoencoderSettings
from ontoembed.methods.identity_sets import IdentitySets, SampledSoftmax
from ontoembed.methods.tables import RowAdagrad, product, random_table
from ontoembed.ontology.model import Ontology

TABLE_RATE, LAYER_RATE = 0.3, 0.05
_BLOCK_ROWS = 8192


def fit(ontology: Ontology, settings: AutoencoderSettings) -> Embedding:
    sets = IdentitySets(identity_matrix(ontology, settings.hops, settings.relations))
    model = Autoencoder(sets.matrix, settings)
    model.train(settings.epochs)
    return Embedding(ontology, sets.of_concepts(model.codes(), ontology))


class Autoencoder:
    def __init__(self, sets: sparse.csr_array, settings: AutoencoderSettings) -> None:
        rng, device = np.random.default_rng(settings.seed), choose_device(settings.device)
        hidden = settings.dim + max(settings.dim // 2, 64)
        self._inputs = scaled_rows(sets, 2)
        self.output = SampledSoftmax(sets, hidden, TABLE_RATE, rng, device)
        self._first = RowAdagrad(self.output.outputs.table.clone(), TABLE_RATE)
        start = random_table(hidden, settings.dim, rng, device)
        self._layers = [RowAdagrad(weights, LAYER_RATE) for weights in (start, start.T.contiguous())]
        self._narrowing, self._widening = (layer.table for layer in self._layers)

    def train(self, epochs: int) -> None:
        for rows in self.output.batches(epochs, "Training the autoencoder"):
            batch = self._inputs[rows]
            sums = product(batch, self._first.table).requires_grad_()
            narrowing, widening = (layer.table.detach().requires_grad_() for layer in self._layers)
            last = gelu(sums) @ narrowing @ widening
            of_sums, *of_layers = torch.autograd.grad(
                last, [sums, narrowing, widening], self.output.step(rows, last.detach())
            )
            self._first.step_through(batch, of_sums)
            for layer, gradient in zip(self._layers, of_layers, strict=True):
                layer.step(np.arange(len(gradient)), gradient)

    def codes(self) -> Dense:
        blocks = (self._inputs[start : start + _BLOCK_ROWS] for start in range(0, self._inputs.shape[0], _BLOCK_ROWS))
        return torch.cat([gelu(product(block, self._first.table)) @ self._narrowing for block in blocks]).cpu().numpy()

    def decoder(self) -> Dense:
        """(members, dim): a code's dot product with a row is that member's logit."""
        return (self.output.outputs.table @ self._widening.T).cpu().numpy()
