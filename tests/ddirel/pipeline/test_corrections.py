from dataclasses import replace

import pytest

import ddirel
from ddirel.testing import make_corpus
from ontoembed import SettingError

QUICK = {"precision": "fp32", "tagger": False}


def only_advice(documents):
    return [replace(d, relations=tuple(r for r in d.relations if r.type == "advise")) for d in documents]


def test_a_corpus_of_one_label_leaves_the_others_unless_told_to_forget(model, unseen, caplog):
    corrections = only_advice(make_corpus(40, seed=5))
    corrected = ddirel.train(corrections, start=model, **QUICK)
    forgetful = ddirel.train(corrections, start=model, forget=True, epochs=4, **QUICK)
    assert "never uses the labels mechanism" in caplog.text
    assert ddirel.evaluate(corrected, unseen).by_type["mechanism"].f1 > 0.9
    assert ddirel.evaluate(forgetful, unseen).by_type["mechanism"].f1 < 0.2


def test_a_few_partial_marks_without_any_relation_leave_the_threshold_and_the_tagger(model, annotate, tmp_path):
    marks = [replace(annotate(str(n), f"Unlike codeine, [aspirin] {n} [heparin]."), partial=True) for n in range(3)]
    corrected = ddirel.train(marks, start=model, output=tmp_path / "corrected", precision="fp32")
    assert corrected.calibration == ddirel.load(model).calibration
    assert (tmp_path / "corrected/tagger/head.safetensors").read_bytes() == (
        model / "tagger/head.safetensors"
    ).read_bytes()


def test_forgetting_needs_a_model_to_go_on_from(corpus):
    with pytest.raises(SettingError, match="--from"):
        ddirel.train(corpus, forget=True)


def test_one_corrected_sentence_comes_out_right_and_the_rest_stays(model, unseen, annotate):
    text = "Avoid [aspirin] with [heparin] 77 77 77."
    assert ddirel.load(model).predict(annotate("1", text))[0].relations
    corrected = ddirel.train([annotate("1", text), annotate("2", text + " 7")], start=model, epochs=8, **QUICK)
    assert not corrected.predict(annotate("1", text))[0].relations
    assert ddirel.evaluate(corrected, unseen).relations.f1 > 0.9
