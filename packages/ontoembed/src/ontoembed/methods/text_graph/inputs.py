"""What the edge predictor knows of a concept: its targets, itself, and its text."""

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense, scaled_rows, strongest
from ontoembed.methods.text_graph.hyperparameters import recipe_for
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

MAX_TARGETS = 32


class Inputs:
    """Sparse rows with a column for each concept that an edge points to, then one for each text feature."""

    def __init__(self, ontology: Ontology, text: sparse.csr_array) -> None:
        self.edges, self.text = ontology.edges, text
        counts = np.bincount(self.edges[:, 2], minlength=len(ontology))
        self.targets = np.flatnonzero(counts)
        self.column = np.where(counts, np.cumsum(counts > 0) - 1, -1).astype(np.int32)
        """Of each concept, or -1."""
        self.recipe = recipe_for(len(self.targets), float(np.mean(np.diff(text.indptr) > 0)))
        links = ontology.matrix().astype(np.float32)
        links.data /= counts[links.indices]
        links = strongest(links + ontology.parents, MAX_TARGETS)  # parents, then the rarest
        parts = (np.ones(links.nnz, np.float32), self.column[links.indices], links.indptr)
        self.links = sparse.csr_array(parts, shape=(len(ontology), len(self.targets)))

    def rows(self, concepts: Indices, links: sparse.csr_array, of_targets: float, own: Dense) -> sparse.csr_array:
        """`links` holds these concepts' targets, and `own` the weight of each concept itself."""
        columns = self.column[concepts]
        at = np.flatnonzero((columns >= 0) & (own > 0)).astype(np.int32)
        themselves = sparse.csr_array((own[at].astype(np.float32), (at, columns[at])), shape=links.shape)
        return sparse.hstack([scaled_rows(links, 2) * np.float32(of_targets) + themselves, self.text[concepts]], "csr")
