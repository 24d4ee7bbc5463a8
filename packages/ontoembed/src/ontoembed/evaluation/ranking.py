"""Held-out edges: how high does the true target rank among all that could be one?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Vectors, metric_named
from ontoembed.evaluation.split import Split
from ontoembed.ontology.ancestors import with_ancestors
from ontoembed.ontology.columns import Indices, Mask
from ontoembed.ontology.model import Ontology

MAX_QUERIES = 5000
TIE = 1e-6
"""Scores this close are equal: a matrix product rounds equal vectors differently."""
_BLOCK_VALUES = 1 << 24
Scorer = Callable[[slice], Dense]
"""From some of a task's queries to their (queries, candidates) scores."""


@dataclass(frozen=True, eq=False)
class Task:
    subjects: Indices
    """Per query, a row of the training ontology or a position among the held-out leaves."""
    candidates: Indices
    """The rows of the training ontology that are targets of this kind of edge."""
    answers: Indices
    """Per query, a position among the candidates."""
    filtered: sparse.csr_array
    """Boolean (queries, candidates): the other answers that are not wrong."""
    popularity: Indices
    """Per candidate, how many training edges of this kind point to it."""


def tasks(split: Split, rng: np.random.Generator) -> dict[str, Task]:
    """`parent`, `relation`, `leaf_parent` and `leaf_relation`, as far as the split holds out such edges."""
    edges, by_name = split.whole.edges, {}
    for prefix, is_held_out in (("", split.hidden), ("leaf_", split.of_leaves)):
        for name, is_of_kind in (("parent", edges[:, 1] == 0), ("relation", edges[:, 1] > 0)):
            asked = rng.permutation(edges[is_held_out & is_of_kind])[:MAX_QUERIES]
            if len(asked):
                by_name[prefix + name] = _make_task(split, asked, is_of_kind, of_leaves=bool(prefix))
    return by_name


def _make_task(split: Split, asked: Indices, is_of_kind: Mask, of_leaves: bool) -> Task:
    whole = split.whole
    subjects, _, targets = asked.T
    candidates_in_whole = np.unique(whole.edges[is_of_kind, 2])
    candidates = np.searchsorted(split.kept, candidates_in_whole)
    positions = np.searchsorted(split.leaves if of_leaves else split.kept, subjects)
    if of_leaves:
        lineage = _lineage(whole, subjects)[:, candidates_in_whole]
    else:
        lineage = _lineage(split.train, positions)[:, candidates]
    training_targets = whole.edges[is_of_kind & ~split.hidden & ~split.of_leaves, 2]
    return Task(
        subjects=positions,
        candidates=candidates,
        answers=np.searchsorted(candidates_in_whole, targets),
        filtered=lineage + whole.graph[subjects][:, candidates_in_whole],
        popularity=np.bincount(training_targets, minlength=len(whole))[candidates_in_whole],
    )


def _lineage(ontology: Ontology, rows: Indices) -> sparse.csr_array:
    return with_ancestors(sparse.eye_array(len(ontology), dtype=bool, format="csr")[rows], ontology)


def by_vectors(task: Task, subjects: Vectors, concepts: Vectors, metric: str) -> Scorer:
    measure = metric_named(metric)
    queries, gaps = subjects[task.subjects], measure.against(concepts[task.candidates])
    return lambda some: measure.scores(gaps(queries[some]))


def by_popularity(task: Task) -> Scorer:
    """The baseline: needs no vectors, and gives every query the same answers."""
    return lambda some: np.tile(task.popularity.astype(float), (len(task.answers[some]), 1))


def ranks(task: Task, scorer: Scorer) -> Dense:
    """The filtered rank of each answer. A tie takes its middle rank."""
    blocks = []
    step = max(_BLOCK_VALUES // len(task.candidates), 1)
    for start in range(0, len(task.answers), step):
        some = slice(start, start + step)
        scores = scorer(some)
        answers = np.arange(len(scores)), task.answers[some]
        truth = scores[answers][:, None]
        scores[task.filtered[some].nonzero()] = scores[answers] = -np.inf
        blocks.append(1 + ((scores > truth + TIE).sum(axis=1) + (scores >= truth - TIE).sum(axis=1)) / 2)
    return np.concatenate(blocks)


def figures(ranks: Dense, name: str) -> dict[str, float]:
    """The mean reciprocal rank with its standard error, and the share of the ranks within 10."""
    error = np.std(1 / ranks, ddof=1) / len(ranks) ** 0.5 if len(ranks) > 1 else 0.5
    return {
        f"{name}_mrr": float(np.mean(1 / ranks)),
        f"{name}_mrr_se": float(error),
        f"{name}_hits10": float(np.mean(ranks <= 10)),
    }
