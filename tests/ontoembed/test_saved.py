"""Models saved in each format version, which every later version must open. Never train these again."""

import json
from pathlib import Path

import numpy as np
import pytest

import ontoembed

SAVED = Path(__file__).with_name("saved")


@pytest.mark.parametrize("name", ["v1-text-graph", "v1-civ"])
def test_a_saved_model_opens_whole(name):
    embedding = ontoembed.load(SAVED / name)
    assert (len(embedding), embedding.ontology.relation("RO:0000087")) == (93, 1)
    assert "acenocoumarol" in [neighbour.label for neighbour in embedding.similar("Coumadin", 3)]


def test_a_saved_model_encodes_as_it_did():
    child = ontoembed.NewConcept("bisoprolol", ["beta blocker"], "A selective blocker.", ["beta-1 blocker"])
    vectors = ontoembed.load(SAVED / "v1-text-graph").encode(["a triazole antifungal café 心", child])
    np.testing.assert_allclose(vectors, json.loads((SAVED / "v1-encoded.json").read_text()), atol=1e-4)
