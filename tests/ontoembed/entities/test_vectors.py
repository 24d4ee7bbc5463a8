import json
from math import log

import numpy as np
import pytest
from scipy import sparse

import ontoembed
from ontoembed.entities.vectors import embed_entities

TERMS = "[Term]\nid: GO:0\n\n[Term]\nid: GO:1\nis_a: GO:0\n\n[Term]\nid: GO:2\nis_a: GO:1\nalt_id: GO:22\n\n"
TERMS += "[Term]\nid: GO:3\nis_a: GO:0\n\n[Term]\nid: GO:33\nis_obsolete: true\nreplaced_by: GO:3\n"
ROWS = [
    ("P1", "ABC", "enables", "GO:2", "IDA", "F"),
    ("P1", "ABC", "enables", "GO:22", "IMP", "F"),
    ("P1", "ABC", "involved_in", "GO:33", "IEA", "P"),
    ("P1", "ABC", "NOT|enables", "GO:1", "IDA", "F"),
    ("P2", "DEF", "enables", "GO:2", "IEA", "F"),
    ("P3", "GHI", "NOT|enables", "GO:1", "IDA", "F"),
    ("P4", "JKL", "enables", "GO:404", "IDA", "F"),
]


@pytest.fixture(params=[np.asarray, sparse.csr_array])
def terms(obo, request):
    """Each term has its own axis, so an entity's vector shows its weights."""
    return ontoembed.Embedding(ontoembed.load_ontology(obo(TERMS)), request.param(np.eye(4, dtype="f")))


@pytest.fixture
def gaf(obo):
    row = "DB\t{}\t{}\t{}\t{}\tPMID:1\t{}\t\t{}\t\t\tprotein\ttaxon:1\t20200101\tDB\t\t\n"
    return obo("!gaf-version: 2.2\n" + "".join(row.format(*cells) for cells in ROWS), "genes.gaf")


def test_genes_get_a_searchable_mean_and_all_that_is_left_out_is_reported(cli, terms, gaf, tmp_path):
    terms.save(tmp_path / "go")
    result = cli("entities", tmp_path / "go", gaf, "-o", tmp_path / "genes", "--json")
    assert json.loads(result.stdout) == {
        "entities": 2,
        "rows": 7,
        "skipped": {"negated": 2},
        "old_ids": {"GO:22": "GO:2", "GO:33": "GO:3"},
        "unknown_terms": {"GO:404": 1},
        "empty_entities": ["DB:P3", "DB:P4"],
    }
    assert "GO:404" in result.stderr and "DB:P3" in result.stderr
    genes = ontoembed.load(tmp_path / "genes")
    assert genes["ABC"].tolist() == genes["P1"].tolist() == [0, 0, 0.5, 0.5]
    assert genes.similar("DB:P1") == [("DB:P2", "DEF", pytest.approx(0.5**0.5))]


@pytest.mark.parametrize("only", [{"evidence": "ida, IMP"}, {"exclude_evidence": ["IEA"]}, {"aspect": "F"}])
def test_rows_are_filtered(terms, gaf, only):
    assert embed_entities(terms, gaf, **only)["ABC"].tolist() == [0, 0, 1, 0]


def test_information_content_counts_an_entity_once_for_each_ancestor(terms):
    pairs = [("a", "GO:1"), ("a", "GO:3"), ("a", "GO:0"), ("b", "GO:2"), ("b", "GO:1"), ("c", "GO:2"), ("d", "GO:0")]
    found = embed_entities(terms, pairs, "ic")
    weights = np.array([log(4 / 4), log(4 / 3), 0, log(4 / 1)])
    assert found["a"] == pytest.approx(weights / weights.sum(), abs=1e-6)
    assert found["d"].tolist() == [1, 0, 0, 0]  # its only term says nothing, and still gives a vector


def test_what_cannot_give_a_right_result_is_refused(cli, terms, gaf, tmp_path):
    with pytest.raises(ontoembed.SettingError, match="no evidence codes"):
        embed_entities(terms, [("a", "GO:1")], exclude_evidence="IEA")
    with pytest.raises(ontoembed.InputError, match="HP:1"):
        embed_entities(terms, [("a", "HP:1")])
    terms.save(tmp_path / "go")
    assert cli("entities", tmp_path / "go", gaf, "-o", tmp_path / "go").exit_code == 1
    assert ontoembed.load(tmp_path / "go").ids == terms.ids


def test_inspect_counts_unknown_terms_and_lists_them_only_as_json(cli, terms, tmp_path):
    embed_entities(terms, [("a", "GO:1"), *(("a", f"X:{n}") for n in range(1000))]).save(tmp_path / "model")
    shown = cli("inspect", tmp_path / "model").stdout
    assert "unknown_terms: 1,000, such as X:0" in shown and "X:999" not in shown
    assert "X:999" in cli("inspect", tmp_path / "model", "--json").stdout


def test_a_gene_is_found_by_its_synonyms_in_the_gaf(terms, obo):
    gaf = obo("!gaf-version: 2.2\nDB\tP1\tABC\t\tGO:2\tPMID:1\tIDA\t\tF\t\tABC|YAL001C\tprotein\ttaxon:1\n")
    assert embed_entities(terms, gaf)["YAL001C"].tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize(("source", "ids"), [("omim", ["OMIM:1"]), ("Orphanet", ["ORPHA:2"])])
def test_diseases_are_chosen_by_their_source(terms, obo, source, ids):
    hpoa = obo("database_id\tdisease_name\thpo_id\nOMIM:1\tA\tGO:1\nORPHA:2\tB\tGO:2\n")
    diseases = embed_entities(terms, hpoa, source=source)
    assert diseases.ids == ids
    assert diseases.info["annotations"]["empty_entities"] == []
