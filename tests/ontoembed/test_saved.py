"""A saved model of each kind and format version, which every later version must open. Never train these again."""

import json
from pathlib import Path

import numpy as np
import pytest

import ontoembed
from ontoembed.embedding.folder import FORMAT
from ontoembed.hooks import registry

SAVED = Path(__file__).with_name("saved")
METHODS = [name for name, entry in registry.entries(ontoembed.Method).items() if entry.plugin == "built-in"]
KINDS = [*METHODS, "civ-reduced", "entities", "selected", "imported-euclidean", "imported-poincare"]
NAMES = {f"v{FORMAT.version}-{kind}" for kind in KINDS} | {path.name for path in SAVED.iterdir() if path.is_dir()}


def make(kind, drugs):
    if kind == "corpus":
        Path("text.txt").write_text("".join(f"{a} or {b}\n" for a in drugs.labels[::3] for b in drugs.labels[::9]))
        return ontoembed.train(drugs, kind, dim=8, corpus=["text.txt"])
    if kind in METHODS:
        return ontoembed.train(drugs, kind, **{} if kind == "civ" else {"dim": 24 if kind == "text-graph" else 8})
    reduced = ontoembed.train(drugs, "civ", dim=8)
    if kind == "entities":
        return ontoembed.embed_entities(reduced, [(f"p{row % 7}", id) for row, id in enumerate(drugs.ids)], "ic")
    if kind.startswith("imported"):
        np.savez("theirs.npz", ids=list("abcde"), vectors=np.random.default_rng(0).uniform(-0.4, 0.4, (5, 4)))
        return ontoembed.import_vectors("theirs.npz", metric=kind.partition("-")[2])
    return reduced.select(subtree="analgesic") if kind == "selected" else reduced


def answers(folder):
    embedding = ontoembed.load(folder)
    first = embedding.ids[0]
    scores = [neighbour.score for neighbour in embedding.similar(embedding.ids[len(embedding) // 2], 3)]
    names = [embedding.metric, len(embedding), len(embedding.ontology.edges), first, embedding.ontology.labels[0]]
    return names, [*embedding[first][:8], *embedding.rows(np.arange(len(embedding))).sum(axis=0)[:8], *scores]


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_saved_model_answers_as_it_did(name, kept, drugs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept(SAVED / name, answers, lambda folder: make(name.partition("-")[2], drugs).save(folder))


@pytest.mark.parametrize("name", ["v1-text-graph", "v1-civ"])
def test_a_saved_model_keeps_the_names_of_its_concepts_and_relations(name):
    embedding = ontoembed.load(SAVED / name)
    assert (len(embedding), embedding.ontology.relation("RO:0000087")) == (93, 1)
    assert "acenocoumarol" in [neighbour.label for neighbour in embedding.similar("Coumadin", 3)]


def test_a_saved_model_encodes_as_it_did():
    child = ontoembed.NewConcept("bisoprolol", ["beta blocker"], "A selective blocker.", ["beta-1 blocker"])
    vectors = ontoembed.load(SAVED / "v1-text-graph").encode(["a triazole antifungal café 心", child])
    np.testing.assert_allclose(vectors, json.loads((SAVED / "v1-encoded.json").read_text()), atol=1e-4)
