import dataclasses
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from scipy import sparse

import ontoembed
from ontoembed.evaluation import concept_map
from ontoembed.evaluation.run import evaluate

MARKUP = '</script><img src=x onerror="window.ran=1"> $data &amp;'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def families(linked):
    """A root, ten families of 19 concepts under it, and vectors that tell the families apart."""
    ontology = linked(191, [(n, 0, 0 if n <= 10 else (n - 1) % 10 + 1) for n in range(1, 191)])
    family = (np.arange(191) - 1) % 10
    return ontology, (np.eye(10)[family] + np.random.default_rng(0).random((191, 10)) / 10).astype("f"), family


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_map_keeps_families_together_beyond_its_landmarks(families, monkeypatch, form):
    monkeypatch.setattr(concept_map, "LANDMARKS", 150)
    _, vectors, family = families
    points = concept_map.layout(form(vectors))
    closest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    assert np.mean(family[closest] == family) > 0.95


@pytest.mark.parametrize("size", [2, 5, 6])
def test_tiny_and_constant_vectors_have_a_map(size):
    for vectors in (np.eye(size, dtype="f"), np.ones((size, 3), "f"), np.zeros((size, 3), "f")):
        points = concept_map.layout(vectors)
        assert points.shape == (size, 2) and ((points >= 0) & (points <= 1)).all()


def test_branches_are_the_families_and_not_the_root(families):
    ontology, _, family = families
    roots, colours = concept_map.branches(ontology, np.arange(191))
    assert colours[0] == -1 and np.array_equal(np.array(roots)[colours[1:]], family[1:] + 1)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
def test_the_page_works_in_a_browser_and_shows_labels_as_text(families, tmp_path):
    ontology, vectors, _ = families
    labels = [MARKUP if n == 3 else label for n, label in enumerate(ontology.labels)]
    ontology = dataclasses.replace(ontology, concepts=ontoembed.Ontology.of_ids(ontology.ids, labels).concepts)
    given = {MARKUP: ontoembed.Embedding(ontology, vectors), "mixed": ontoembed.Embedding(ontology, vectors[::-1])}
    report = tmp_path / "report.html"
    found = evaluate(ontology, vectors=given, report=report)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        faults, requests = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())

        def picture():
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            return page.evaluate("document.querySelector('canvas').toDataURL()")

        assert page.locator("tbody th").all_text_contents() == [MARKUP, "mixed"]
        assert page.locator("tbody .best").first.inner_text().startswith(f"{found[MARKUP]['hop_error']:.3f}")
        assert page.locator("#charts svg").count() == 2
        first = picture()
        page.select_option("#method", "mixed")
        assert picture() != first
        page.locator("#legend button", has_text=MARKUP).click()
        assert page.inner_text("#count") == "19 of 191"
        page.fill("#search", "ONERROR")
        assert page.locator("#hits span").all_text_contents() == [MARKUP]
        page.click("#hits button")
        picture()
        assert page.inner_text("#tip") == f"{MARKUP} (X:00003)"
        page.select_option("#method", MARKUP)
        page.click("#reset")
        assert picture() == first
        assert page.evaluate("window.ran") is None and not page.locator("img").count()
        assert faults == [] and requests == [report.as_uri()]
