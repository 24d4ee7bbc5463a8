import pytest

from ontoembed import InputError, NotFoundError, load_ontology

OBO = "[Term]\nid: CHEBI:1\nname: aspirin\n\n[Term]\nid: CHEBI:2\nname: salicylate\n"
OTHER = "child,parent,label\nMESH:D1,MESH:D9,acetylsalicylic acid\nMESH:D2,MESH:D9,salicylates\n"
SSSOM = "#curie_map:\n#  ch: http://purl.obolibrary.org/obo/CHEBI_\nsubject_id\tpredicate_id\tobject_id\tpredicate_modifier\n"


def test_an_exact_mapping_joins_concepts_under_the_first_input_s_id(read):
    result = read(OBO, OTHER, SSSOM + "mesh:D1\tskos:exactMatch\tch:1\nmesh:D2\tskos:broadMatch\tch:2\n")
    assert result["edges"] == {("CHEBI:1", "is_a", "MESH:D9"), ("MESH:D2", "is_a", "MESH:D9")}
    assert result["aliases"] == {"MESH:D1": "CHEBI:1"}
    assert result["synonyms"] == {"CHEBI:1": ["acetylsalicylic acid"]}
    assert result["labels"]["CHEBI:1"] == "aspirin"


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


@pytest.mark.parametrize(
    ("confidence", "options", "concepts"),
    [("0.01", {}, 5), ("0,95", {}, 4), ("", {}, 4), ("0.5", {"mapping_confidence": 0.5}, 4)],
)
def test_a_doubtful_mapping_joins_nothing(confidence, options, concepts, read):
    table = f"subject_id\tpredicate_id\tobject_id\tconfidence\nMESH:D1\tskos:exactMatch\tCHEBI:1\t{confidence}\n"
    assert len(read(OBO, OTHER, table, **options)["concepts"]) == concepts


def test_a_confidence_in_percent_is_refused(read):
    with pytest.raises(InputError, match="from 0 to 1"):
        read(OBO, "subject_id,predicate_id,object_id,confidence\nA:1,skos:exactMatch,CHEBI:1,40\n")


def test_three_columns_of_equivalences_are_mappings_and_of_other_relations_edges(read):
    header = "subject_id\tpredicate_id\tobject_id\n"
    assert not read(OBO, header + "CHEBI:1\towl:equivalentClass\tX:1\n")["edges"]
    assert read(OBO, header + "CHEBI:1\trdfs:subClassOf\tX:1\n")["edges"] == {("CHEBI:1", "is_a", "X:1")}


@pytest.mark.parametrize(
    ("above", "beside"),
    [
        ('#curie_map:\n#  "A": "http://x.org/a/"\n#  \'B\': http://x.org/b/\n', ""),
        ("# curie_map: {A: http://x.org/a/, B: http://x.org/b/}\n", ""),
        ("", "curie_map:\n  A: http://x.org/a/\n  B: http://x.org/b/\n"),
    ],
)
def test_prefixes_are_read_however_the_yaml_gives_them(above, beside, obo):
    concepts = obo("child,parent\nhttp://x.org/a/1,\nhttp://x.org/b/1,\n")
    obo(beside, "map.sssom.yml")
    table = obo(above + "subject_id\tpredicate_id\tobject_id\nA:1\tskos:exactMatch\tB:1\n", "map.sssom.tsv")
    assert load_ontology(concepts, table).ids == ["http://x.org/a/1"]


def test_mappings_that_fit_no_input_get_a_warning(read):
    assert "curie_map" in read(OBO, SSSOM + "a:1\tskos:exactMatch\tb:1\n")["warnings"][0]


def test_ids_without_a_prefix_are_mapped_under_the_unknown_prefix(read):
    table = SSSOM.replace("#  ch:", "#  bare: https://w3id.org/sssom/unknown_prefix/\n#  ch:")
    result = read(OBO, "child,parent\nasa,\n", table + "bare:asa\tskos:exactMatch\tch:1\n")
    assert result["aliases"] == {"asa": "CHEBI:1"}
