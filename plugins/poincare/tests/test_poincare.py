import json

import numpy as np
import pytest
from click.testing import CliRunner

import ontoembed
from ontoembed.cli import main
from ontoembed.testing import check_method

poincare = pytest.importorskip("gensim.models.poincare")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def write_obo(path, parents):
    """Concept n is X:n, and has the parent that is listed for it, if any."""
    stanzas = (f"[Term]\nid: X:{n}\n" + ("" if up is None else f"is_a: X:{up}\n") for n, up in enumerate(parents))
    path.write_text("\n".join(stanzas))
    return path


@pytest.fixture
def tree(tmp_path):
    """Three levels under a root, and X:40, which has no edge."""
    return write_obo(tmp_path / "tree.obo", [None, *((n - 1) // 3 for n in range(1, 40)), None])


def test_it_keeps_the_contract():
    check_method("poincare", epochs=10)


def test_similar_agrees_with_gensim_and_finds_the_parent(tree, tmp_path):
    run("train", tree, "--method", "poincare", "--dim", 10, "--epochs", 60, "-o", tmp_path / "model")
    saved = ontoembed.load(tmp_path / "model")
    theirs = poincare.PoincareKeyedVectors(10, 0)
    theirs.add_vectors(saved.ids, saved.vectors)
    found = json.loads(run("similar", tmp_path / "model", "X:39", "--json", "-k", 3).stdout)
    expected = theirs.most_similar("X:39", 3)
    assert [(one["id"], -one["score"]) for one in found] == [(id, pytest.approx(d, rel=1e-3)) for id, d in expected]
    assert "X:12" in [one["id"] for one in found]


def test_general_concepts_lie_near_the_centre_and_a_stray_one_is_nobodys_neighbour(tree):
    embedding = ontoembed.train(tree, "poincare", dim=10, epochs=60)
    radii = np.linalg.norm(embedding[[f"X:{n}" for n in range(40)]], axis=1)
    assert radii[:4].mean() < radii[13:].mean()
    assert embedding.similar("X:5", 40)[-1].id == "X:40"


def test_it_is_evaluated_by_its_own_distance():
    result = ontoembed.evaluate(ontoembed.EXAMPLE, "poincare")["poincare"]
    assert result.metric == "poincare"
    assert result["hop_error"] == result["hop_error_poincare"] < 0.2


@pytest.mark.parametrize("size", [5, 300])
def test_a_flat_ontology_trains(size, tmp_path):
    flat = write_obo(tmp_path / "flat.obo", [None] + [0] * size)
    assert len(ontoembed.train(flat, "poincare", epochs=2)) == size + 1


def test_an_ontology_without_edges_is_refused(tmp_path):
    with pytest.raises(ontoembed.InputError, match="edges alone"):
        ontoembed.train(write_obo(tmp_path / "list.obo", [None, None]), "poincare")
