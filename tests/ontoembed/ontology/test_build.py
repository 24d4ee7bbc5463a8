import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoembed import Draft
from ontoembed.ontology.build import build
from ontoembed.ontology.columns import texts
from ontoembed.ontology.ids import as_typed, compact
from ontoembed.ontology.views import dump, summary

PURL = "http://purl.obolibrary.org/obo/"
ids = st.sampled_from("ABCDEFG")


def built(language="en", **tables):
    draft = Draft()
    for name, rows in tables.items():
        for row in rows:
            getattr(draft, name).add(*row)
    return build(draft, language)


@pytest.mark.parametrize("curie", ["GO:0008150", "NCIT:C12", "APOLLO_SV:001", "NCBITaxon:species_group", "PR:Q9-1"])
def test_a_purl_is_a_curie(curie):
    typed = curie.replace(":", "_")
    assert as_typed(texts([PURL + typed, f" {typed}", curie])).to_pylist() == [curie] * 3


def test_other_iris_stay_whole():
    iris = [f"{PURL}chebi#has_part", f"{PURL}go/extensions/a_b", "http://www.ebi.ac.uk/efo/EFO_0000001"]
    assert compact(texts(iris)).to_pylist() == iris


@given(st.sets(ids), st.sets(ids), st.sets(st.tuples(ids, ids)), st.sets(st.tuples(ids, ids)))
def test_old_ids_resolve_as_when_followed_one_by_one(declared, obsolete, replacements, edges):
    def current(name, seen=()):
        successors = {new for old, new in replacements if old == name != new}
        if name in declared - obsolete or not (successors or name in obsolete):
            return name
        return current(*successors, (*seen, name)) if len(successors) == 1 and name not in seen else None

    ends = {(current(s), current(t)) for s, t in edges if s not in obsolete and current(s) and current(t)}
    concepts = (declared - obsolete).union(*ends)
    found = dump(
        built(concepts=declared, obsolete=obsolete, replacements=replacements, edges=[(s, "is_a", t) for s, t in edges])
    )
    assert found["concepts"] == sorted(concepts)
    assert found["edges"] == sorted([s, "is_a", t] for s, t in ends if s != t)
    assert found["aliases"] == {old: current(old) for old, _ in replacements if current(old) in concepts - {old}}


@pytest.mark.parametrize(
    ("language", "label", "synonyms"),
    [("en", "cat", ["Felis", "moggy"]), ("de", "Katze", []), ("it", "cat", ["Felis", "moggy"])],
)
def test_further_labels_in_the_chosen_language_are_synonyms(language, label, synonyms):
    labels = [("A", "Katze", "de-AT"), ("A", "Felis", ""), ("A", "moggy", "en-GB"), ("A", "cat", "EN")]
    found = dump(built(language, concepts="A", labels=labels))
    assert found["labels"]["A"] == label
    assert found["synonyms"].get("A", []) == synonyms


@pytest.mark.parametrize(
    ("one", "other", "names", "same"),
    [
        ("binds", f"{PURL}RO_1", [("binds", "RO:1")], True),
        ("binds", "http://e.org/p", [("http://e.org/p", "Binds")], True),
        ("binds", "sticks", [("binds", "RO:1"), ("sticks", "RO:1")], True),
        ("has_role", "RO:0000087", [], True),
        ("binds", f"{PURL}toy#binds", [], True),
        ("A:1", "B:1", [("A:1", "binds"), ("B:1", "binds")], False),
        ("binds", "sticks", [("binds", "PMID:1"), ("sticks", "PMID:1")], False),
    ],
)
def test_relations_are_one_when_an_id_says_so(one, other, names, same):
    ontology = built(edges=[("A", one, "B"), ("A", other, "B")], relation_names=names)
    assert len(ontology.edges) == 2 - same
    assert ontology.relations[ontology.relation(other)] == (one if same else other)


def test_a_well_known_relation_is_found_by_the_name_that_the_file_leaves_out():
    assert built(edges=[("A", f"{PURL}RO_0000087", "B")]).relation("has role") == 1
    assert built(edges=[("A", "has_role", "B")]).relation("RO:0000087") == 1


def test_the_summary_counts_roots_cycles_and_dangling_targets():
    edges = [(s, "is_a", t) for s, t in ("AB", "BA", "BX", "CC")]
    facts = summary(built(concepts="ABC", edges=edges))
    assert [facts[key] for key in ("roots", "isolated", "is_a cycles", "first dangling")] == [1, 1, 1, ["X"]]
    assert facts["skipped"] == {"self loops": 1}
