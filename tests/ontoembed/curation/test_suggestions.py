import csv
import json
from dataclasses import replace

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoembed
from ontoembed import NewConcept
from ontoembed.curation.suggestions import suggester as suggester_module
from ontoembed.curation.suggestions.suggester import Suggester
from ontoembed.curation.suggestions.wording import find_stems
from ontoembed.ontology.columns import texts

ORGANS = ["heart", "liver", "kidney", "lung", "skin", "bone"]
KINDS = ["failure", "cancer", "injury", "infection", "fibrosis"]
MISSING = ("D:lung:cancer", "is_a", "K:cancer")


@pytest.fixture(scope="module")
def diseases(graph):
    """Each disease is below its organ's and its kind's class, but for one."""
    labels = {f"O:{organ}": f"{organ} disease" for organ in ORGANS} | {f"K:{kind}": kind for kind in KINDS}
    edges = [(concept, "is_a", "X:root") for concept in labels]
    for organ in ORGANS:
        for kind in KINDS:
            labels[concept := f"D:{organ}:{kind}"] = f"{organ} {kind}"
            edges += [(concept, "is_a", f"O:{organ}"), (concept, "is_a", f"K:{kind}")]
    edges.remove(MISSING)
    return ontoembed.train(graph(edges, labels=labels | {"X:root": "disease"}), dim=64)


@pytest.fixture
def model(drug_vectors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drug_vectors.save("model")
    return "model"


def test_an_old_concept_gets_the_parent_that_it_lacks(diseases):
    ((best, *_),) = Suggester(diseases).suggest("lung cancer")
    assert best.id == "K:cancer"


def test_the_missing_edge_heads_the_ontologys_list(diseases):
    best, second = Suggester(diseases).missing_edges(2)
    assert (best.subject_id, best.relation, best.target_id) == MISSING
    assert best.score > 2 * second.score


def test_a_subtree_narrows_the_list_to_its_subjects(diseases):
    edges = Suggester(diseases).missing_edges(20, subtree="heart disease")
    assert len(edges) == 20
    assert all("heart" in edge.subject_id for edge in edges)


def test_a_list_over_the_limit_is_refused(diseases, monkeypatch):
    monkeypatch.setattr(suggester_module, "MAX_PAIRS", 100)
    with pytest.raises(ontoembed.SettingError, match="--subtree"):
        Suggester(diseases).missing_edges()


@pytest.mark.parametrize("method", ["text-graph", "civ", "opev"])
def test_a_new_term_is_placed_beside_its_namesakes_by_any_model(drugs, method):
    hits = Suggester(ontoembed.train(drugs, method)).suggest([NewConcept("rosuvastatin"), NewConcept("oxacillin")], 1)
    assert [best.label for (best,) in hits] == ["statin", "penicillin"]


def test_a_definition_places_a_term_whose_label_says_nothing(drug_vectors):
    ((best,),) = Suggester(drug_vectors).suggest(NewConcept("QX-17", definition="An opioid that relieves pain."), 1)
    assert best.label == "opioid"


def test_a_term_that_shares_nothing_gets_no_suggestion(drug_vectors):
    assert Suggester(drug_vectors).suggest([NewConcept("ЖЖЖ"), NewConcept("")]) == [[], []]


def test_a_missing_role_is_suggested(drugs):
    row, role = drugs.labels.index("itraconazole"), drugs.relation("has role")
    is_dropped = (drugs.edges[:, 0] == row) & (drugs.edges[:, 1] == role)
    embedding = ontoembed.train(replace(drugs, edges=drugs.edges[~is_dropped]))
    (hits,) = Suggester(embedding, "has role").suggest("itraconazole", 3)
    assert {hit.id for hit in hits} & {drugs.ids[target] for target in drugs.edges[is_dropped, 2]}


def test_answers_do_not_depend_on_the_other_queries(drug_vectors):
    suggester, queries = Suggester(drug_vectors), ["warfarin", NewConcept("oxacillin"), "aspirin", "warfarin"]
    for query, hits in zip(queries, suggester.suggest(queries, 3), strict=True):
        (alone,) = suggester.suggest(query, 3)
        assert [hit.id for hit in hits] == [hit.id for hit in alone]
        assert [hit.score for hit in hits] == pytest.approx([hit.score for hit in alone], abs=1e-4)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 11), st.sampled_from(["is_a", "is_a", "r"]), st.integers(0, 11)), max_size=20))
def test_exactly_what_is_not_implied_is_suggested(graph, triples):
    triples = [(f"X:{s}", r, f"X:{t}") for s, r, t in [(0, "is_a", 1), (2, "r", 3), *triples] if s != t]
    ontology = graph(triples)
    vectors = np.random.default_rng(0).standard_normal((len(ontology), 4), "f")
    taxonomy = networkx.DiGraph([(s, t) for s, r, t in triples if r == "is_a"])
    taxonomy.add_nodes_from(ontology.ids)
    for relation in ("is_a", "r"):
        all_hits = Suggester(ontoembed.Embedding(ontology, vectors), relation).suggest(ontology.ids, 100)
        for concept, hits in zip(ontology.ids, all_hits, strict=True):
            lineage = {concept} | networkx.descendants(taxonomy, concept)
            implied = lineage | {end for s, _, t in triples if concept in (s, t) for end in (s, t)}
            if relation == "is_a":
                implied |= networkx.ancestors(taxonomy, concept)
            for target in (t for s, r, t in triples if r == relation == "r" and s in lineage):
                implied |= {target} | networkx.descendants(taxonomy, target)
            assert {hit.id for hit in hits} == set(ontology.ids) - implied


def test_forms_of_a_word_share_a_stem():
    rows, buckets = find_stems(texts(["Phenols, abnormality", "", "(phenol) ABNORMAL", "phenyl"]))
    assert rows.tolist() == [0, 0, 2, 2, 3]
    assert buckets[:2].tolist() == buckets[2:4].tolist()
    assert len(set(buckets)) == 3


def test_a_file_gives_a_line_of_json_for_each_term(cli, obo, model):
    terms = obo("\ufeffoxacillin\r\n\r\nQX-17\tAn opioid that relieves pain.\r\noxacillin\r\nCoumadin\r\n", "terms.txt")
    result = cli("suggest", model, "--texts", terms, "--json", "-k", 2)
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [record["query"] for record in records] == ["oxacillin", "QX-17", "oxacillin", "Coumadin"]
    assert [record["hits"][0]["label"] for record in records[:3]] == ["penicillin", "opioid", "penicillin"]
    assert list(records[0]["hits"][0]) == ["id", "label", "score"]
    assert "'Coumadin' already names warfarin" in result.stderr


@pytest.mark.parametrize(("relation", "template"), [("is_a", "SC %"), ("has role", "SC 'has role' some %")])
def test_missing_edges_become_a_robot_template(cli, model, drug_vectors, tmp_path, relation, template):
    cli("suggest", model, "--relation", relation, "-k", 5, "-o", "review.tsv")
    _, templates, *rows = csv.reader((tmp_path / "review.tsv").read_text().splitlines(), delimiter="\t")
    assert templates == ["ID", "", template, "", ""]
    expected = Suggester(drug_vectors, relation).missing_edges(5)
    assert {(row[0], row[2]) for row in rows} == {(edge.subject_id, edge.target_id) for edge in expected}


def test_a_new_terms_label_is_no_formula_in_the_template(cli, model, tmp_path):
    cli("suggest", model, "=oxacillin", "--new", "-k", 1, "-o", "review.tsv")
    assert (tmp_path / "review.tsv").read_text().splitlines()[2].startswith("\t'=oxacillin\t")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["oxacillin"], "add --new"),
        (["--new"], "label as CONCEPT"),
        (["a", "b", "--definition", "c"], "one new term"),
        (["warfarin", "--subtree", "drug"], "without CONCEPT"),
        (["warfarin", "--relation", "cures"], "no relation 'cures'"),
        (["warfarin", "-o", "out.csv"], "must end in"),
        (["--texts", "table.tsv"], "has a header"),
        (["--texts", "empty.txt"], "empty"),
        (["--texts", "terms.tsv", "-o", "terms.tsv"], "also an input"),
    ],
)
def test_a_slip_gets_a_message(cli, obo, model, arguments, message):
    obo("label\tdefinition\nx\ty\n", "table.tsv"), obo("\n", "empty.txt"), obo("oxacillin\n", "terms.tsv")
    result = cli("suggest", model, *arguments)
    assert result.exit_code
    assert message in result.stderr
