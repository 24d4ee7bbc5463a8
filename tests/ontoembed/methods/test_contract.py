import numpy as np
import pytest

import ontoembed
from ontoembed import hooks
from ontoembed.methods.builtin import Settings
from ontoembed.testing import check_method


@pytest.fixture
def corpus(drugs, tmp_path):
    path = tmp_path / "corpus.txt"
    lines = [f"{drugs.labels[subject]} and {drugs.labels[target]}\n" for subject, _, target in drugs.edges]
    path.write_text("".join(lines * 60), encoding="utf-8")
    return path


@pytest.mark.parametrize("name", hooks.methods())
def test_every_method_keeps_the_contract(name, corpus):
    check_method(name, **({"corpus": corpus} if name == "corpus" else {}))


def test_sparse_vectors_keep_the_contract():
    check_method("civ", dim=None)


def test_the_default_keeps_the_contract_without_text():
    check_method("text-graph", text=False)


def plugin_that_gives(make):
    class Plugin:
        @ontoembed.hookimpl
        def ontoembed_methods(self):
            def fit(ontology, settings):
                return ontoembed.Embedding(ontology, make((len(ontology), settings.dim)).astype(np.float32))

            return [ontoembed.Method("bad", "", fit, Settings)]

    return ontoembed.plugged(Plugin())


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda shape: np.random.default_rng(0).normal(size=shape), "hardly closer"),
        (lambda shape: np.random.default_rng().normal(size=shape), "same seed"),
        (np.zeros, "no vector"),
    ],
)
def test_the_contract_catches_a_bad_method(make, fault):
    with plugin_that_gives(make), pytest.raises(AssertionError, match=fault):
        check_method("bad")


def test_vectors_that_are_not_finite_are_refused(drugs):
    with plugin_that_gives(lambda shape: np.full(shape, np.nan)), pytest.raises(ontoembed.Error, match="not finite"):
        ontoembed.train(drugs, "bad")


@pytest.mark.parametrize("name", ["text-graph", "oliv", "civ", "autoencoder", "opev"])
@pytest.mark.parametrize("dim", [1, 2, 9])
def test_tiny_dimensions_work(drugs, name, dim):
    assert ontoembed.train(drugs, name, dim=dim).vectors.shape == (len(drugs), dim)


def test_a_settings_object_names_its_method_and_yields_to_keywords(drugs):
    info = ontoembed.train(drugs, settings=ontoembed.CivSettings(dim=5, hops=2), dim=6).info
    assert info["method"] == "civ"
    assert info["settings"] == {"dim": 6, "seed": 0, "relations": None, "hops": 2}
