"""Held-out edges: how high does the true target rank among all that could be one?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Vectors, metric_named
from ontoembed.evaluation.split import Split
from ontoembed.ontology.ancestors import with_ancestors
from ontoembed.ontology.columns import Indices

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
    whole, edges = split.whole, split.whole.edges
    found = {}
    for prefix, held, rows, known in (
        ("", split.hidden, split.kept, split.train),
        ("leaf_", split.of_leaves, split.leaves, whole),
    ):
        for name, of_kind in (("parent", edges[:, 1] == 0), ("relation", edges[:, 1] > 0)):
            subjects, _, targets = rng.permutation(edges[held & of_kind])[:MAX_QUERIES].T
            if not len(subjects):
                continue
            in_whole = np.unique(edges[of_kind, 2])
            candidates, asked = np.searchsorted(split.kept, in_whole), np.asarray(np.searchsorted(rows, subjects))
            own, columns = (subjects, in_whole) if prefix else (asked, candidates)
            above = with_ancestors(sparse.eye_array(len(known), dtype=bool, format="csr")[own], known)
            seen = edges[of_kind & ~split.hidden & ~split.of_leaves, 2]
            found[prefix + name] = Task(
                subjects=asked,
                candidates=candidates,
                answers=np.asarray(np.searchsorted(in_whole, targets)),
                filtered=above[:, columns] + whole.graph[subjects][:, in_whole],
                popularity=np.bincount(seen, minlength=len(whole))[in_whole],
            )
    return found


def by_vectors(task: Task, subjects: Vectors, concepts: Vectors, metric: str) -> Scorer:
    measure = metric_named(metric)
    queries, gaps = subjects[task.subjects], measure.against(concepts[task.candidates])
    return lambda some: measure.scores(gaps(queries[some]))


def by_popularity(task: Task) -> Scorer:
    """The baseline: needs no vectors, and gives every query the same answers."""
    return lambda some: np.tile(task.popularity.astype(float), (len(task.answers[some]), 1))


def ranks(task: Task, scorer: Scorer) -> Dense:
    """The filtered rank of each answer. A tie takes its middle rank."""
    found = []
    step = max(_BLOCK_VALUES // len(task.candidates), 1)
    for start in range(0, len(task.answers), step):
        some = slice(start, start + step)
        scores = scorer(some)
        answers = np.arange(len(scores)), task.answers[some]
        truth = scores[answers][:, None]
        scores[task.filtered[some].nonzero()] = scores[answers] = -np.inf
        found.append(1 + ((scores > truth + TIE).sum(axis=1) + (scores >= truth - TIE).sum(axis=1)) / 2)
    return np.concatenate(found)


def figures(task: Task, scorer: Scorer, name: str) -> dict[str, float]:
    found = ranks(task, scorer)
    return {f"{name}_mrr": float(np.mean(1 / found)), f"{name}_hits10": float(np.mean(found <= 10))}
