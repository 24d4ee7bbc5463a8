"""Table 4, and scoring per mention pair."""

import json
import random

import pytest

import ddirel


def test_table_4_shows_which_vectors_carry_over_to_new_concepts(run, annotate, write, tmp_path):
    kinds = ["risky", "safe"]
    terms = [f"[Term]\nid: X:{kind}\nis_a: X:drug\n" for kind in kinds]
    terms += [f"[Term]\nid: X:{number}\nis_a: X:{kinds[number % 2]}\n" for number in range(102)]
    rng = random.Random(0)
    documents = [
        annotate(
            str(n), f"[a{n}|drug|X:{n}] with [b|drug|X:{rng.choice([100, 101])}]", *[("effect", 0, 1)] * (1 - n % 2)
        )
        for n in range(100)
    ]
    ddirel.write_corpus(documents, tmp_path / "corpus.jsonl", "documents")
    files = tmp_path / "corpus.jsonl", write("x.obo", "format-version: 1.2\n\n" + "\n".join(terms))
    table = json.loads(run("papers", "embeddings", *files, "--method", "classic", "--method", "civ", "--json").stdout)
    assert table["every pair"] == {"detection_f1": pytest.approx(2 / 3), "average_precision": 0.5}
    assert table["civ"]["average_precision"] == 1
    assert table["classic"]["detection_f1"] < 0.8
    assert table["civ"]["detection_f1"] == 1
    assert table["civ"]["distance_error"] < 0.1
    assert table["classic"]["distance_error"] < 0.45


def test_related_concepts_become_related_mentions(run, abstracts, tmp_path):
    ddirel.write_corpus(abstracts[:2], tmp_path / "concepts.jsonl", "documents")
    run("papers", "mention-pairs", tmp_path / "concepts.jsonl", "-o", tmp_path / "pairs.jsonl")
    pairs = [
        [(r.head.text, r.tail.text) for r in document.relations]
        for document in ddirel.read_corpus(tmp_path / "pairs.jsonl")
    ]
    assert pairs == [[("x0", "rash"), ("it", "rash")], []]
