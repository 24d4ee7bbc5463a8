"""Learns a vector for each text feature and each target, so that their sum predicts a concept's hidden edge."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import normalize

from ontoembed.core.matrices import row_of_entries
from ontoembed.core.progress import track
from ontoembed.methods.hashes import Hashes, random_rows, rehash
from ontoembed.methods.tables import RowAdagrad, product
from ontoembed.methods.text_graph.inputs import Inputs
from ontoembed.ontology.columns import Indices

DAMPING = 1.0
SELF_WEIGHT = 0.7
"""The weight of a candidate's own vector, beside text at 1."""
OTHER_KIND_PENALTY = 0.5
"""Taken off the logit of a concept that is never the target of the hidden edge's kind (is_a or other)."""
TEXT_IN_TARGETS = 0.5
MAX_EXAMPLES = 2_000_000
"""Per epoch. A larger ontology gives a new sample of its edges to each."""
_BLOCK_ROWS = 2048
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Tables(NamedTuple):
    targets: torch.Tensor
    features: torch.Tensor

    def sums(self, links: sparse.csr_array, text: sparse.csr_array) -> torch.Tensor:
        return product(text, self.features).add_(product(links, self.targets))


def start_tables(inputs: Inputs, feature_hashes: Hashes, dim: int, device: torch.device) -> Tables:
    """Random, but each target leans to its own words and each word to the targets that have it."""
    targets = torch.from_numpy(random_rows(inputs.hashes[inputs.targets], dim)).to(device)
    features = torch.from_numpy(random_rows(feature_hashes, dim)).to(device)
    text_of_targets = inputs.text[inputs.targets]
    if text_of_targets.nnz:
        _lean(targets, text_of_targets, features, TEXT_IN_TARGETS)
        _lean(features, text_of_targets.T.tocsr(), targets, 1)
    return Tables(targets, features)


def _lean(table: torch.Tensor, links: sparse.csr_array, source: torch.Tensor, weight: float) -> None:
    """In place: turn each row of `table` toward the sum of its linked rows in `source`."""
    for start in range(0, len(table), _BLOCK_ROWS):
        block = table[start : start + _BLOCK_ROWS]
        pull = normalize(product(links[start : start + _BLOCK_ROWS], source))
        normalize(block.add_(pull, alpha=weight), out=block)


def learn(inputs: Inputs, tables: Tables, epochs: int) -> None:
    """Train the tables in place."""
    examples = _one_way_edges(inputs.edges)
    if not len(examples):
        return
    trainer = _Trainer(inputs, tables)
    steps_per_epoch = -(-min(len(examples), MAX_EXAMPLES) // round(inputs.hyperparameters.batch_size))
    batches = _draw_batches(inputs, examples, epochs, steps_per_epoch, trainer.negatives)
    for edges, negatives in track(batches, "Training", epochs * steps_per_epoch):
        trainer.step(edges, negatives)


def _one_way_edges(edges: Indices) -> Indices:
    """The edges that cannot be read off an edge in the other direction; all, if there are no others."""
    subjects, relations, targets = edges.astype(np.int64).T
    forth, back = np.sort(subjects << 32 | targets), targets << 32 | subjects
    is_mutual = forth.take(np.searchsorted(forth, back), mode="clip") == back
    return edges if is_mutual.all() else edges[~is_mutual | (relations == 0)]


def _draw_batches(
    inputs: Inputs, examples: Indices, epochs: int, steps: int, negatives: int
) -> Iterator[tuple[Indices, Indices]]:
    """Each step's edges, and its sampled candidates: a stretch of the shuffled targets.

    Multiples of the golden ratio spread the stretches evenly, and one more target hardly moves them.
    """
    edge_hashes = rehash(inputs.hashes[examples[:, 0]], inputs.hashes[examples[:, 2]])
    for epoch in range(epochs):
        order = np.argsort(rehash(edge_hashes, epoch))[:MAX_EXAMPLES]
        targets = inputs.targets[np.argsort(rehash(inputs.hashes[inputs.targets], epoch))]
        for step, batch in enumerate(np.array_split(order, steps)):
            start = int(step * _GOLDEN_RATIO % 1 * len(targets))
            yield examples[batch], targets.take(np.arange(start, start + negatives), mode="wrap")


class _Trainer:
    def __init__(self, inputs: Inputs, tables: Tables) -> None:
        self._inputs = inputs
        self._tables = tables
        self._hyperparameters = inputs.hyperparameters
        self._optimisers = [RowAdagrad(table, self._hyperparameters.learning_rate, DAMPING) for table in tables]
        self.negatives = min(round(self._hyperparameters.negatives), len(inputs.targets))
        self._links_and_selves = inputs.links + inputs.themselves
        _, relations, targets = inputs.edges.T
        self._edge_share = np.bincount(targets) / len(targets)
        self._penalties = np.full((2, len(self._edge_share)), OTHER_KIND_PENALTY, np.float32)
        self._penalties[np.sign(relations), targets] = 0

    def step(self, edges: Indices, negatives: Indices) -> None:
        """Each edge's subject, without that edge, picks its target among the batch's targets and the negatives."""
        subjects, relations, targets = edges.T
        candidates = np.union1d(targets, negatives)
        concepts = np.concatenate([subjects, candidates])
        links, text = self._visible_links(concepts, targets), self._inputs.text[concepts]
        sums = self._tables.sums(links, text)
        lengths = torch.linalg.vector_norm(sums, dim=1, keepdim=True).clamp_(min=1e-2)
        points = sums.div_(lengths)
        queries, keys = points[: len(edges)], points[len(edges) :]

        scale = self._hyperparameters.inverse_temperature
        errors = self._offsets(relations, candidates).addmm_(queries, keys.T, alpha=scale).softmax(dim=1)
        errors[torch.arange(len(edges)), torch.from_numpy(np.searchsorted(candidates, targets))] -= 1
        gradient = torch.cat([errors @ keys, errors.T @ queries])
        # Back through the scaling to length 1, which undoes any change along a point's own direction.
        gradient.addcmul_(points, torch.linalg.vecdot(points, gradient)[:, None], value=-1)
        gradient.mul_(scale / lengths)
        for optimiser, rows in zip(self._optimisers, (links, text), strict=True):
            optimiser.step_through(rows, gradient)

    def _visible_links(self, concepts: Indices, hidden_targets: Indices) -> sparse.csr_array:
        """The weighted links of the subjects, which come first, and of the candidates.

        A subject loses the hidden edge. It also loses its own vector, which would learn that edge by heart.
        """
        numbers = self._inputs.target_number
        links = self._links_and_selves[concepts]
        rows = row_of_entries(links)
        is_subject = rows < len(hidden_targets)
        is_self = links.indices == numbers[concepts[rows]]
        is_hidden = is_subject & (links.indices == numbers[hidden_targets.take(rows, mode="clip")])
        is_visible = ~is_self & ~is_hidden
        counts = np.maximum(np.bincount(rows[is_visible], minlength=len(concepts)), 1)
        links.data[:] = is_visible * self._hyperparameters.training_target_weight / np.sqrt(counts[rows])
        links.data[is_self & ~is_subject] = SELF_WEIGHT
        links.eliminate_zeros()
        return links

    def _offsets(self, relations: Indices, candidates: Indices) -> torch.Tensor:
        """What is added to the logits.

        Popular targets are in most batches. Allowing for that (the log-Q correction of a sampled softmax) lets the
        vectors learn how popular they are.
        """
        not_sampled = 1 - self.negatives / len(self._inputs.targets)
        chance = 1 - not_sampled * np.exp(-len(relations) * self._edge_share[candidates])
        by_kind = -np.log(chance).astype(np.float32) - self._penalties[:, candidates]
        return torch.from_numpy(by_kind[np.sign(relations)]).to(self._tables.targets.device)
