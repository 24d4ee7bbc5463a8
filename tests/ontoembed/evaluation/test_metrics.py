"""Each metric with a perfect, a random and a constant scorer, and against an independent answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from scipy.sparse import csgraph

from ontoembed.evaluation import distances, paths, ranking
from ontoembed.evaluation.neighbourhood import neighbourhood
from ontoembed.evaluation.split import hold_out
from ontoembed.ontology.views import dump

SIZE = 400
TASKS = ["parent", "relation", "leaf_parent", "leaf_relation"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def chain(linked):
    return linked(SIZE, [(n, 0, n - 1) for n in range(1, SIZE)]).graph


def scorers(rng):
    """For the chain. In a band of ones, equal path distances give equal vector distances."""
    band = np.arange(2 * SIZE) - np.arange(SIZE)[:, None]
    perfect = ((band >= 0) & (band < SIZE)).astype("f")
    return {"perfect": perfect, "random": rng.standard_normal((SIZE, 16), "f"), "constant": np.ones((SIZE, 16), "f")}


@given(st.lists(st.tuples(st.integers(0, 79), st.just(0), st.integers(0, 79)), max_size=120))
def test_path_distances_are_those_of_scipy(linked, edges):
    graph, everyone = linked(80, edges).graph, np.arange(80)
    expected = csgraph.shortest_path(graph, unweighted=True)
    assert np.array_equal(paths.among(graph, everyone), expected)
    for source, rings in enumerate(paths.rings(graph, everyone, 3, 2, np.random.default_rng(0))):
        for hops, ring in enumerate(rings, 1):
            there = set(np.flatnonzero(expected[source] == hops))
            assert len(set(ring) & there) == (ring >= 0).sum() == min(len(there), 2)


def test_long_paths_are_followed_to_the_end(chain):
    pool = np.array([0, 64, 65, 399])
    assert np.array_equal(paths.among(chain, pool), abs(pool[:, None] - pool))


def test_the_rank_error_follows_spearman_with_ties(rng):
    truth, measured = rng.integers(5, size=(2, 20, 30)).astype(float)
    expected = [(1 - stats.spearmanr(a, b).statistic) / 2 for a, b in zip(truth, measured, strict=True)]
    assert distances.rank_error(truth, measured) == pytest.approx(expected)
    assert distances.rank_error(truth, -truth) == pytest.approx(1)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("draw", [distances.hop_trials, distances.pool_trials])
def test_distance_errors_are_zero_when_perfect_and_a_half_by_chance(chain, rng, draw, form):
    trials = draw(chain, np.arange(SIZE), rng)[:200]
    for name, expected, tolerance in (("perfect", 0, 0.005), ("random", 0.5, 0.04), ("constant", 0.5, 0)):
        measured = distances.errors(form(scorers(rng)[name]), trials, "e")
        assert measured == pytest.approx(dict.fromkeys(["e", "e_cosine", "e_euclidean"], expected), abs=tolerance)


def test_cosine_and_euclidean_distance_are_scored_apart(chain, rng):
    on_a_ray = np.arange(1, SIZE + 1, dtype="f")[:, None]
    measured = distances.errors(on_a_ray, distances.hop_trials(chain, np.arange(SIZE), rng), "e")
    assert measured == pytest.approx({"e": 0.25, "e_cosine": 0.5, "e_euclidean": 0})


def test_the_chart_shows_the_cosine_distance_of_each_hop(chain, rng):
    boxes = distances.by_hop(scorers(rng)["perfect"], distances.hop_trials(chain, np.arange(SIZE), rng), "cosine")
    assert np.allclose(boxes, np.arange(1, 7)[:, None] / SIZE, atol=1e-4)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_neighbourhoods_are_whole_when_perfect_and_near_nothing_by_chance(chain, rng, form):
    for name, expected in (("perfect", 1), ("random", 10 / SIZE), ("constant", 10 / SIZE)):
        measured = neighbourhood(form(scorers(rng)[name]), chain, rng, "cosine")
        assert measured == pytest.approx(
            {"neighbourhood": expected, "neighbourhood_se": 0, "search_recall": 1}, abs=0.02
        )


def test_equal_vectors_gain_nothing_from_the_hub_having_the_first_id(linked, rng):
    star = linked(SIZE, [(n, 0, 0) for n in range(1, SIZE)]).graph
    draws = [neighbourhood(np.ones((SIZE, 4), "f"), star, rng, "cosine")["neighbourhood"] for _ in range(20)]
    assert np.mean(draws) < 0.2


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_concepts_without_a_vector_find_nothing_and_crowd_out_nothing(chain, rng, metric):
    given = np.arange(SIZE) < 20
    vectors = scorers(rng)["perfect"] * given[:, None]
    measured = neighbourhood(vectors, chain, rng, metric, given if metric == "euclidean" else True)
    assert measured["neighbourhood"] == pytest.approx(19.5 / SIZE)  # the last of them lacks one of its two neighbours
    assert neighbourhood(vectors, chain, rng, metric, np.zeros(SIZE, bool)) == {"neighbourhood": 0}


@pytest.mark.parametrize("name", TASKS)
def test_answers_rank_first_when_perfect_and_in_the_middle_by_chance(tangled, rng, name):
    task = ranking.tasks(hold_out(tangled), rng)[name]
    perfect = np.eye(len(task.candidates))[task.answers]
    middle = 1 + (~task.filtered.toarray()).sum(axis=1) / 2
    ranks = ranking.ranks(task, lambda some: perfect[some].copy())
    assert ranking.figures(ranks, "t") == {"t_mrr": 1, "t_mrr_se": 0, "t_hits10": 1}
    assert np.array_equal(ranking.ranks(task, lambda some: np.ones_like(perfect[some])), middle)
    by_chance = [ranking.ranks(task, lambda some: rng.random(perfect[some].shape)) for _ in range(100)]
    assert np.mean(by_chance) == pytest.approx(middle.mean(), rel=0.05)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("name", TASKS)
def test_ranks_are_those_of_a_brute_force(tangled, rng, monkeypatch, name, form):
    monkeypatch.setattr(ranking, "_BLOCK_VALUES", 2000)
    split, ids = hold_out(tangled), tangled.ids
    task = ranking.tasks(split, rng)[name]
    vectors = rng.standard_normal((len(ids), 8), "f")
    unit = dict(zip(ids, vectors / np.linalg.norm(vectors, axis=1)[:, None], strict=True))
    edges, seen = dump(tangled)["edges"], dump(split.train)["edges"]
    is_new, is_parent = name.startswith("leaf"), name.endswith("parent")
    of_kind = [edge for edge in edges if (edge[1] == "is_a") == is_parent]

    def above(concept, among):
        return {concept}.union(*(above(t, among) for s, r, t in among if s == concept and r == "is_a"))

    by_cosine, by_popularity = [], []
    popularity = [t for _, r, t in seen if (r == "is_a") == is_parent].count
    for subject, relation, target in of_kind:
        if [subject, relation, target] not in seen and (subject not in split.train.ids) == is_new:
            true = {end for s, _, t in edges if subject in (s, t) for end in (s, t)}
            rivals = {t for _, _, t in of_kind} - true - above(subject, edges if is_new else seen)
            by_cosine.append(1 + sum(unit[subject] @ unit[r] > unit[subject] @ unit[target] for r in rivals))
            by_popularity.append(stats.rankdata([-popularity(t) for t in [target, *rivals]])[0])
    subjects = form(vectors[split.leaves if is_new else split.kept])
    scorer = ranking.by_vectors(task, subjects, form(vectors[split.kept]), "cosine")
    assert sorted(ranking.ranks(task, scorer)) == sorted(by_cosine)
    assert sorted(ranking.ranks(task, ranking.by_popularity(task))) == sorted(by_popularity)
