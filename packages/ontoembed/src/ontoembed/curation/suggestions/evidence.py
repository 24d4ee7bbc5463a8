"""Chooses the candidate targets of some subjects, and measures what speaks for each.

A target's *examples* are the concepts that already point to it by the relation: for is_a, its children. Concepts that
resemble the subject *vote* for their own targets.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense, scaled_rows, strongest
from ontoembed.curation.suggestions.candidate_arrays import Features, pair_products, pick, spread, with_gap_to_best
from ontoembed.curation.suggestions.subjects import Implications, Subjects
from ontoembed.curation.suggestions.wording import NameIndex, Wording
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.search import lowest
from ontoembed.ontology.columns import Indices, Mask

CANDIDATES = 100
VOTERS = 40
SHARP, BROAD = 20.0, 5.0
"""The inverse temperatures of the softmax that weighs the voters."""
MIN_EXPECTATION = 0.05
RIDGE = 0.3
MAX_TARGETS = 32
"""Of one concept, where the cost grows with their square."""
_EXCLUDED = 1e6


@dataclass(frozen=True, eq=False)
class Evidence:
    candidates: Indices
    """(subjects, candidates): rows of the ontology."""
    is_allowed: Mask
    """False for what only fills the array: where there are too few candidates, or nothing is known of the subject."""
    features: Features
    excluded: sparse.csr_array
    """(subjects, concepts): what was never a candidate."""


class _Votes(NamedTuple):
    """The matrices are (subjects, concepts)."""

    sharp: sparse.csr_array
    broad: sparse.csr_array
    best_voter: Dense
    """The similarity of the target's most similar example, if that is a voter."""
    voters: Indices
    """(subjects, voters)"""


class EvidenceFinder:
    """For one relation of one embedding."""

    def __init__(self, embedding: Embedding, names: NameIndex, relation: int) -> None:
        ontology = embedding.ontology
        self._names = names
        self._relation = relation
        self._metric = metric_named(embedding.metric)
        self._gaps_to_concepts = self._metric.against(embedding.vectors)
        self._implications = Implications(ontology, relation)
        self._edges = ontology.matrix([ontology.relations[relation]]).astype(np.float32)
        self._examples = self._edges.T.tocsr()
        self._example_counts = np.diff(self._examples.indptr)
        self._parents = ontology.parents.astype(np.float32)
        self._children = self._parents.T.tocsr()
        self._parent_shares = scaled_rows(self._parents)
        some_edges = strongest(self._edges, MAX_TARGETS)
        some_targets = strongest(ontology.matrix().astype(np.float32), MAX_TARGETS)
        self._targets_of_siblings = scaled_rows(some_targets.T.tocsr()) @ some_edges
        self._examples_by_stem = (scaled_rows(self._examples) @ names.label_stems).T.tocsr()
        self._has_example_by_stem = self._examples_by_stem.sign()
        stems = (names.name_stems + names.definition_stems).sign()
        self._concepts_by_stem = scaled_rows(stems.T.tocsr())
        reached = some_edges + some_edges @ strongest(self._parents, MAX_TARGETS)
        self._translations = _learn_translations(names.label_stems, reached)

    def find(self, subjects: Subjects, count: int = CANDIDATES) -> Evidence:
        names, wording = self._names, self._names.read(subjects.texts)
        lineage = self._implications.lineage(subjects)
        excluded = self._implications.excluded(subjects, lineage)
        similarities = {"vector": self._closeness(subjects), "label": names.label_cosines(wording)}
        votes = {kind: self._vote(values, subjects) for kind, values in similarities.items()}
        contained = {
            "names": names.containment(wording.name_stems),
            "definition": names.containment(wording.definition_stems),
            "opening": names.containment(wording.opening_stems),
        }
        of_siblings = scaled_rows(subjects.targets) @ self._targets_of_siblings
        expected_stems = self._expect_stems(wording, votes)
        expected_share = (expected_stems @ names.labels_by_stem).toarray()
        stem_votes = names.stems.weigh(wording.label_stems, 1) @ self._concepts_by_stem @ self._edges

        # A rough score, which only has to keep the right target among the candidates.
        promise = 2 * similarities["vector"] + similarities["label"] + 0.3 * contained["names"] + expected_share
        promise += 0.3 * contained["definition"] + 0.1 * np.log1p(self._example_counts, dtype=np.float32)
        promise += (votes["vector"].broad + votes["label"].broad + of_siblings + stem_votes).sqrt()
        promise[excluded.nonzero()] = -_EXCLUDED
        negated, candidates = lowest(-promise, count)
        clues = [*similarities.values(), *contained.values()]
        has_clue = np.any([values.any(axis=1) for values in clues], axis=0) | (np.diff(lineage.indptr) > 0)
        is_allowed = (negated < _EXCLUDED) & has_clue[:, None]

        features = self._describe(subjects, wording, candidates)
        for kind, values in similarities.items():
            features |= with_gap_to_best(kind, pick(values, candidates), is_allowed)
            features |= self._describe_votes(kind, votes[kind], candidates, is_allowed)
        for kind, values in contained.items():
            features |= self._describe_containment(kind, values, candidates)
        features |= self._describe_rivals(-negated, candidates)
        features |= self._regress(similarities["label"], votes, candidates)
        features |= self._compare_labels(wording, candidates, is_allowed)
        features |= {
            **with_gap_to_best("expected_share", pick(expected_share, candidates), is_allowed),
            "unexpected_words": np.log1p(_count_unexpected(expected_stems, names.label_stems, candidates)),
            "stem_votes": np.sqrt(pick(stem_votes, candidates)),
            "stem_votes_for_children": np.sqrt(pair_products(stem_votes, self._children, candidates)),
            "stem_votes_for_parents": np.sqrt(pair_products(stem_votes, self._parents, candidates)),
            "target_of_siblings": np.sqrt(pick(of_siblings, candidates)),
            "target_of_neighbours": np.sqrt(pick(scaled_rows(subjects.neighbours) @ self._edges, candidates)),
            "parents_in_lineage": pair_products(lineage, self._parent_shares, candidates),
            "child_of_parent": pair_products(subjects.parents, self._parents, candidates).clip(max=1),
            "child_of_target": pair_products(subjects.targets, self._parents, candidates).clip(max=1),
        }
        return Evidence(candidates, is_allowed, features, excluded)

    def _closeness(self, subjects: Subjects) -> Dense:
        """The vectors' similarity under any metric: 1 for the same vector, and 0 for the average concept."""
        if subjects.vectors is None:
            return np.zeros(subjects.themselves.shape, np.float32)
        scores = self._metric.scores(self._gaps_to_concepts(subjects.vectors)).astype(np.float32, copy=False)
        means = scores.mean(axis=1, keepdims=True)
        scores -= means
        scores /= np.maximum(self._metric.best - means, 1e-6)
        return scores

    def _vote(self, similarities: Dense, subjects: Subjects) -> _Votes:
        can_vote = np.diff(self._edges.indptr) > 0
        negated = np.where(can_vote, np.float32(0), np.float32(_EXCLUDED)) - similarities
        negated[subjects.themselves.nonzero()] = _EXCLUDED
        negated, voters = lowest(negated, VOTERS)
        scores = np.maximum(-negated, 0)

        def count(inverse_temperature: float) -> sparse.csr_array:
            weights = np.exp(inverse_temperature * (scores - scores[:, :1])) * (scores > 0)
            return scaled_rows(spread(weights, voters, similarities.shape[1])) @ self._edges

        ballots, targets = self._edges[voters.ravel()].nonzero()
        best_voter = np.zeros(similarities.shape, np.float32)
        np.maximum.at(best_voter, (ballots // voters.shape[1], targets), scores.ravel()[ballots])
        return _Votes(count(SHARP), count(BROAD), best_voter, voters)

    def _expect_stems(self, wording: Wording, votes: dict[str, _Votes]) -> sparse.csr_array:
        """(subjects, stems): how much each stem is expected in the target's label, from 0 to 1.

        A stem is expected if the subject has it, if it translates one of the subject's, or if the voters' targets
        have it. So `vaginal myxoma` expects all of `vaginal neoplasm`.
        """
        of_voters = (votes["vector"].broad + votes["label"].broad) @ self._names.label_stems
        expected = wording.label_stems + wording.label_stems @ self._translations + of_voters / 2
        expected.data = np.minimum(expected.data, 1) * (expected.data >= MIN_EXPECTATION)
        expected.eliminate_zeros()
        return sparse.csr_array(expected)

    def _describe(self, subjects: Subjects, wording: Wording, candidates: Indices) -> Features:
        """The subject and the candidate, each on its own."""
        known_targets = np.diff((subjects.themselves @ self._edges).indptr)
        has_vector = False if subjects.vectors is None else self._metric.usable(subjects.vectors)[:, None]
        return {
            "is_a": np.array(self._relation == 0),
            "is_new": np.array(not subjects.themselves.nnz),
            "has_vector": np.asarray(has_vector),
            "has_definition": np.diff(wording.definition_stems.indptr)[:, None] > 0,
            "known_targets": np.log1p(known_targets)[:, None],
            "subject_children": np.log1p(subjects.themselves @ np.diff(self._children.indptr))[:, None],
            "subject_words": np.log1p(wording.label_stems.sum(axis=1))[:, None],
            "candidate_words": np.log1p(np.diff(self._names.label_stems.indptr)[candidates]),
            "has_examples": self._example_counts[candidates] > 0,
            "examples": np.log1p(self._example_counts[candidates]),
            "candidate_children": np.log1p(np.diff(self._children.indptr)[candidates]),
        }

    def _describe_votes(self, kind: str, votes: _Votes, candidates: Indices, is_allowed: Mask) -> Features:
        return {
            f"{kind}_sharp_votes": np.sqrt(pick(votes.sharp, candidates)),
            f"{kind}_broad_votes": np.sqrt(pick(votes.broad, candidates)),
            f"{kind}_votes_for_children": np.sqrt(pair_products(votes.broad, self._children, candidates)),
            f"{kind}_votes_for_parents": np.sqrt(pair_products(votes.sharp, self._parents, candidates)),
            **with_gap_to_best(f"{kind}_best_voter", pick(votes.best_voter, candidates), is_allowed),
        }

    def _describe_rivals(self, promise: Dense, candidates: Indices) -> Features:
        """How promising the candidate is, and how promising its parents, children and siblings are."""
        below_best = np.minimum(promise[:, :1] - promise, 10)
        shares = scaled_rows(spread(np.exp(-3 * below_best), candidates, self._parents.shape[0]))
        of_children = shares @ self._parents
        return {
            "promise_below_best": below_best,
            "promise_of_parents": np.sqrt(pair_products(shares, self._parents, candidates)),
            "promise_of_children": np.sqrt(pick(of_children, candidates)),
            "promise_of_grandchildren": np.sqrt(pick(of_children @ self._parents, candidates)),
            "promise_of_siblings": np.sqrt(pair_products(of_children, self._parent_shares, candidates)),
        }

    def _regress(self, cosines: Dense, votes: dict[str, _Votes], candidates: Indices) -> Features:
        """Kernel ridge regression from the voters' labels to their targets. Voters that are alike share one vote."""
        voters = np.hstack([of_kind.voters for of_kind in votes.values()])
        kernel = self._names.cosines_within(voters) + RIDGE * np.eye(voters.shape[1], dtype=np.float32)
        weights = np.linalg.solve(kernel, pick(cosines, voters)[:, :, None])[:, :, 0]
        predicted = spread(weights, voters, cosines.shape[1]) @ self._edges
        return {
            "regression": 3 * pick(predicted, candidates),
            "regression_for_children": 3 * pick(predicted @ self._parents, candidates),
            "regression_for_parents": 3 * pair_products(predicted, self._parents, candidates),
        }

    def _describe_containment(self, kind: str, shares: Dense, candidates: Indices) -> Features:
        """Whether the subject's text names the candidate; and a child or a parent of it, which may fit better."""
        named = sparse.csr_array(shares > 0.99)
        return {
            f"share_in_{kind}": pick(shares, candidates),
            f"whole_in_{kind}": pick(shares, candidates) > 0.99,
            f"child_in_{kind}": pick(named @ self._parents, candidates) > 0,
            f"parent_in_{kind}": pair_products(named, self._parents, candidates) > 0,
        }

    def _compare_labels(self, wording: Wording, candidates: Indices, is_allowed: Mask) -> Features:
        names = self._names
        shares = names.stems.weigh(wording.label_stems, 1)
        trigram_shares = names.trigrams.weigh(wording.label_trigrams, 1)
        in_examples = shares @ self._examples_by_stem
        in_any_example = shares @ self._has_example_by_stem
        return {
            "candidate_label_in_label": pair_products(wording.label_stems, names.name_shares, candidates),
            "candidate_trigrams_in_label": pair_products(wording.label_trigrams, names.trigram_shares, candidates),
            "trigrams_in_candidate": pair_products(trigram_shares, names.trigrams.presence, candidates),
            "label_in_candidate": pair_products(shares, names.label_stems, candidates),
            "label_in_candidate_definition": pair_products(shares, names.definition_stems, candidates),
            **with_gap_to_best("label_in_examples", pick(in_examples, candidates), is_allowed),
            **with_gap_to_best("label_in_any_example", pick(in_any_example, candidates), is_allowed),
            "same_first_word": (wording.first_stem[:, None] == names.first_stem[candidates]),
            "same_last_word": (wording.last_stem[:, None] == names.last_stem[candidates]),
        }


def _learn_translations(label_stems: sparse.csr_array, reached: sparse.csr_array) -> sparse.csr_array:
    """(stems, stems): of the concepts with the first stem, the share that reach a label that brings in the second."""
    brought_in = (reached @ label_stems).sign() > label_stems
    counts = label_stems.sum(axis=0)
    translations = (sparse.diags_array(1 / (counts + 1)) @ label_stems.T @ brought_in).tocsr()
    translations.data *= translations.data >= MIN_EXPECTATION / 2
    translations.eliminate_zeros()
    return sparse.csr_array(translations)


def _count_unexpected(expected: sparse.csr_array, label_stems: sparse.csr_array, candidates: Indices) -> Dense:
    words = np.diff(label_stems.indptr)[candidates]
    return np.asarray(np.maximum(words - pair_products(expected.sqrt(), label_stems, candidates), 0))
