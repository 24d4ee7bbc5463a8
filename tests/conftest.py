"""Fixtures for every test."""

import importlib.util
import json
import os

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """gensim has no wheel for the newest Pythons. There, a test that runs into the request to install it is skipped."""
    try:
        return (yield)
    except Exception as error:
        if "gensim" in str(error) and not importlib.util.find_spec("gensim"):
            pytest.skip("needs gensim")
        raise


@pytest.fixture
def cli():
    """Run `ontoembed ARGS` in this process. A traceback fails the test."""
    from ontoembed.cli import main

    return lambda *args, **kwargs: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False, **kwargs)


@pytest.fixture
def obo(tmp_path):
    """Write an OBO file and return its path."""

    def write(text, name="test.obo"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def drugs():
    """The small drug ontology that ships in the package."""
    import ontoembed

    return ontoembed.load_ontology(ontoembed.EXAMPLE)


@pytest.fixture(scope="session")
def graph():
    """Build an ontology from (subject, relation, target) triples and further concepts."""
    import ontoembed
    from ontoembed.ontology.build import build

    def make(edges, concepts=(), labels=None):
        draft = ontoembed.Draft()
        for edge in edges:
            draft.edges.add(*edge)
        for concept in concepts:
            draft.concepts.add(concept)
        for concept, label in (labels or {}).items():
            draft.labels.add(concept, label, "")
        return build(draft)

    return make


@pytest.fixture(scope="session")
def drug_vectors(drugs):
    """The default embedding of the drug ontology."""
    import ontoembed

    return ontoembed.train(drugs)


@pytest.fixture(scope="session")
def kept():
    """Check a saved model's `answers` against those in the JSON file beside its folder.

    With KEEP_NEW_MODELS=1, one that is missing is made by `save`. One that is there is never written again.
    """

    def check(folder, answers, save=None):
        file = folder.with_name(f"{folder.name}.json")
        if os.environ.get("KEEP_NEW_MODELS") and not file.exists():
            if not folder.exists():
                save(folder)
            names, numbers = answers(folder)
            file.write_text(json.dumps([names, np.round(np.array(numbers, float), 5).tolist()]) + "\n")
        assert file.exists(), f"No model is kept as {folder}. Run this test with KEEP_NEW_MODELS=1, and commit it."
        (names, numbers), expected = answers(folder), json.loads(file.read_text())
        assert names == expected[0]
        np.testing.assert_allclose(numbers, expected[1], atol=1e-4)

    return check
