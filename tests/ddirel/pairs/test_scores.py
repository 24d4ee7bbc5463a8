import random
from dataclasses import replace

import pytest
from sklearn.metrics import confusion_matrix, f1_score

from ddirel.pairs.scores import NONE, Comparison, score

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
    assert (scores["relations"]["f1"], scores["detection"]["f1"]) == (0, 1)


def test_sources_are_scored_apart(annotate):
    right, wrong = annotate("1", TEXT, ("x", 0, 1)), annotate("1", TEXT, ("x", 0, 2))
    scores = score([Comparison.of(replace(right, source=s), guess, []) for s, guess in (("A", right), ("B", wrong))])
    assert {source: row["f1"] for source, row in scores["by_source"].items()} == {"A": 1, "B": 0}
