import json
from dataclasses import replace

import pytest

import ddirel
from ddirel import Sentence
from ontoembed import InputError


def test_documents_seen_in_training_are_pointed_out(model, corpus, unseen, caplog):
    assert ddirel.evaluate(model, unseen)["seen_in_training"] == 0
    assert "seen in training" not in caplog.text
    assert ddirel.evaluate(model, [replace(corpus[0], id="renamed"), *unseen])["seen_in_training"] == 1
    assert "(such as renamed) were seen in training" in caplog.text


def test_xml_and_brat_give_the_same_scores_whatever_sentences_the_xml_has(model, unseen, tmp_path):
    merged = [replace(d, sentences=(Sentence(f"{d.id}.s0", 0, len(d.text)),)) for d in unseen]
    ddirel.write_corpus(merged, tmp_path / "xml.zip", "ddi")
    ddirel.write_corpus(merged[::-1], tmp_path / "brat", "brat")
    for path in (tmp_path / "brat").glob("*.ann"):
        path.write_text(path.read_text().replace("drug", "DRUG").replace("advise", "ADVISE"))
    xml, brat = (ddirel.evaluate(model, tmp_path / name) for name in ("xml.zip", "brat"))
    assert xml.pop("calibration_error") == pytest.approx(brat.pop("calibration_error"))
    assert xml == brat


def test_a_relation_out_of_reach_counts_as_missed(model, annotate):
    document = annotate(
        "1", "Avoid [aspirin] with [heparin]. We compared [codeine].", ("advise", 0, 1), ("advise", 0, 2)
    )
    scores = ddirel.evaluate(model, [document])
    assert scores.relations.recall == 0.5
    assert scores.out_of_reach == 0.5


def test_scores_from_raw_text_include_those_of_the_mentions(model, unseen):
    scores = ddirel.evaluate(model, unseen, find_mentions=True)
    assert min(scores["mentions"]["f1"], scores["relations"]["f1"]) > 0.9


def test_a_corpus_of_another_kind_is_refused(model, write):
    path = write("c.txt", "1|t|a b\n1|a|\n1\t0\t1\ta\tdrug\tA\n1\t2\t3\tb\tdrug\tB\n1\tadvise\tA\tB\n")
    with pytest.raises(InputError, match="relates concepts"):
        ddirel.evaluate(model, path)


def test_scores_are_a_dataclass_and_a_dictionary(model, unseen):
    scores = ddirel.evaluate(model, unseen)
    assert isinstance(scores, ddirel.Scores)
    assert json.loads(json.dumps(scores))["relations"]["f1"] == scores["relations"]["f1"] == scores.relations.f1
    assert "mentions" not in scores


def test_ids_that_raw_text_cannot_give_are_a_reason_and_not_a_score_of_zero(cues, abstracts):
    trained = ddirel.train(abstracts, "cues", tagger_epochs=1)
    with pytest.raises(InputError, match="Train with an --ontology that has these ids"):
        ddirel.evaluate(trained, abstracts, find_mentions=True)
