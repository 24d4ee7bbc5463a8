import json

import numpy as np
import pytest

import ontoembed
from ontoembed.evaluation.results import Result
from ontoembed.evaluation.run import evaluate
from ontoembed.evaluation.split import hold_out

EXAMPLE = ontoembed.EXAMPLE


def test_a_trained_method_beats_chance_and_is_shown_beside_the_baseline(cli, tmp_path):
    result = cli("evaluate", EXAMPLE, "--method", "oliv", "--dim", 16, "-o", tmp_path / "out.json")
    oliv, baseline = json.loads((tmp_path / "out.json").read_text())["results"]
    assert oliv["hop_error"] < 0.35
    assert oliv["spread"]["hop_error"] > 0
    assert oliv["dim"] == 16
    assert baseline["name"] == "popularity"
    assert "hop_error" not in baseline
    assert f"{oliv['hop_error']:.3f} ±" in next(line for line in result.stdout.splitlines() if "Hop error" in line)


def test_the_default_method_places_new_leaves_better_than_popularity(drugs):
    default, baseline = evaluate(drugs, seeds=3, dim=64).results.values()
    assert default["leaf_parent_mrr"] > baseline["leaf_parent_mrr"] + 0.1


def test_a_method_sees_only_the_training_part_and_meets_the_leaves_as_new(drugs, peeking):
    evaluation = evaluate(drugs, "peek", seeds=2)
    for seed, seen in enumerate(peeking.trained_on):
        assert np.array_equal(seen.edges, hold_out(drugs, seed).train.edges)
    from_text = peeking.encoded[0]
    assert {concept.label for concept in from_text} == set(drugs.labels) - set(peeking.trained_on[0].labels)
    assert not any(concept.parents for concept in from_text)
    assert len(peeking.trained_on) == len(evaluation["peek"].values["leaf_parent_mrr"]) == 2


def test_a_settings_object_chooses_the_method_and_its_settings(drugs):
    assert evaluate(drugs, settings=ontoembed.CivSettings(dim=7))["civ"].dim == 7


@pytest.mark.parametrize(
    ("second", "words"), [([0.2, 0.21], "a is best"), ([0.4, 0.58], "too close"), ([0.2], "cannot tell")]
)
def test_a_lead_is_judged_by_its_standard_error(drugs, second, words):
    results = {"a": Result("a", values={"parent_mrr": [0.5, 0.51]}), "b": Result("b", values={"parent_mrr": second})}
    evaluation = ontoembed.Evaluation(drugs, [0, 1], {}, results)
    assert words in evaluation.verdict(*evaluation.columns())


def test_a_pure_tree_is_scored_by_its_leaves(linked):
    tree = linked(220, [(n, 0, n % 20 if n >= 20 else 0) for n in range(220)])
    as_parent = ontoembed.Embedding(ontoembed.Ontology.of_ids(tree.ids), np.eye(20, dtype="f")[np.arange(220) % 20])
    result = evaluate(tree, vectors={"given": as_parent}, split=hold_out(tree))["given"]
    assert result["leaf_parent_mrr"] == 1
    assert "parent_mrr" not in result.values


def test_another_tools_file_scores_as_the_method_does_on_the_written_split(cli, tmp_path):
    split, model, file = tmp_path / "split", tmp_path / "model", tmp_path / "theirs.txt"
    cli("evaluate", EXAMPLE, "--write-split", split)
    cli("train", split / "train.obo", "--method", "oliv", "--dim", 8, "-o", model)
    ontoembed.load(model).select(ontoembed.load(model).ids[::-1]).export(file)
    result = cli("evaluate", EXAMPLE, "--split", split, "--vectors", file, "--method", "oliv", "--dim", 8, "--json")
    ours, theirs, _ = json.loads(result.stdout)["results"]
    for key in ("hop_error", "pool_error", "relation_mrr", "neighbourhood"):
        assert theirs[key] == ours[key]


def test_vectors_that_saw_every_edge_get_no_held_out_score(drugs, peeking):
    seen_all = {"mine": ontoembed.train(drugs, "peek")}
    assert not [key for key in evaluate(drugs, vectors=seen_all)["mine"].values if "mrr" in key]
    with pytest.raises(ontoembed.InputError, match="held-out edges"):
        evaluate(drugs, vectors=seen_all, split=hold_out(drugs))


def test_a_pool_limits_the_distance_test_and_missing_vectors_are_counted(linked):
    chain = linked(40, [(n, 0, n - 1) for n in range(1, 40)])
    some = ontoembed.Embedding(ontoembed.Ontology.of_ids(chain.ids[:10]), np.arange(10, dtype="f")[:, None])
    pooled = evaluate(chain, vectors={"some": some}, pool=chain.ids[:10])
    assert pooled["some"]["pool_error_euclidean"] == 0
    assert pooled["some"]["coverage"] == 0.25
    assert "Coverage" in [row[0] for row in pooled.table()]
    assert evaluate(chain, vectors={"some": some})["some"]["pool_error_euclidean"] > 0.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "peek", "--method", "nope"], "no method 'nope'"),
        (["--method", "peek", "--hops", 2], "has the setting hops"),
        (["--method", "peek", "--report", "."], "is a folder"),
        (["--method", "peek", "--report", "page.csv"], "End the name in .html"),
        (["--method", "peek", "-o", "figures.csv"], "End the name in .json"),
        (["--method", "peek", "--later", EXAMPLE], "adds no edge"),
        (["--method", "peek", "--later", EXAMPLE, "--split", "x"], "one of the two"),
        (["--method", "peek", "--split", "nowhere"], "has no held_out.json"),
        (["--method", "peek", "--vectors", "nothing.npz"], "does not exist"),
    ],
)
def test_a_slip_is_reported_before_any_training(cli, peeking, arguments, message):
    result = cli("evaluate", EXAMPLE, *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert not peeking.trained_on
