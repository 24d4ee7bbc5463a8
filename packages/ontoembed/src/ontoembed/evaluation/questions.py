"""All the tests of one split, drawn once so that every embedding answers the same questions."""

import numpy as np
import pyarrow.compute as pc

from ontoembed.core.errors import InputError, SettingError
from ontoembed.embedding.importing import IMPORTED, matched
from ontoembed.embedding.metrics import Vectors
from ontoembed.embedding.model import Embedding, NewConcept
from ontoembed.embedding.search import gathered
from ontoembed.evaluation import distances, ranking
from ontoembed.evaluation.neighbourhood import neighbourhood
from ontoembed.evaluation.results import Result
from ontoembed.evaluation.split import Split
from ontoembed.ontology.columns import Indices

DRAWS = 3
MAX_EDGES_FOR_SEVERAL_DRAWS = 500_000


class Exam:
    """`pool` holds the rows of the whole ontology that the distance tests draw from."""

    def __init__(self, split: Split, seed: int, pool: Indices | None = None) -> None:
        self.split, self._seed = split, seed
        graph = split.train.graph
        candidates = np.arange(len(split.kept)) if pool is None else np.flatnonzero(np.isin(split.kept, pool))
        draws = DRAWS if len(split.train.edges) <= MAX_EDGES_FOR_SEVERAL_DRAWS else 1
        rngs = np.random.default_rng(seed).spawn(draws)
        self._hops = [distances.hop_trials(graph, candidates, rng) for rng in rngs]
        self._pools = [distances.pool_trials(graph, candidates, rng) for rng in rngs]
        self._tasks = ranking.tasks(split, np.random.default_rng(seed))

    def baseline(self) -> dict[str, float]:
        """The figures of ranking by popularity."""
        scored = (ranking.figures(task, ranking.by_popularity(task), name) for name, task in self._tasks.items())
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
        result.add(neighbourhood(vectors, split.train.graph, np.random.default_rng(self._seed), metric, given))
        for name, task in self._tasks.items():
            is_new = name.startswith("leaf_")
            subjects = self._leaf_vectors(embedding, rows, name == "leaf_relation") if is_new else vectors
            if subjects is not None:
                result.add(ranking.figures(task, ranking.by_vectors(task, subjects, vectors, metric), name))

    def _leaf_vectors(self, embedding: Embedding, rows: Indices, with_parents: bool) -> Vectors | None:
        """As another tool gave them, or as the method encodes them; None if it cannot."""
        whole, leaves = self.split.whole, self.split.leaves
        if (rows[leaves] >= 0).any():
            return gathered(embedding.vectors, rows[leaves])
        chosen, parents = whole.subset(leaves), whole.parents[leaves]
        new = [
            NewConcept(
                concept["label"],
                whole.column("id").take(parents[[at]].indices).to_pylist() if with_parents else (),
                concept["definition"],
                chosen.synonyms.filter(pc.equal(chosen.synonyms["concept"], at))["text"].to_pylist(),
            )
            for at, concept in enumerate(chosen.concepts.to_pylist())
        ]
        try:
            return embedding.encode(new)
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
                f"{name} was trained on {seen:,} of the held-out edges. Train it on the split's train.obo, "
                "or evaluate it without the split."
            )


def rows_in(embedding: Embedding, split: Split, name: str) -> Indices:
    """For each concept of the whole ontology, its row in the embedding, or -1."""
    rows = np.full(len(split.whole), -1)
    concepts, found = matched(embedding.ontology.column("id"), split.whole, name)
    rows[concepts] = found
    return rows
