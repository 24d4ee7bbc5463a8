import gc
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoembed
from ontoembed.ontology import column_search
from ontoembed.ontology.columns import texts
from ontoembed.ontology.lookup import find_concept

TERMS = """
[Term]\nid: X:1\nname: Ala\nalt_id: X:0\nxref: MESH:D1\nsynonym: "both" EXACT []
[Term]\nid: X:2\nname: ALA\nsynonym: "Ala" EXACT []\nsynonym: "both" RELATED []\nsynonym: "Élan" EXACT []
[Term]\nid: https://e.org/MedicalClinic\nname: MedicalClinic
[Term]\nid: https://e.org/pizza#CheeseTopping
"""
ROWS = {
    "X:0": 0,
    "X_2": 1,
    "x:2": 1,
    "Ala": 0,
    " ALA ": 1,
    "both": 0,
    "élan": 1,
    "mesh:d1": 0,
    "D1": 0,
    "medical clinic": 2,
    "CheeseTopping": 3,
    "cheese topping": 3,
}
TEXT = st.text("abé糖😀", max_size=2)


@given(st.lists(TEXT), st.lists(TEXT, min_size=column_search.SCANS + 10))
def test_scanning_and_searching_find_the_same_rows(values, queries):
    column = column_search.ColumnSearch(texts(values))
    for query in queries:
        assert column.rows(query).tolist() == [at for at, value in enumerate(values) if value == query]


def test_a_name_gives_the_same_concept_however_often_it_is_asked_for(obo):
    ontology = ontoembed.load_ontology(obo(TERMS))
    for _ in range(column_search.SCANS + 1):
        assert {name: find_concept(ontology, name) for name in ROWS} == ROWS
    with pytest.raises(ontoembed.NotFoundError, match="'ala' names 2 concepts"):
        find_concept(ontology, "ala")


@pytest.mark.parametrize("query", ["e:MedicalClinic", "http://e.org/MedicalClinic", "medical clinc"])
def test_a_near_miss_suggests_the_concept(obo, query):
    with pytest.raises(ontoembed.NotFoundError, match="Did you mean MedicalClinic"):
        find_concept(ontoembed.load_ontology(obo(TERMS)), query)


@pytest.mark.parametrize("query", ["", " ", "https://e.org/"])
def test_an_empty_name_is_nobodys(obo, query):
    with pytest.raises(ontoembed.NotFoundError, match="Give an id"):
        find_concept(ontoembed.load_ontology(obo(TERMS)), query)


def test_looking_up_does_not_keep_the_ontology_alive(obo):
    ontology = ontoembed.load_ontology(obo(TERMS))
    assert find_concept(ontology, "cheese topping") == 3
    reference = weakref.ref(ontology)
    del ontology
    gc.collect()
    assert reference() is None


def test_trying_gives_minus_one_for_unknown_and_ambiguous_names(graph):
    from ontoembed.ontology.lookup import try_concepts

    ontology = graph([], "abc", labels={"a": "cold", "b": "cold", "c": "fever"})
    assert try_concepts(ontology, ["b", "Fever", "cold", "fevr", ""]).tolist() == [1, 2, -1, -1, -1]
