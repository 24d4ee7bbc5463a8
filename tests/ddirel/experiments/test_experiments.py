import itertools
import json
from pathlib import Path

import numpy as np
import pytest

import ddirel
from ddirel.experiments import trials
from ddirel.experiments.plan import read_plan
from ddirel.experiments.statistics import paired_test, spread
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
    assert [len(cases) for cases in groups.values()] == [advise, 0, len(labels) - advise, 0]
    assert all("raises" in case["sentence"] and "Avoid" not in case["sentence"] for case in groups["only <full>"])
    page = (tmp_path / "out" / "report.html").read_text()
    assert (page.count("<polyline"), "<full>" in page) == (8, False)


def test_trials_are_repeated_only_if_their_settings_inputs_or_code_change(
    experiment, cues, corpus, tmp_path, monkeypatch
):
    def trained(plan):
        before = cues.fits
        assert experiment(plan).exit_code == 0
        return cues.fits - before

    assert [trained(PLAN), trained(PLAN.replace("half", "renamed")), trained(PLAN + "labels = 2")] == [4, 0, 2]
    ddirel.write_corpus(corpus[1:], tmp_path / "c" / "train.jsonl", "documents")
    assert trained(PLAN) == 4
    monkeypatch.setattr(trials, "code_digest", lambda module: "edited")
    assert trained(PLAN) == 4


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
def test_the_experiments_of_the_repository_are_valid(path):
    assert len(read_plan(path).variants) > 1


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
