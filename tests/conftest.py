"""Fixtures for every test."""

import os

import pytest
from click.testing import CliRunner
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
os.environ["HF_HUB_OFFLINE"] = "1"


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
