"""Each stage goes by an embedding's own metric. The answers for the Poincaré ball are gensim's."""

import json

import numpy as np
import pytest
from scipy import optimize, sparse, stats
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

import ontoembed
from ontoembed.embedding import index, metrics, search
from ontoembed.evaluation import concept_map, ranking


def hyperbolic(queries, points):
    queries, points = np.asarray(queries, float), np.asarray(points, float)
    distances = pytest.importorskip("gensim.models.poincare").PoincareKeyedVectors.vector_distance_batch
    return np.array([distances(query, points) for query in queries])


@pytest.fixture(scope="module")
def ball(drugs):
    """From the centre to the very rim, where the three metrics disagree most."""
    rng = np.random.default_rng(0)
    points = rng.standard_normal((len(drugs), 5))
    points *= (1 - 10 ** rng.uniform(-5, -0.1, (len(drugs), 1))) / np.linalg.norm(points, axis=1, keepdims=True)
    return ontoembed.Embedding(drugs, points.astype("f"), "poincare")


def test_similar_gives_the_nearest_by_hyperbolic_distance(ball, cli, tmp_path):
    ball.save(tmp_path / "model")
    found = json.loads(cli("similar", tmp_path / "model", "warfarin", "--json").stdout)
    (expected,) = hyperbolic(ball[["warfarin"]], ball.vectors)
    assert [one["id"] for one in found] == [ball.ids[row] for row in expected.argsort()[1:11]]
    assert [-one["score"] for one in found] == pytest.approx(np.sort(expected)[1:11], rel=1e-5)


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "poincare"])
def test_pairs_score_as_a_search_does(ball, metric):
    scores, rows = search.nearest(ball.vectors, ball.vectors[:1], 20, metric)
    first, second = ball.vectors[[0] * 20], ball.vectors[rows[0]]
    pair_scores = metrics.metric_named(metric).pair_scores
    assert pair_scores(first, second) == pytest.approx(scores[0], abs=1e-3)
    assert pair_scores(sparse.csr_array(first), sparse.csr_array(second)) == pytest.approx(scores[0], abs=1e-3)


def test_the_index_stays_exact_across_blocks(ball, monkeypatch):
    monkeypatch.setattr(index, "MAX_EXACT_PRODUCTS", 0)
    monkeypatch.setattr(index, "MIN_QUERIES", 0)
    monkeypatch.setattr(search, "_BLOCK_VALUES", 100)
    rows = ontoembed.SearchIndex(ball.vectors, "poincare").search(ball.vectors, 7)[1]
    assert np.array_equal(rows, hyperbolic(ball.vectors, ball.vectors).argsort(axis=1)[:, :7])


def test_errors_and_neighbours_are_those_of_a_brute_force(ball, drugs):
    result = ontoembed.evaluate(drugs, vectors={"ball": ball}, pool=drugs.ids[:40])["ball"]
    distances, paths = hyperbolic(ball.vectors, ball.vectors), csgraph.shortest_path(drugs.graph, unweighted=True)
    pooled = ((np.delete(paths[at, :40], at), np.delete(distances[at, :40], at)) for at in range(40))
    assert result["pool_error"] == pytest.approx(np.mean([(1 - stats.spearmanr(*pair)[0]) / 2 for pair in pooled]))
    assert result["pool_error"] == result["pool_error_poincare"]
    assert "pool_error_cosine" not in result.values
    found = (np.take_along_axis(paths, distances.argsort(axis=1)[:, 1:11], 1) == 1).sum(axis=1)
    assert result["neighbourhood"] == pytest.approx(np.mean(found / np.minimum((paths == 1).sum(axis=1), 10)))
    assert distances[paths == 1].min() < result.by_hop[0][2] < distances[paths == 1].max()


@pytest.mark.parametrize(("metric", "distance"), [("poincare", hyperbolic), ("euclidean", cdist)])
def test_held_out_edges_are_ranked_by_the_own_distance(ball, drugs, metric, distance):
    split = ontoembed.hold_out(drugs, leaves=False)
    task = ranking.tasks(split, np.random.default_rng(0))["relation"]
    distances = distance(ball.vectors[task.subjects], ball.vectors[task.candidates])
    nearer = distances < distances[np.arange(len(distances)), task.answers][:, None]
    expected = np.mean(1 / (1 + (nearer & ~task.filtered.toarray()).sum(axis=1)))
    given = {"own": ontoembed.Embedding(split.train, ball.vectors, metric)}
    assert ontoembed.evaluate(drugs, vectors=given, split=split)["own"]["relation_mrr"] == pytest.approx(expected)


def test_the_map_parts_what_differs_only_in_depth():
    depth = np.arange(90) % 3
    radii = 1 - 0.01**depth * np.random.default_rng(0).uniform(0.4, 0.5, 90)
    points = concept_map.layout(np.outer(radii, [0.6, 0.8]).astype("f"), "poincare")
    assert np.mean(depth[cdist(points, points).argsort(axis=1)[:, 1]] == depth) > 0.95


def test_an_entity_lies_at_the_hyperbolic_centre_of_its_terms(ball):
    terms = {"one": ball.ids[:1], "two": ball.ids[1:3], "five": ball.ids[3:8]}
    entities = ontoembed.embed_entities(ball, [(name, term) for name, own in terms.items() for term in own])
    assert entities.metric == "poincare"
    assert entities["one"] == pytest.approx(ball.vectors[0], abs=1e-6)
    two, five = ball[terms["two"]], ball[terms["five"]]
    assert hyperbolic([entities["two"]], two)[0] == pytest.approx(hyperbolic(two, two)[0, 1] / 2, rel=1e-4)

    def cost(point):
        return np.log(np.cosh(hyperbolic([point / (1 + np.linalg.norm(point))], five)).sum())

    best = optimize.minimize(cost, np.full(5, 0.1)).x
    assert entities["five"] == pytest.approx(best / (1 + np.linalg.norm(best)), abs=1e-3)


def test_exports_keep_the_metric_or_are_refused(ball, cli, tmp_path):
    ball.export(tmp_path / "v.kv")
    theirs = pytest.importorskip("gensim.models").KeyedVectors.load(str(tmp_path / "v.kv")).most_similar("DRUG:0007", 3)
    assert [key for key, _ in theirs] == [neighbour.id for neighbour in ball.similar("DRUG:0007", 3)]
    ball.export(tmp_path / "v.npz")
    assert ontoembed.import_vectors(tmp_path / "v.npz").metric == "poincare"
    assert "poincare" in cli("evaluate", ontoembed.EXAMPLE, "--vectors", tmp_path / "v.npz").stdout
    with pytest.raises(ontoembed.OutputError, match="FAISS has no poincare distance"):
        ball.export(tmp_path / "v.faiss")
    assert not list(tmp_path.glob("v.[fi]*"))


def test_points_outside_the_ball_are_refused(ball, drugs, cli, tmp_path):
    for slip in (
        lambda: ontoembed.Embedding(drugs, ball.vectors * 2, "poincare"),
        lambda: ontoembed.Embedding(drugs, sparse.csr_array(ball.vectors), "poincare"),
        lambda: ball.similar(np.ones(5)),
        lambda: ontoembed.SearchIndex(ball.vectors, "poincare").search(np.ones((1, 5))),
    ):
        with pytest.raises(ontoembed.InputError, match="shorter than 1"):
            slip()
    (tmp_path / "v.txt").write_text("a 0.1 0.2\nb 3 4\n")
    assert "v.txt" in cli("import", tmp_path / "v.txt", "--metric", "poincare", "-o", tmp_path / "model").stderr
