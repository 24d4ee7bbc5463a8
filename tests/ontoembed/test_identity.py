import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import ontoembed

CONCEPTS = list("abcdefghij")
edges = st.lists(
    st.tuples(st.sampled_from(CONCEPTS), st.sampled_from(["is_a", "is_a", "r", "s"]), st.sampled_from(CONCEPTS)),
    max_size=25,
)


def brute_force(triples, concept, hops, relations):
    reached = {concept}
    for _ in range(hops):
        reached |= {t for s, r, t in triples if r == "is_a" and s in reached}
    return (reached | {t for s, r, t in triples if r in relations and s in reached and s != t}) - {concept}


def members(ontology, matrix, concept):
    return {ontology.ids[column] for column in matrix[[ontology.ids.index(concept)]].indices}


@given(edges, st.integers(0, 7), st.booleans())
def test_equals_a_brute_force_on_any_graph(graph, triples, hops, only_r):
    ontology = graph(triples, CONCEPTS)
    chosen = [name for name in ontology.relations if name != "s"] if only_r else None
    matrix = ontoembed.identity_matrix(ontology, hops, chosen)
    for concept in CONCEPTS:
        assert members(ontology, matrix, concept) == brute_force(triples, concept, hops, "r" if only_r else "rs")


def test_a_huge_hop_limit_ends_on_a_cycle(graph):
    ontology = graph([("a", "is_a", "b"), ("b", "is_a", "c"), ("c", "is_a", "a")])
    assert ontoembed.identity_matrix(ontology, 10**9).toarray().tolist() == (~np.eye(3, dtype=bool)).tolist()


def test_past_the_size_limit_each_concept_keeps_its_nearest_members(graph, caplog):
    triples = [(f"leaf{n}", "is_a", "hub") for n in range(50)] + [("hub", "r", f"far{n}") for n in range(50)]
    ontology = graph([*triples, ("leaf0", "r", "near")])
    matrix = ontoembed.identity_matrix(ontology, max_entries=4 * len(ontology))
    assert matrix.sum(axis=1).max() == 4
    assert {"hub", "near"} < members(ontology, matrix, "leaf0")
    assert "nearest 4" in caplog.text


@pytest.mark.parametrize("name", ["has_role", "has role", "RO:0000087", "http://purl.obolibrary.org/obo/RO_0000087"])
def test_a_relation_is_chosen_by_any_of_its_names(drugs, name):
    assert "vitamin K antagonist" in {
        drugs.labels[column]
        for column in ontoembed.identity_matrix(drugs, relations=[name])[[drugs.labels.index("warfarin")]].indices
    }


def test_an_unknown_relation_is_refused_with_the_known_ones(drugs):
    with pytest.raises(ontoembed.NotFoundError, match="has_role"):
        ontoembed.identity_matrix(drugs, relations=["part_of"])


def test_the_command_writes_what_scipy_reads(cli, drugs, tmp_path):
    path = tmp_path / "identity.npz"
    assert cli("identity", ontoembed.EXAMPLE, "--hops", 1, "--relations", "is_a", "-o", path).exit_code == 0
    assert (sparse.load_npz(path) != drugs.parents).nnz == 0
    assert np.load(path)["row_ids"].tolist() == np.load(path)["column_ids"].tolist() == drugs.ids
