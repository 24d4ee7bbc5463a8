import importlib
import itertools
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ddirel
from ddirel.data import logic
from ddirel.experiments import trials
from ddirel.experiments.error_analysis import analyse_errors
from ddirel.experiments.plan import read_plan
from ddirel.experiments.statistics import paired_test, spread
from ddirel.experiments.wording import verdicts
from ontoembed import InputError

PLAN = """corpus = "c"
seeds = 2
[settings]
model = "cues"
[variants.half]
labels = 1
[variants."<full>"]
"""


@pytest.fixture
def experiment(run, cues, corpus, unseen, tmp_path, write):
    for name, documents in (("train", corpus), ("test", unseen)):
        ddirel.write_corpus(documents, tmp_path / "c" / f"{name}.jsonl", "documents")
    return lambda plan, *more: run("experiment", write("plan.toml", plan), "-o", tmp_path / "out", *more)


def test_the_report_compares_variants_and_sorts_their_errors(experiment, unseen, tmp_path):
    report = json.loads(experiment(PLAN, "--json").stdout)
    labels = [relation.type for document in unseen for relation in document.relations]
    advise = labels.count("advise")
    assert report["variants"]["half"]["f1"]["mean"] == pytest.approx(2 * advise / (advise + len(labels)))
    assert report["variants"]["<full>"]["f1"] == {"min": 1, "mean": 1, "max": 1, "sd": 0}
    assert report["variants"]["<full>"]["p"] < 0.01
    groups = report["errors"]["groups"]
    assert [len(cases) for cases in groups.values()] == [advise, 0, len(labels) - advise, 0, 0]
    assert all("raises" in case["sentence"] and "Avoid" not in case["sentence"] for case in groups["only <full>"])
    page = (tmp_path / "out" / "report.html").read_text()
    assert page.count("<polyline") == 8
    assert "<full>" not in page


def test_trials_are_repeated_only_if_their_settings_or_inputs_change(experiment, cues, corpus, tmp_path):
    def trained(plan):
        before = cues.fits
        assert experiment(plan).exit_code == 0
        return cues.fits - before

    assert trained(PLAN) == 4
    assert trained(PLAN.replace("half", "renamed")) == 0
    assert trained(PLAN + "labels = 2") == 2
    ddirel.write_corpus(corpus[1:], tmp_path / "c" / "train.jsonl", "documents")
    assert trained(PLAN) == 4


def test_trials_are_repeated_when_a_plugins_code_changes_but_not_for_a_comment(
    experiment, cues, write, tmp_path, monkeypatch
):
    class Plugin:
        @ddirel.hookimpl
        def ddirel_models(self):
            return [replace(ddirel.hooks.models()["cues"], name="mine", classifier="my_model:Classifier")]

    def trained(source):
        write("code/my_model.py", source)
        monkeypatch.syspath_prepend(tmp_path / "code")
        importlib.import_module("my_model").Classifier = cues
        logic._package_digest.cache_clear()  # as in a new process
        before = cues.fits
        with ddirel.plugged(Plugin()):
            assert experiment('corpus = "c"\nseeds = 1\n[settings]\nmodel = "mine"').exit_code == 0
        return cues.fits - before

    monkeypatch.setattr(trials, "TRAINING_CODE", ())  # parsing it three times would be most of this test's time
    assert trained("RATE = 1") == 1
    assert trained('"""A model."""\n\nRATE = 1  # of learning') == 0
    assert trained("RATE = 2") == 1


def seeds_answering(*labels):
    """Trials on one document with one related pair."""
    answers = [
        {"pair": {"labels": [label], "spans": [[(0, 1)], [(2, 3)]]}} if label else {} for label in ("effect", *labels)
    ]
    return [{"annotated": answers[:1], "predicted": [answer]} for answer in answers[1:]]


@pytest.mark.parametrize(
    ("first", "second", "group"),
    [
        (("effect", None), ("effect", "effect"), "tie"),
        ((None, "effect"), ("effect", "effect"), "tie"),
        (("effect", "effect"), ("advise", "effect"), "tie"),
        (("advise", None), ("effect", "effect"), "only b"),
        (("effect", "advise", None), ("effect", "effect", None), "only b"),
        (("effect",), (None,), "only a"),
    ],
)
def test_a_variant_is_right_only_if_most_of_its_seeds_are(first, second, group):
    errors = analyse_errors([ddirel.Document("1", "a b")], "ab", seeds_answering(*first), seeds_answering(*second))
    assert [title for title, cases in errors["groups"].items() if cases] == [group]


@pytest.mark.parametrize(
    ("scores", "p", "expected"),
    [
        ([0.8, 0.9], 0.01, "0.3000 higher than a. That is significant.*Every trial of the one beats"),
        ([0.4, 0.6], 0.3, "0.0500 lower than a. That is not significant.*Their trials overlap"),
        ([0.55], 1, "the same as a.*add seeds"),
    ],
)
def test_significance_is_said_in_words(scores, p, expected):
    other = {"f1": spread(scores), "difference": np.mean(scores) - 0.55, "p": p}
    (verdict,) = verdicts({"baseline": "a", "variants": {"a": {"f1": spread([0.5, 0.6])}, "b": other}})
    assert re.search(expected, verdict)


def test_a_models_path_settings_start_at_the_file(write, tmp_path):
    write("words.txt", "")
    plan = read_plan(write("p.toml", 'corpus = "c"\n[settings]\nmodel = "cnn"\ntext = ["words.txt", "elsewhere.txt"]'))
    assert plan.variants["default"].options["text"] == [str(tmp_path / "words.txt"), "elsewhere.txt"]


def test_a_failed_trial_is_shown_and_the_rest_go_on(experiment, tmp_path):
    result = experiment(PLAN.replace("labels = 1", "fail = true"))
    assert result.exit_code == 1
    assert "0 (2 failed)" in result.stdout
    assert "1.0000" in result.stdout
    assert "RuntimeError: told to fail" in (tmp_path / "out" / "report.html").read_text()


def test_vary_makes_a_grid_and_paths_start_at_the_file(write, tmp_path):
    write("o.obo", "")
    plan = read_plan(write("p.toml", 'corpus = "c"\n[vary]\nontology = ["", "o.obo"]\nmethod = ["oliv", "civ"]'))
    assert list(plan.variants)[::3] == ["ontology=none method=oliv", "ontology=o.obo method=civ"]
    assert plan.variants["ontology=o.obo method=civ"].ontology == (f"ontoembed:{tmp_path / 'o.obo'},method=civ",)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("corpus = ", "not TOML"),
        ("seeds = 1", "no corpus"),
        ("epochs = 1", "unknown key"),
        ('corpus = "c"\n[variants.a]\nepoch = 1', "variant 'a'.*no setting 'epoch'"),
        ('corpus = "c"\nseeds = 1000000000', "10,000 trials"),
    ],
)
def test_a_faulty_plan_is_refused_before_any_trial(write, plan, message):
    with pytest.raises(InputError, match=message):
        read_plan(write("p.toml", plan))


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[3] / "experiments").glob("*.toml")), ids=lambda p: p.name
)
def test_the_experiments_of_the_repository_have_valid_and_distinct_variants(path):
    variants = list(read_plan(path).variants.values())
    assert len(variants) > 1
    assert len(set(map(repr, variants))) == len(variants)


def test_the_paired_test_agrees_with_trying_every_swap():
    rng = np.random.default_rng(0)
    a, b = (np.column_stack([right, right + rng.integers(0, 3, 8), [6] * 8]) for right in rng.integers(0, 7, (2, 8)))

    def gap(swapped):
        x, y = (np.where(np.array(swapped)[:, None], p, q).sum(axis=0) for p, q in ((b, a), (a, b)))
        return abs(2 * x[0] / (x[1] + x[2]) - 2 * y[0] / (y[1] + y[2]))

    exact = np.mean([gap(swap) >= gap([0] * 8) - 1e-12 for swap in itertools.product((0, 1), repeat=8)])
    assert paired_test([a], [b]) == pytest.approx(exact, abs=0.02)
    assert paired_test([a], [a]) == 1


def test_one_seed_has_no_spread():
    assert spread([0.5])["sd"] is None
    assert spread([1, 2, 3]) == {"min": 1, "mean": 2, "max": 3, "sd": 1}
