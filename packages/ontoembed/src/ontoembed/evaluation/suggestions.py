"""Held-out edges as questions for `Suggester`: how high does `suggest` put the true target?"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.curation.suggestions.evidence import Evidence
from ontoembed.curation.suggestions.suggester import Suggester
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.new_concepts import NewConcept
from ontoembed.evaluation import ranking
from ontoembed.evaluation.split import Split
from ontoembed.ontology.columns import Indices

MAX_SUBJECTS = 1000
"""For each figure. The standard error is then about 0.012."""


@dataclass(frozen=True, eq=False)
class Questions:
    """The subjects that lack edges of one relation."""

    figure: str
    """`parent`, `relation` or `leaf_parent`."""
    relation: str
    subjects: Indices | list[NewConcept]
    """Rows of the training ontology, or held-out leaves."""
    answers: sparse.csr_array
    """Boolean (subjects, concepts of the training ontology)."""


def draw_questions(split: Split, rng: np.random.Generator) -> Iterator[Questions]:
    edges, learnable = split.whole.edges, np.isin(split.whole.edges[:, 1], split.train.edges[:, 1])
    is_a = edges[:, 1] == 0
    kinds = {"parent": split.hidden & is_a, "relation": split.hidden & ~is_a, "leaf_parent": split.of_leaves & is_a}
    for figure, is_held_out in kinds.items():
        held_out = edges[is_held_out & learnable]
        drawn = rng.permutation(np.unique(held_out[:, 0]))[:MAX_SUBJECTS]
        held_out = held_out[np.isin(held_out[:, 0], drawn)]
        for relation in np.unique(held_out[:, 1]):
            subjects, _, targets = held_out[held_out[:, 1] == relation].T
            subjects, positions = np.unique(subjects, return_inverse=True)
            cells = positions, np.searchsorted(split.kept, targets)
            answers = sparse.csr_array((np.ones(len(targets), bool), cells), shape=(len(subjects), len(split.kept)))
            asked = split.as_new(subjects) if figure == "leaf_parent" else np.searchsorted(split.kept, subjects)
            yield Questions(figure, split.whole.relations[relation], asked, answers)


def score_suggestions(embedding: Embedding, all_questions: Iterable[Questions]) -> dict[str, float]:
    """`embedding` was trained on the split's training ontology."""
    ranks: dict[str, list[float]] = {}
    suggester = None
    for questions in all_questions:
        relation = questions.relation
        suggester = suggester.for_relation(relation) if suggester else Suggester(embedding, relation)
        for evidence, answers in with_answers(suggester, questions):
            ranks.setdefault(questions.figure, []).extend(rank_answers(evidence, answers))
    figures: dict[str, float] = {}
    for figure, values in ranks.items():
        if values:
            figures |= ranking.figures(np.array(values), f"suggest_{figure}")
    return figures


def with_answers(suggester: Suggester, questions: Questions) -> Iterator[tuple[Evidence, sparse.csr_array]]:
    """Each block's evidence and answers. An answer that the training edges imply is not missing, and is left out."""
    start = 0
    for evidence in suggester.find_evidence(questions.subjects):
        stop = start + len(evidence.candidates)
        yield evidence, questions.answers[start:stop] > evidence.excluded
        start = stop


def rank_answers(evidence: Evidence, answers: sparse.csr_array) -> Dense:
    """Each answer's rank among the suggestions, where the other answers do not count. Infinite if it is missing."""
    targets, scores = Suggester.rank(evidence, evidence.candidates.shape[1])
    is_answer = np.take_along_axis(answers.toarray(), targets, 1) & (scores > 0)
    ranks = 1 + np.cumsum(~is_answer, axis=1)[is_answer]
    return np.concatenate([ranks, np.full(answers.count_nonzero() - len(ranks), np.inf)])
