"""The report of a real experiment, in a real browser."""

import json
import shutil

import pytest

import ddirel
from ddirel.experiments.wording import COLUMNS

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
PLAN = """corpus = "train.jsonl"
test = "test.jsonl"
seeds = 2

[variants."<b>bow</b>"]
model = "bow"

[variants.slow]
encoder = {encoder}
epochs = 3
learning_rate = 0
adversarial = 0
precision = "fp32"
fraction = 0.1
"""


@pytest.fixture(scope="module")
def folder(corpus, unseen, encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    ddirel.write_corpus(corpus, folder / "train.jsonl", "documents")
    ddirel.write_corpus(unseen, folder / "test.jsonl", "documents")
    (folder / "tiny.toml").write_text(PLAN.format(encoder=json.dumps(encoder)))
    ddirel.experiment(folder / "tiny.toml", folder / "results")
    return folder / "results"


@pytest.fixture(scope="module")
def report(folder):
    return json.loads((folder / "report.json").read_text())


@pytest.fixture(scope="module")
def page(folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True, viewport={"width": 400, "height": 800}).new_page()
        page.goto((folder / "report.html").as_uri())
        yield page


def test_each_trial_has_a_curve_that_follows_its_epochs(page, report):
    curves = page.locator("svg").nth(1).locator(".curve")
    trials = report["variants"]["slow"]["trials"]
    assert curves.count() == len(trials)
    for curve, trial in zip(curves.all(), trials, strict=True):
        dots = [dot.bounding_box() for dot in curve.locator("circle").all()]
        losses = [epoch["loss"] for epoch in trial["history"]]
        assert len(dots) == 3
        assert dots[0]["x"] < dots[1]["x"] < dots[2]["x"]
        assert losses[0] > losses[-1]
        assert dots[0]["y"] < dots[-1]["y"]


def test_a_model_without_epochs_gets_a_line_instead_of_curves(page):
    assert "no curves for <b>bow</b>" in page.inner_text("#no-curves")
    assert "bow" not in page.inner_text("#key")


def test_every_column_and_dash_is_explained(page):
    assert page.locator("th[scope=col]").all_inner_texts() == page.locator("dt").all_inner_texts()
    for row in page.locator("tr:has(td)").all():
        for column, cell in zip(COLUMNS, row.locator("th, td").all_inner_texts(), strict=True):
            assert cell != "-" or "A dash" in COLUMNS[column]


def test_the_comparison_is_said_in_words(page):
    assert "slow scores" in page.inner_text("#verdicts")


def test_a_tie_shows_what_each_seed_said(page, report):
    ties = page.locator("details", has=page.locator("summary", has_text="Tie"))
    ties.locator("summary").click()
    assert ties.locator("blockquote").count() == len(report["errors"]["groups"]["tie"])
    case = ties.locator("blockquote").first
    assert "(1 of 2 seeds)" in case.inner_text()
    assert case.locator("mark").count() == 2


def test_it_fits_a_narrow_screen(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
