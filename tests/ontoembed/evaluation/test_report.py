import dataclasses
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from scipy import sparse
from scipy.spatial.distance import cdist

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
        assert points.shape == (size, 2)
        assert ((points >= 0) & (points <= 1)).all()


def test_branches_are_the_families_and_not_the_root(families):
    ontology, _, family = families
    roots, colours = concept_map.branches(ontology, np.arange(191))
    assert colours[0] == -1
    assert np.array_equal(np.array(roots)[colours[1:]], family[1:] + 1)


def test_a_concepts_neighbours_are_its_nearest_vectors_without_itself(families):
    _, vectors, _ = families
    expected = cdist(vectors, vectors, "cosine").argsort(axis=1)[:, 1 : concept_map.NEIGHBOURS + 1]
    assert np.array_equal(concept_map.find_neighbours(vectors, "cosine"), expected)


def test_many_sparse_vectors_find_neighbours_in_their_family(families, monkeypatch):
    monkeypatch.setattr(concept_map, "LANDMARKS", 10)
    _, vectors, family = families
    assert (family[concept_map.find_neighbours(sparse.csr_array(vectors), "cosine")] == family[:, None]).all()


@pytest.fixture(scope="module")
def report(families, tmp_path_factory):
    """The evaluation, and the address of its page."""
    ontology, vectors, _ = families
    labels = [{3: MARKUP, 40: "coding_exon"}.get(n, label) for n, label in enumerate(ontology.labels)]
    ontology = dataclasses.replace(ontology, concepts=ontoembed.Ontology.of_ids(ontology.ids, labels).concepts)
    shuffled = np.random.default_rng(0).permutation(vectors)
    given = {MARKUP: ontoembed.Embedding(ontology, vectors), "mixed": ontoembed.Embedding(ontology, shuffled)}
    path = tmp_path_factory.mktemp("report") / "report.html"
    return evaluate(ontology, vectors=given, report=path), path.as_uri()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, report):
    """After each test, no script has failed and nothing was fetched."""
    page, faults, requests = browser.new_page(), [], set()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.add(request.url))
    page.goto(report[1])
    yield page
    page.close()
    assert faults == []
    assert requests == {report[1]}


def picture(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def choose(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")
    picture(page)


def test_the_figures_are_shown_explained_and_judged(page, report):
    first_row = page.locator("tbody tr").first
    assert first_row.locator(".best").inner_text().startswith(f"{report[0][MARKUP]['hop_error']:.3f}")
    assert first_row.locator(".verdict").inner_text().startswith(f"{MARKUP} is best")
    assert {"Hop error", "Pool error", "Neighbours", "–", "±"} <= set(page.locator("dt:visible").all_text_contents())
    assert page.locator("#charts svg").count() == 2


def test_labels_and_names_stay_text(page):
    assert page.locator("thead th").all_text_contents()[1:3] == [MARKUP, "mixed"]
    page.locator("#legend button", has_text=MARKUP).click()
    assert page.inner_text("#count") == "19 of 191"
    choose(page, "ONERROR")
    assert page.inner_text("#tip") == f"{MARKUP} (X:00003)"
    assert page.evaluate("window.ran") is None
    assert not page.locator("img").count()


def test_a_chosen_concepts_neighbours_are_listed_and_answer_the_pointer(page, report, families):
    choose(page, "coding exon")
    embedding = ontoembed.Embedding(report[0].ontology, families[1])
    expected = embedding.similar("coding_exon", concept_map.NEIGHBOURS)
    assert page.locator("#neighbours small").all_text_contents() == [neighbour.id for neighbour in expected]
    x, y = page.evaluate("(concept) => projection()(concept)", embedding.ids.index(expected[0].id))
    page.hover("canvas", position={"x": x, "y": y})
    assert expected[0].id in page.inner_text("#tip")


def test_a_concept_stays_chosen_and_in_view_under_another_branch_and_method(page):
    choose(page, "coding exon")
    page.locator("#legend button", has_text=MARKUP).click()
    page.select_option("#method", "mixed")
    picture(page)
    assert page.locator("#tip").is_visible()
    assert page.inner_text("#tip") == "coding_exon (X:00040)"


def test_the_keyboard_zooms_and_moves_and_reset_undoes_it(page):
    pictures = [picture(page)]
    for key in ("+", "ArrowLeft", "ArrowDown"):
        page.press("canvas", key)
        pictures.append(picture(page))
    assert len(set(pictures)) == 4
    page.click("#reset")
    assert picture(page) == pictures[0]


def test_after_going_back_the_controls_and_the_map_agree(page):
    page.select_option("#method", "mixed")
    choose(page, "coding exon")
    before = picture(page)
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("#search") == "coding exon"
    assert page.input_value("#method") == "mixed"
    assert page.inner_text("#count") == "1 of 191"
    assert picture(page) == before
