"""Exact search and the approximate index, against a brute force."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from ontoembed import Embedding, Ontology, ResourceError, load
from ontoembed.embedding import index, search


@pytest.fixture(scope="module")
def clustered():
    rng = np.random.default_rng(0)
    return rng.standard_normal((40, 24), "f")[rng.integers(40, size=6000)] + rng.standard_normal((6000, 24), "f") / 2


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("queries", [1, 30])
def test_exact_search_is_right_across_blocks(clustered, monkeypatch, metric, form, queries):
    monkeypatch.setattr(search, "_BLOCK_VALUES", 24 * 99)
    vectors, asked = clustered[:500], clustered[-queries:]
    expected = cdist(asked, vectors, metric)
    scores, rows = search.nearest(form(vectors), asked, 7, metric)
    assert np.array_equal(rows, expected.argsort(axis=1)[:, :7])
    assert np.allclose((metric == "cosine") - scores, np.sort(expected)[:, :7], atol=1e-4)


def test_a_small_job_is_exact(clustered):
    search_index = index.SearchIndex(clustered)
    assert search_index.exact
    assert search_index.recall == 1


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("wanted", [0.6, 0.95])
def test_a_large_job_is_approximate_with_the_recall_that_it_states(clustered, monkeypatch, metric, compressed, wanted):
    monkeypatch.setattr(index, "MAX_EXACT_PRODUCTS", 0)
    monkeypatch.setattr(index, "MAX_UNCOMPRESSED_BYTES", 0 if compressed else 1 << 30)
    search_index = index.SearchIndex(clustered, metric, recall=wanted)
    truth = cdist(clustered[:600], clustered, metric).argsort(axis=1)[:, 1:11]
    recall = np.mean(
        [np.isin(*pair).mean() for pair in zip(truth, search_index.search(clustered[:600], 11)[1], strict=True)]
    )
    assert not search_index.exact
    assert recall > wanted - 0.02
    assert search_index.recall == pytest.approx(recall, abs=0.04)


def test_vectors_without_clusters_fall_back_to_exact_search(monkeypatch):
    monkeypatch.setattr(index, "MAX_EXACT_PRODUCTS", 0)
    assert index.SearchIndex(np.random.default_rng(0).standard_normal((5000, 64), "f")).exact


def test_mostly_equal_vectors_are_searched_exactly_as_they_would_fill_one_list(clustered, monkeypatch):
    monkeypatch.setattr(index, "MAX_EXACT_PRODUCTS", 0)
    assert index.SearchIndex(clustered * (np.arange(6000) < 600)[:, None]).exact


def test_later_searches_are_right_for_a_saved_model_and_for_vectors_that_change(clustered, monkeypatch, tmp_path):
    monkeypatch.setattr(search, "_BLOCK_VALUES", 24 * 99)
    changing = Embedding(Ontology.of_ids(map(str, range(500))), clustered[:500].copy())
    changing.save(tmp_path / "model")
    saved = load(tmp_path / "model")
    for query in clustered[-3:]:
        expected = cdist([query], clustered[:500], "cosine")[0].argsort()[:10].tolist()
        assert [[int(one.id) for one in model.similar(query)] for model in (saved, changing)] == [expected] * 2
        changing.vectors[::2] *= 8


@pytest.mark.parametrize("width", [5, 640, 641, 1000])
def test_the_lowest_values_are_those_of_a_full_sort(width):
    values = np.random.default_rng(0).random((20, width))
    values[0, -3:] = -np.arange(3)  # in the columns that belong to no group
    lowest, columns = search.lowest(values, 4)
    assert np.array_equal(columns, values.argsort(axis=1)[:, :4])
    assert np.array_equal(lowest, np.sort(values)[:, :4])


def test_a_stopped_faiss_process_gives_a_message(clustered, monkeypatch):
    monkeypatch.setattr(index, "MAX_EXACT_PRODUCTS", 0)
    approximate = index.SearchIndex(clustered)
    approximate._faiss._process.kill()
    with pytest.raises(ResourceError, match="FAISS stopped"):
        approximate.search(clustered[:3])


def test_a_process_that_trains_searches_evaluates_and_exports_never_loads_faiss(tmp_path):
    """On macOS, FAISS and torch abort in one process."""
    program = """
import sys, numpy, ontoembed
from ontoembed.embedding import index
embedding = ontoembed.train(ontoembed.EXAMPLE, dim=16)
embedding.similar("warfarin"), embedding.encode(["a new statin", "oxacillin"])
ontoembed.evaluate(ontoembed.EXAMPLE, dim=16)
index.MAX_EXACT_PRODUCTS = 0
vectors = numpy.random.default_rng(0).standard_normal((5000, 3), "f")
approximate = ontoembed.SearchIndex(vectors)
approximate.search(vectors[:5])
assert not approximate.exact
assert "torch" in sys.modules
assert "faiss" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=tmp_path)
