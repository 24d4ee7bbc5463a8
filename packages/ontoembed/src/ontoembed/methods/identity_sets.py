"""What OLIV and the autoencoder share: distinct identity sets, and the sampled softmax that predicts them."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy import sparse

from ontoembed.core.errors import InputError
from ontoembed.core.matrices import Dense, row_of_entries, scaled_rows
from ontoembed.core.progress import progress
from ontoembed.methods.neighbours import fill_from_neighbours
from ontoembed.methods.tables import RowAdagrad, product, random_table
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

BATCH = 128
SAMPLED = 256
MIN_BATCHES = 25
"""An epoch has at least about this many: a small ontology is passed over several times."""


class IdentitySets:
    """The distinct, non-empty rows of an identity matrix, over the columns that they use. Siblings often share one."""

    def __init__(self, identity: sparse.csr_array) -> None:
        if not identity.nnz:
            raise InputError("The ontology has no edges to learn identities from. Use the default method.")
        self._known = np.diff(identity.indptr) > 0
        # Sums of random 64-bit numbers, modulo 2**64: equal for equal sets only, but for a negligible chance.
        tags = np.random.default_rng(0).integers(2**64, size=identity.shape[1], dtype=np.uint64)
        fingerprints = np.add.reduceat(tags[identity.indices], identity.indptr[:-1][self._known])
        _, first, self.of_known = np.unique(fingerprints, return_index=True, return_inverse=True)
        self.matrix = identity[np.flatnonzero(self._known)[first]][:, np.flatnonzero(np.bincount(identity.indices))]

    def of_concepts(self, vectors: Dense, ontology: Ontology) -> Dense:
        """From one vector per set to one per concept."""
        rows = np.zeros(len(ontology), int)
        rows[self._known] = self.of_known
        vectors = vectors[rows]
        fill_from_neighbours(vectors, self._known, ontology)
        return vectors


class SampledSoftmax:
    """Cross-entropy against the uniform distribution over a set's members.

    The softmax runs over a batch's own members and a uniform sample of the others, weighted to stand for them all.
    """

    def __init__(
        self, sets: sparse.csr_array, dim: int, rate: float, rng: np.random.Generator, device: torch.device
    ) -> None:
        self._targets, self._rng, self._device = scaled_rows(sets), rng, device
        self.outputs = RowAdagrad(random_table(sets.shape[1], dim, rng, device).mul_(2), rate)

    def start(self) -> torch.Tensor:
        """Inputs that already score their own members highest: a random projection of each set."""
        return product(scaled_rows(self._targets, 2), self.outputs.table)

    def batches(self, epochs: int, description: str) -> Iterator[Indices]:
        size = self._targets.shape[0]
        per_epoch = -(-size // BATCH)
        epochs *= max(MIN_BATCHES // per_epoch, 1)
        with progress(description, epochs * size) as advance:
            for _ in range(epochs):
                for rows in np.array_split(self._rng.permutation(size), per_epoch):
                    yield rows
                    advance(len(rows))

    def step(self, rows: Indices, hidden: torch.Tensor) -> torch.Tensor:
        """Update the outputs for these sets, and return the gradient of the summed loss for `hidden`."""
        columns, of_hidden, of_outputs = self.gradients(rows, hidden)
        self.outputs.step(columns, of_outputs)
        return of_hidden

    def gradients(self, rows: Indices, hidden: torch.Tensor) -> tuple[Indices, torch.Tensor, torch.Tensor]:
        """The outputs used, and the gradients for `hidden` and for those outputs."""
        targets = self._targets[rows]
        members, at = np.unique(targets.indices, return_inverse=True)
        others = targets.shape[1] - len(members)
        drawn = self._rng.choice(others, min(SAMPLED, others), replace=False)
        drawn += np.searchsorted(members - np.arange(len(members)), drawn, side="right")  # skip over the members
        columns = np.concatenate([members, drawn], dtype=np.int64)
        index, entries, shares = (
            torch.from_numpy(array).to(self._device)
            for array in (
                columns,
                row_of_entries(targets) * np.int64(len(members) + len(drawn)) + at,
                targets.data,
            )
        )
        outputs = self.outputs.table.index_select(0, index)
        logits = hidden @ outputs.T
        if len(drawn):
            logits[:, len(members) :] += np.log(others / len(drawn))
        errors = logits.softmax(dim=1)
        errors.view(-1)[entries] -= shares
        return columns, errors @ outputs, errors.T @ hidden
