"""What the edge predictor knows of a concept: its text, its targets, and itself."""

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import strongest
from ontoembed.methods.hashes import Hashes
from ontoembed.methods.text_graph.hyperparameters import choose_hyperparameters
from ontoembed.ontology.model import Ontology

MAX_TARGETS = 32


class Inputs:
    """A *target* is a concept that some edge points to. Targets are numbered in the order of their rows.

    Attributes:
        text: (concepts, text features).
        hashes: Of each concept's id and the seed.
        targets: The row of each target.
        target_number: Of each concept, or -1.
        links: (concepts, targets), with a 1 for each of a concept's targets.
        themselves: (concepts, targets), with a 1 where the concept is that target.
    """

    def __init__(self, ontology: Ontology, text: sparse.csr_array, hashes: Hashes) -> None:
        self.edges = ontology.edges
        self.text = text
        self.hashes = hashes
        in_degrees = np.bincount(self.edges[:, 2], minlength=len(ontology))
        self.targets = np.flatnonzero(in_degrees)
        self.target_number = np.full(len(ontology), -1, np.int32)
        self.target_number[self.targets] = np.arange(len(self.targets))
        share_with_text = float(np.mean(np.diff(text.indptr) > 0))
        self.hyperparameters = choose_hyperparameters(len(self.targets), share_with_text)

        priorities = ontology.matrix().astype(np.float32)
        priorities.data /= in_degrees[priorities.indices]
        kept = strongest(priorities + ontology.parents, MAX_TARGETS)  # parents, then the rarest
        self.links = kept[:, self.targets]
        self.links.data[:] = 1
        self.themselves = sparse.eye_array(len(ontology), dtype=np.float32, format="csr")[:, self.targets]
