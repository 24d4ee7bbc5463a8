"""The layers that turn keys into vectors."""

import numpy as np
import torch
from torch import Tensor, nn

from ddirel.papers.features.concepts import Concepts
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.vocabulary import rows_in
from ddirel.papers.settings import DissertationSettings
from ontoembed.core.arrays import Ints
from ontoembed.io.tensors import Array


class Layer(nn.Module):
    """A module that is fed from numpy."""

    def __init__(self) -> None:
        super().__init__()
        self._sample: Tensor
        self.register_buffer("_sample", torch.zeros(0), persistent=False)

    def tensor(self, array: Array) -> Tensor:
        """On the module's device; and fractions in its number format."""
        dtype = self._sample.dtype if array.dtype.kind == "f" else None
        return torch.as_tensor(array).to(self._sample.device, dtype)


class Learnt(Layer):
    """A vector for each key of a vocabulary, and one for all other keys."""

    def __init__(self, vocabulary: Ints, width: int) -> None:
        super().__init__()
        self.vocabulary, self.width = vocabulary, width
        self.weight = nn.Parameter(nn.functional.pad(torch.randn(len(vocabulary), width), (0, 0, 1, 0)))

    def forward(self, keys: Ints) -> Tensor:
        return nn.functional.embedding(self.tensor(rows_in(self.vocabulary, keys)), self.weight)


class Words(Layer):
    """Fixed word vectors plus a learnt change for the corpus's own words, so that the optimiser sees only those."""

    def __init__(self, inputs: Inputs) -> None:
        super().__init__()
        self._keys, self._fixed = inputs.arrays["vector_keys"], inputs.arrays["vectors"]
        self.width: int = self._fixed.shape[1]
        self.change = Learnt(inputs.vocabulary("words"), self.width)
        with torch.no_grad():
            self.change.weight[1:][self.tensor(rows_in(self._keys, self.change.vocabulary) > 0)] = 0

    def forward(self, inputs: Inputs, tokens: Ints, rows: Ints) -> Tensor:
        """The vector of each token, as the pair in the same place of `rows` sees it."""
        of_pair = (inputs.pairs.places[rows] == tokens[:, None]).any(axis=1)
        keys = inputs.words[of_pair.astype(np.int64), tokens]
        vectors: Tensor = self.tensor(self._fixed[rows_in(self._keys, keys)]) + self.change(keys)
        return vectors


class ConceptVectors(Layer):
    """The vectors of one of `Inputs.concepts`: learnt with the task if a `width` is given, and else the ontology's."""

    def __init__(self, inputs: Inputs, name: str, width: int | None) -> None:
        super().__init__()
        self.name = name
        self.learnt = Learnt(inputs.vocabulary(name), width) if width else None
        self.width: int = width or inputs.knowledge.sources[-1 if name == "concepts" else 0].dim

    def forward(self, inputs: Inputs, rows: Ints) -> tuple[Tensor, Ints]:
        """The vectors of the pairs' concepts in a row, and how many each pair has."""
        concepts: Concepts = inputs.concepts(self.name)
        numbers, lengths = concepts.sequences.take(rows)
        return self.learnt(concepts.keys[numbers]) if self.learnt else self.tensor(concepts.vectors[numbers]), lengths


def ancestor_vectors(inputs: Inputs, settings: DissertationSettings) -> list[ConceptVectors]:
    """One for each channel of ancestors. Under treatment B the vectors are the ontology's."""
    names = [name for name in ("common", "concatenated") if settings.ancestors in (name, "both")]
    return [
        ConceptVectors(inputs, name, None if settings.has_treatment("b", True) else settings.concept_dim)
        for name in names
    ]


class Arguments(Layer):
    """Treatment A: each mention's vectors from all ontologies, projected, plus a vector for its entity type.

    The latter is all that a mention without a concept has.
    """

    def __init__(self, inputs: Inputs, width: int, dropout: nn.Module) -> None:
        super().__init__()
        self.dropout = dropout
        self.project = nn.Linear(sum(source.dim for source in inputs.knowledge.sources), width, bias=False)
        self.types = nn.Embedding(len(inputs.pairs.schema.entity_types), width)

    def forward(self, inputs: Inputs, rows: Ints) -> Tensor:
        """(pairs, 2, width)"""
        vectors = self.tensor(
            np.hstack([concepts.vectors[concepts.sequences.take(rows)[0]] for concepts in inputs.arguments])
        )
        projected = self.project(self.dropout(vectors)).view(len(rows), 2, -1)
        both: Tensor = projected + self.types(self.tensor(inputs.pairs.types[rows]))
        return both
