import random
from dataclasses import replace

import pytest
from sklearn.metrics import confusion_matrix, f1_score

from ddirel.pairs.scores import NONE, Comparison, as_annotated, score

TEXT = "[a] [b] [c]"


@pytest.mark.parametrize("scorer", ["perfect", "random", "constant", "silent"])
def test_scores_equal_those_of_scikit_learn(annotate, scorer):
    rng, labels = random.Random(0), ["x", "y", NONE]
    gold = rng.choices(labels, k=200)
    guess = {"perfect": gold, "random": rng.choices(labels, k=200), "constant": ["x"] * 200, "silent": [NONE] * 200}[
        scorer
    ]

    def document(label, *pair):
        return annotate("1", TEXT, *([] if label == NONE else [(label, *pair)]))

    scores = score(
        [Comparison.of(document(g, 0, 1), document(p, 1, 0), ["x", "y"]) for g, p in zip(gold, guess, strict=True)]
    )
    assert scores["relations"]["f1"] == pytest.approx(f1_score(gold, guess, labels=["x", "y"], average="micro"))
    assert scores["detection"]["f1"] == pytest.approx(f1_score([g != NONE for g in gold], [p != NONE for p in guess]))
    assert scores["by_type"]["y"]["f1"] == pytest.approx(f1_score(gold, guess, labels=["y"], average="micro"))
    expected = confusion_matrix(gold, guess, labels=labels)
    expected[2, 2] = 0
    assert [list(row.values()) for row in scores["confusion"].values()] == expected.tolist()


def test_a_directed_relation_the_wrong_way_round_is_only_detected(annotate):
    scores = score([Comparison.of(annotate("1", TEXT, ("x", 0, 1)), annotate("1", TEXT, ("x", 1, 0)), [])])
    assert scores.relations.f1 == 0
    assert scores.detection.f1 == 1


def test_sources_are_scored_apart(annotate):
    right, wrong = annotate("1", TEXT, ("x", 0, 1)), annotate("1", TEXT, ("x", 0, 2))
    scores = score([Comparison.of(replace(right, source=s), guess, []) for s, guess in (("A", right), ("B", wrong))])
    assert {source: row["f1"] for source, row in scores["by_source"].items()} == {"A": 1, "B": 0}


@pytest.mark.parametrize(
    ("predicted", "annotated", "expected"),
    [("X:D1", "D1", "D1"), ("D1", "X:D1", "X:D1"), ("X:1", "Y:1", "X:1"), ("D2", "D1", "D2")],
)
def test_an_id_matches_with_or_without_its_prefix_but_not_with_another(predicted, annotated, expected):
    assert as_annotated(predicted, [annotated]) == expected


def test_a_negated_relation_is_not_one_to_find(annotate):
    document = annotate("1", TEXT, ("x", 0, 1))
    denied = replace(document, relations=(replace(document.relations[0], negated=True),))
    assert Comparison.of(denied, document, []).counts() == (0, 1, 0)
