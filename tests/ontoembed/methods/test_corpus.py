import random
import sys

import numpy as np
import pytest

import ontoembed

LABELS = ["aspirin", "salicylic acid", "insulin", "metformin", "unmentioned"]
TOPICS = [
    (["aspirin", "Salicylic acids"], ["ache", "fever", "swelling", "tablet", "relief"]),
    (["insulin", "metformin"], ["sugar", "glucose", "meal", "injection", "diabetes"]),
]


@pytest.fixture
def ontology(obo):
    stanzas = [f"[Term]\nid: X:{number}\nname: {label}\n" for number, label in enumerate(LABELS)]
    return ontoembed.load_ontology(obo("\n".join(stanzas) + "is_a: X:0\nis_a: X:2\n"))


@pytest.fixture
def corpus(tmp_path):
    rng = random.Random(0)
    lines = [
        " ".join([*rng.choices(words, k=3), rng.choice(names), *rng.choices(words, k=3)])
        for names, words in TOPICS * 2000
    ]
    (path := tmp_path / "corpus.txt").write_text("\n".join(lines))
    return path


def test_concepts_used_alike_are_close_and_an_unmentioned_one_lies_between_its_neighbours(ontology, corpus):
    embedding = ontoembed.train(ontology, "corpus", corpus=corpus, dim=16)
    mentioned = embedding.select(LABELS[:4])
    assert [mentioned.similar(label, 1)[0].label for label in ("aspirin", "insulin")] == ["salicylic acid", "metformin"]
    np.testing.assert_allclose(embedding["unmentioned"], (embedding["aspirin"] + embedding["insulin"]) / 2, atol=1e-6)


def test_the_seed_decides_the_vectors(ontology, corpus):
    one, again, other = (ontoembed.train(ontology, "corpus", corpus=corpus, dim=8, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(one.vectors, again.vectors)
    assert not np.array_equal(one.vectors, other.vectors)


@pytest.mark.parametrize(("text", "message"), [(None, "--corpus"), ("", "no concept"), ("aspirin once", "no concept")])
def test_without_mentions_there_is_nothing_to_learn(ontology, tmp_path, text, message):
    (path := tmp_path / "corpus.txt").write_text(text or "")
    with pytest.raises(ontoembed.Error, match=message):
        ontoembed.train(ontology, "corpus", corpus=None if text is None else path)


def test_only_words_within_the_window_of_a_mention_bear_on_the_vectors(ontology, tmp_path):
    def trained(near, far):
        (path := tmp_path / "corpus.txt").write_text(f"{far} b c aspirin d {near} {far} f g insulin h i {far}\n" * 50)
        return ontoembed.train(ontology, "corpus", corpus=path, dim=8, window=2).vectors

    assert np.array_equal(trained("e", "x"), trained("e", "y z"))
    assert not np.array_equal(trained("e", "x"), trained("b", "x"))


def test_without_gensim_the_message_says_how_to_install_it(ontology, corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(ontoembed.ResourceError, match="pip install gensim"):
        ontoembed.train(ontology, "corpus", corpus=corpus)
