"""Learns a vector for each text feature and each target, so that their sum predicts a concept's hidden edge."""

import numpy as np
import torch
from torch.nn.functional import normalize

from ontoembed.core.matrices import row_of_entries
from ontoembed.core.progress import track
from ontoembed.methods.tables import RowAdagrad, product, random_table
from ontoembed.methods.text_graph.inputs import Inputs
from ontoembed.ontology.columns import Indices

DAMPING = 1.0
OWN = 0.7
"""The weight of a candidate's own vector, beside text at 1."""
OTHER_KIND = 0.5
"""Taken off the logit of a concept that is never the target of the hidden edge's kind (is_a or other)."""
TEXT_IN_TARGETS = 0.5
MAX_EXAMPLES = 2_000_000
"""Per epoch. A larger ontology gives a new sample of its edges to each."""
_BLOCK_ROWS = 2048


def learn(inputs: Inputs, dim: int, epochs: int, rng: np.random.Generator, device: torch.device) -> torch.Tensor:
    """A table with a row for each column of `inputs`."""
    trainer = _Trainer(inputs, _start(inputs, dim, rng, device), rng)
    examples = _one_way(inputs)
    steps = -(-min(len(examples), MAX_EXAMPLES) // round(inputs.recipe.batch))
    epoch = (
        np.array_split(rng.permutation(len(examples))[:MAX_EXAMPLES], steps) for _ in range(epochs if steps else 0)
    )
    for batch in track((batch for batches in epoch for batch in batches), "Training", epochs * steps):
        trainer.step(examples[batch])
    return trainer.weights.table


def _one_way(inputs: Inputs) -> Indices:
    """The edges that cannot be read off an edge in the other direction; all, if there are no others."""
    edges = inputs.edges.astype(np.int64)
    forth, back = np.sort(edges[:, 0] << 32 | edges[:, 2]), edges[:, 2] << 32 | edges[:, 0]
    mutual = forth.take(np.searchsorted(forth, back), mode="clip") == back
    return inputs.edges[~mutual | (edges[:, 1] == 0)] if not mutual.all() else inputs.edges


def _start(inputs: Inputs, dim: int, rng: np.random.Generator, device: torch.device) -> torch.Tensor:
    """Random, but each target leans to its own words and each word to the targets that have it."""
    count = len(inputs.targets)
    table = random_table(count + inputs.text.shape[1], dim, rng, device)
    targets, features, text = table[:count], table[count:], inputs.text[inputs.targets]
    for rows, links, source, weight in (
        (targets, text, features, TEXT_IN_TARGETS),
        (features, text.T.tocsr(), targets, 1),
    ):
        for start in range(0, len(rows) if text.nnz else 0, _BLOCK_ROWS):
            block, pull = rows[start : start + _BLOCK_ROWS], product(links[start : start + _BLOCK_ROWS], source)
            normalize(block.add_(normalize(pull), alpha=weight), out=block)
    return table


class _Trainer:
    def __init__(self, inputs: Inputs, table: torch.Tensor, rng: np.random.Generator) -> None:
        self._inputs, self._rng = inputs, rng
        self.weights = RowAdagrad(table, inputs.recipe.rate, DAMPING)
        self._sharpness = inputs.recipe.sharpness
        self._sampled = min(round(inputs.recipe.sampled), len(inputs.targets))
        edges = inputs.edges
        self._share = np.bincount(edges[:, 2]) / len(edges)
        self._penalty = np.full((2, len(self._share)), OTHER_KIND, np.float32)
        self._penalty[np.sign(edges[:, 1]), edges[:, 2]] = 0

    def step(self, edges: Indices) -> None:
        """Each edge's subject, without that edge, picks its target among the batch's targets and some random ones."""
        inputs, rng, device, size = self._inputs, self._rng, self.weights.table.device, len(edges)
        subjects, relations, targets = edges.T
        keys = np.union1d(targets, rng.choice(inputs.targets, self._sampled, replace=False))
        concepts = np.concatenate([subjects, keys])
        hidden = inputs.column[np.concatenate([targets, keys])]  # a key is never its own target, so it hides nothing
        links = inputs.links[concepts]
        links.data[links.indices == hidden[row_of_entries(links)]] = 0
        links.eliminate_zeros()
        # A subject's own vector would learn the hidden edge by heart.
        batch = inputs.rows(concepts, links, inputs.recipe.training_targets, np.repeat([0, OWN], [size, len(keys)]))

        sums = product(batch, self.weights.table)
        lengths = torch.linalg.vector_norm(sums, dim=1, keepdim=True).clamp_(min=1e-2)
        points = sums.div_(lengths)
        queries, candidates = points[:size], points[size:]
        # Popular targets are in most batches. Allowing for that lets the vectors learn how popular they are.
        chance = 1 - (1 - self._sampled / len(inputs.targets)) * np.exp(-size * self._share[keys])
        offsets = torch.from_numpy(-np.log(chance).astype(np.float32) - self._penalty[:, keys]).to(device)
        logits = offsets.index_select(0, torch.from_numpy(np.sign(relations)).to(device))
        errors = logits.addmm_(queries, candidates.T, alpha=self._sharpness).softmax(dim=1)
        errors[torch.arange(size), torch.from_numpy(np.searchsorted(keys, targets))] -= 1
        gradient = torch.cat([errors @ candidates, errors.T @ queries])
        gradient.addcmul_(points, torch.linalg.vecdot(points, gradient)[:, None], value=-1)
        self.weights.step_through(batch, gradient.mul_(self._sharpness / lengths))
