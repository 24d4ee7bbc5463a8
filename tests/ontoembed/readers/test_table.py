import pytest

from ontoembed import InputError, NotFoundError

OBO = "[Term]\nid: CHEBI:1\nname: aspirin\n\n[Term]\nid: CHEBI:2\nname: salicylate\n"
OTHER = "child,parent,label\nMESH:D1,MESH:D9,acetylsalicylic acid\nMESH:D2,MESH:D9,salicylates\n"
SSSOM = "#curie_map:\n#  ch: http://purl.obolibrary.org/obo/CHEBI_\nsubject_id\tpredicate_id\tobject_id\tpredicate_modifier\n"


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", "My taxonomy\n\n", "sep=;\n"])
def test_ids_stay_text_however_the_table_is_saved(separator, above, read):
    rows = ["Parent ID,Child,", "NA,007,", ",,", " 1e3 ,NA,", ",1e3,", "Parent ID,Child,", "007,7,"]
    found = read(above + "\r\n".join(rows).replace(",", separator))
    assert found["edges"] == {("007", "is_a", "NA"), ("NA", "is_a", "1e3"), ("7", "is_a", "007")}


def test_relations_and_names_are_optional_columns(read):
    found = read('subject,predicate,object,label,synonyms\na,rdfs:subClassOf,b,"x, y",p|q\na,part of,d\n')
    assert found["edges"] == {("a", "is_a", "b"), ("a", "part of", "d")}
    assert (found["labels"], found["synonyms"]) == ({"a": "x, y"}, {"a": ["p", "q"]})


def test_a_label_names_the_edge_in_a_list_of_edges_and_the_concept_in_a_list_of_concepts(read):
    found = read("source,target,label,weight\na,b,treats,1\n")
    assert (found["edges"], found["skipped"]) == ({("a", "treats", "b")}, {"cells of the column weight": 1})
    found = read("id,parents,label\na,b|c,aspirin\n")
    assert (found["edges"], found["labels"]) == ({("a", "is_a", "b"), ("a", "is_a", "c")}, {"a": "aspirin"})


@pytest.mark.parametrize(("row", "cause"), [("c", "stops short"), ('c,"d', "truncated"), ("c,d,e", "more cells")])
def test_a_bad_row_is_refused_by_its_line(row, cause, read):
    with pytest.raises(InputError, match=f"line 3.*{cause}"):
        read(f"child,parent\na,b\n{row}")


def test_an_exact_mapping_joins_concepts_under_the_first_input_s_id(read):
    found = read(OBO, OTHER, SSSOM + "mesh:D1\tskos:exactMatch\tch:1\nmesh:D2\tskos:broadMatch\tch:2\n")
    assert found["edges"] == {("CHEBI:1", "is_a", "MESH:D9"), ("MESH:D2", "is_a", "MESH:D9")}
    assert (found["aliases"], found["synonyms"]) == ({"MESH:D1": "CHEBI:1"}, {"CHEBI:1": ["acetylsalicylic acid"]})
    assert found["labels"]["CHEBI:1"] == "aspirin"


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("mesh:D1\tskos:exactMatch\tch:1\n", {"join": False}),
        ("mesh:D1\tskos:exactMatch\tch:1\tNot\n", {}),
        ("mesh:D1\tskos:exactMatch\tch:1\nmesh:D1\tskos:exactMatch\tch:2\n", {}),
    ],
    ids=["not asked", "denied", "would join two of one vocabulary"],
)
def test_other_mappings_join_nothing(rows, options, read):
    assert len(read(OBO, OTHER, SSSOM + rows, **options)["concepts"]) == 5


def test_a_mapped_id_finds_its_concept(read):
    from ontoembed.ontology.lookup import find_concept

    ontology = read(OBO, SSSOM + "mesh:D2\tskos:exactMatch\tch:2\nmesh:D3\tskos:exactMatch\tch:3\n")["ontology"]
    assert ontology.ids[find_concept(ontology, "mesh:D2")] == "CHEBI:2"
    with pytest.raises(NotFoundError):
        find_concept(ontology, "mesh:D3")
