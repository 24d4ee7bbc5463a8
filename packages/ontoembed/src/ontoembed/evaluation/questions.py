"""All the tests of one split, drawn once so that every embedding answers the same questions."""

from dataclasses import replace

import numpy as np

from ontoembed.core.errors import InputError, SettingError
from ontoembed.embedding.importing import IMPORTED, matched
from ontoembed.embedding.metrics import Vectors
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.search import gathered
from ontoembed.evaluation import distances, ranking, suggestions
from ontoembed.evaluation.neighbourhood import neighbourhood
from ontoembed.evaluation.results import Result
from ontoembed.evaluation.split import Split
from ontoembed.ontology.columns import Indices

DRAWS = 3
MAX_EDGES_FOR_SEVERAL_DRAWS = 500_000


class QuestionSet:
    """`pool` holds the rows of the whole ontology that the distance tests draw from."""

    def __init__(self, split: Split, seed: int, pool: Indices | None = None) -> None:
        self.split = split
        self.seed = seed
        graph = split.train.graph
        candidates = np.arange(len(split.kept)) if pool is None else np.flatnonzero(np.isin(split.kept, pool))
        draws = DRAWS if len(split.train.edges) <= MAX_EDGES_FOR_SEVERAL_DRAWS else 1
        rngs = np.random.default_rng(seed).spawn(draws)
        self._hops = [distances.hop_trials(graph, candidates, rng) for rng in rngs]
        self._pools = [distances.pool_trials(graph, candidates, rng) for rng in rngs]
        self._tasks = ranking.tasks(split, np.random.default_rng(seed))

    def baseline(self) -> dict[str, float]:
        """The figures of ranking by popularity."""
        scored = (
            ranking.figures(ranking.ranks(task, ranking.by_popularity(task)), name)
            for name, task in self._tasks.items()
        )
        return {key: value for figures in scored for key, value in figures.items()}

    def score(self, embedding: Embedding, result: Result) -> None:
        """Add this embedding's figures to `result`."""
        split, metric = self.split, embedding.metric
        rows = rows_in(embedding, split, result.name)
        self._refuse_leak(embedding, rows, result.name)
        vectors, given = gathered(embedding.vectors, rows[split.kept]), rows[split.kept] >= 0
        result.dim, result.metric = embedding.dim, metric
        result.by_hop = result.by_hop or distances.by_hop(vectors, self._hops[0], metric)
        result.add({"coverage": float(given.mean())})
        for hops, pools in zip(self._hops, self._pools, strict=True):
            result.add(distances.errors(vectors, hops, "hop_error", metric))
            result.add(distances.errors(vectors, pools, "pool_error", metric))
        result.add(neighbourhood(vectors, split.train.graph, np.random.default_rng(self.seed), metric, given))
        for name, task in self._tasks.items():
            is_new = name.startswith("leaf_")
            subjects = self._leaf_vectors(embedding, rows, name == "leaf_relation") if is_new else vectors
            if subjects is not None:
                scorer = ranking.by_vectors(task, subjects, vectors, metric)
                result.add(ranking.figures(ranking.ranks(task, scorer), name))

    def score_suggestions(self, embedding: Embedding, result: Result) -> None:
        """Add the figures of `suggest` with an embedding that was trained on the split's training ontology."""
        if embedding.ids == self.split.train.ids:
            questions = suggestions.draw_questions(self.split, np.random.default_rng(self.seed))
            result.add(suggestions.score_suggestions(replace(embedding, ontology=self.split.train), questions))

    def _leaf_vectors(self, embedding: Embedding, rows: Indices, with_parents: bool) -> Vectors | None:
        """As another tool gave them, or as the method encodes them; None if it cannot."""
        leaves = self.split.leaves
        if (rows[leaves] >= 0).any():
            return gathered(embedding.vectors, rows[leaves])
        try:
            return embedding.encode(self.split.as_new(leaves, with_parents))
        except SettingError:
            return None

    def _refuse_leak(self, embedding: Embedding, rows: Indices, name: str) -> None:
        """A trained model records the edges that it saw. An imported one may have them for their labels only."""
        if embedding.info.get("method") == IMPORTED:
            return
        subjects, _, targets = self.split.whole.edges[self.split.hidden | self.split.of_leaves].T
        both = (rows[subjects] >= 0) & (rows[targets] >= 0)
        if both.any() and (seen := embedding.ontology.graph[rows[subjects[both]], rows[targets[both]]].sum()):
            raise InputError(
                f"{name} was trained on {seen:,} of the held-out edges. Train it on the split's train.obo or the "
                "earlier release, or evaluate it with nothing held out."
            )


def rows_in(embedding: Embedding, split: Split, name: str) -> Indices:
    """For each concept of the whole ontology, its row in the embedding, or -1."""
    rows = np.full(len(split.whole), -1)
    concepts, embedding_rows = matched(embedding.ontology.column("id"), split.whole, name)
    rows[concepts] = embedding_rows
    return rows
