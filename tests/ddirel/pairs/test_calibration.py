import numpy as np
import pytest
from scipy.special import expit

from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ddirel.pairs.calibration import Calibration
from ddirel.pairs.candidates import find_candidates
from ddirel.pairs.decisions import decide_relations


def prepared(*documents):
    documents = [with_sentences(document) for document in documents]
    schema = infer_schema(documents)
    return [find_candidates(document, schema) for document in documents]


def test_calibration_undoes_overconfidence(annotate):
    yes, no = prepared(annotate("1", "[a] [b]", ("r", 0, 1)), annotate("2", "[a] [b]"))
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 2, 2000)
    documents = [yes if draw < chance else no for draw, chance in zip(rng.random(2000), expit(odds), strict=True)]
    logits = [np.array([[0, 3 * x + 1.5]], np.float32) for x in odds]
    calibration = Calibration.fit(documents, logits)
    assert calibration.scale == pytest.approx(1 / 3, abs=0.04)
    assert calibration.shift == pytest.approx(-0.5, abs=0.15)
    assert calibration.error(documents, logits)["all"] < 0.04
    assert Calibration().error(documents, logits)["all"] > 0.1
    assert 0.3 < calibration.threshold < 0.5


def test_the_calibration_error_of_a_constant_is_its_distance_from_the_rate(annotate):
    yes, no = prepared(annotate("1", "[a] [b]", ("r", 0, 1)), annotate("2", "[a] [b]"))
    error = Calibration().error([yes, no, no, no], [np.log([[0.3, 0.7]])] * 4)
    assert error["all"] == pytest.approx(0.45)


def test_two_labels_on_one_pair_come_out_with_their_own_probabilities(annotate):
    both, _ = prepared(annotate("1", "[a] [b]", ("x", 0, 1), ("y", 1, 0)), annotate("2", "[a] [b]", ("x", 0, 1)))
    relations = decide_relations(both, np.log([[0.1, 0.3, 0.6]]), Calibration())
    assert [(r.type, r.head.text, round(r.probability, 3)) for r in relations] == [("x", "a", 0.9), ("y", "b", 0.6)]


def test_a_direction_that_the_types_forbid_is_never_given(annotate):
    forward, _ = prepared(annotate("1", "[a] [b|ill]", ("r", 0, 1)), annotate("2", "[b|ill] [a]", ("r", 1, 0)))
    [relation] = decide_relations(forward, np.log([[0.01, 0.09, 0.9]]), Calibration())
    assert relation.head.type == "drug"
