import subprocess
import sys

import pytest

import ddirel
from ddirel.testing import annotate, check_model, make_corpus


def pairs(model, marked):
    (document,) = model.predict(annotate("new", marked))
    return {(relation.head.text, relation.type, relation.tail.text) for relation in document.relations}


def test_it_keeps_the_contract():
    check_model("ngrams")


def test_a_list_counts_as_one_mention():
    model = ddirel.train(make_corpus(40, seed=1), "ngrams", tagger=False)
    related = pairs(model, "Avoid [a] with [b], [c] and [d].")
    assert related == {("a", "advise", other) for other in "bcd"}


def test_it_learns_from_concept_vectors_what_the_text_does_not_say(tmp_path):
    pytest.importorskip("ddirel_word2vec")
    (tmp_path / "words").write_text("90 2\n" + "".join(f"d{n} {n % 2} {1 - n % 2}\n" for n in range(90)))
    (tmp_path / "names").write_text("id,name\n" + "".join(f"{n},d{n}\n" for n in range(90)))
    documents = [annotate(str(n), f"Give [d{n}] with [x], {n}.", *[("risk", 0, 1)] * (n % 2)) for n in range(90)]
    scores = [
        ddirel.evaluate(ddirel.train(documents[:70], "ngrams", knowledge, tagger=False), documents[70:])["relations"]
        for knowledge in (f"word2vec:{tmp_path / 'words'},names={tmp_path / 'names'}", ())
    ]
    assert scores[0]["f1"] == 1
    assert scores[1]["f1"] < 0.7


def test_training_and_prediction_import_no_torch(tmp_path):
    script = """import sys, ddirel
ddirel.train(ddirel.demo_corpus(), "ngrams", output="model", tagger=False)
assert any(document.relations for document in ddirel.load("model").predict(ddirel.demo_corpus()))
assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_going_on_from_a_saved_model_is_refused(tmp_path):
    ddirel.train(make_corpus(20, seed=1), "ngrams", output=tmp_path / "model", tagger=False)
    with pytest.raises(ddirel.SettingError, match="Train it anew"):
        ddirel.train(make_corpus(20, seed=2), start=tmp_path / "model", tagger=False)
