"""What OWL, RDFS and SKOS statements mean, in the forms that published files use."""

import shutil

import pytest
import rdflib

from ontoembed import InputError, ResourceError

OLD_RDF_XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2002/07/owl#"
    xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xml:base="http://e.org/o" xml:lang="fr">
  <Class rdf:ID="1A" rdfs:label="pâté"><intersectionOf rdf:parseType="Collection">
    <Class rdf:about="#B"><rdfs:label>bé</rdfs:label>
      <rdfs:label xml:lang="en" rdf:parseType="Literal">H<i>2</i>O</rdfs:label></Class>
    <Restriction><onProperty><ObjectProperty rdf:ID="p"/></onProperty>
      <someValuesFrom rdf:resource="sub/C"/></Restriction>
  </intersectionOf></Class>
  <rdf:Description rdf:about="#D" xml:base="http://f.org/q"><rdfs:subClassOf rdf:parseType="Resource">
    <onProperty rdf:resource="http://e.org/o#p"/><someValuesFrom rdf:resource="#E"/>
  </rdfs:subClassOf><rdfs:subClassOf rdf:nodeID="r"/></rdf:Description>
  <Axiom><annotatedTarget><Restriction rdf:nodeID="r"><onProperty rdf:resource="#p"/><someValuesFrom rdf:resource="#B"/>
  </Restriction></annotatedTarget></Axiom>
</rdf:RDF>"""


def test_a_namespace_may_hold_any_letter(read, rdfxml):
    text = rdfxml('<owl:Class rdf:about="http://e.org/本 体#甲"/>' * 5000).replace(
        "RDF ", 'RDF xmlns="http://e.org/本 体#" '
    )
    assert read(text)["concepts"] == ["http://e.org/本 体#甲"]
    with pytest.raises(InputError, match="truncated"):
        read(text[:-5])


def test_the_rarer_forms_of_rdf_xml_are_read(read):
    result, e, f = read(OLD_RDF_XML.encode("latin-1")), "http://e.org/o#", "http://f.org/q#"
    assert result["labels"] == {f"{e}1A": "pâté", f"{e}B": "H2O"}
    assert result["edges"] == {
        (f"{e}1A", "is_a", f"{e}B"),
        (f"{e}1A", f"{e}p", "http://e.org/sub/C"),
        (f"{f}D", f"{e}p", f"{f}E"),
        (f"{f}D", f"{e}p", f"{e}B"),
    }


@pytest.mark.parametrize(
    ("expression", "edges"),
    [
        ("B and (C and p some D)", {("is_a", "B"), ("is_a", "C"), ("p", "D")}),
        ("p some (B and q some C)", {("p", "B")}),
        ("p min 2 B and q exactly 1 C", {("p", "B"), ("q", "C")}),
        ("p some B or C", set()),
        ("B and not p some C", {("is_a", "B")}),
        ("p max 1 B, p min 0 B, p exactly 0 B, p min 1, p only B, p value b, p Self, {a, b}", set()),
        ("inverse (p) some B, inverse p some B", set()),
        ("owl:Thing, p some owl:Thing", set()),
        ("age some xsd:integer[>=1,<=9], age some Years, size some xsd:int, age value 3.5", set()),
        (
            'Annotations: Annotations: rdfs:comment "x" rdfs:comment "y", rdfs:label "z" B, C',
            {("is_a", "B"), ("is_a", "C")},
        ),
    ],
)
def test_only_what_holds_of_every_member_is_an_edge(expression, edges, read):
    result = read(f"Prefix: : <x:>\nClass: A SubClassOf: {expression}\nDataProperty: age\n")
    assert {(relation.removeprefix("x:"), target[2:]) for _, relation, target in result["edges"]} == edges
    assert result["concepts"] == ["x:A", *sorted(f"x:{target}" for _, target in edges)]
    assert result["labels"] == {}


def test_what_gives_no_edge_is_counted(read):
    result = read(
        "Prefix(:=<x:>) Ontology(SubClassOf(ObjectSomeValuesFrom(:p :A) :B) DisjointClasses(:A :B) HasKey(:A () (:d))"
        "SubClassOf(:A ObjectAllValuesFrom(:p :B)) ClassAssertion(:A :a) AnnotationAssertion(rdfs:seeAlso :A :B))"
    )
    kinds = ["general class axioms", "DisjointClasses axioms", "HasKey axioms", "ObjectAllValuesFrom expressions"]
    assert result["skipped"] == dict.fromkeys([*kinds, "individuals", "links by seeAlso"], 1)


def test_a_defined_datatype_is_no_concept(read, turtle):
    result = read(
        turtle(":A a owl:Class . :age owl:equivalentClass [ a rdfs:Datatype ; owl:intersectionOf (:x :y) ] .")
    )
    assert result["concepts"] == ["x:A"]


def test_a_class_level_annotation_is_the_edge_that_obo_writes(read, turtle):
    result = read(
        turtle(':A a owl:Class ; :opposite :B ; :seeAlso :C . :opposite oio:is_class_level true ; rdfs:label "anti" .')
    )
    assert result["edges"] == {("x:A", "x:opposite", "x:B")}
    assert result["ontology"].relation("anti") == 1


def test_structures_are_not_synonyms(read, turtle, rdfxml):
    text = turtle(
        ':A a owl:Class ; oio:hasRelatedSynonym "CCO", "alcohol" . [] a owl:Axiom ; owl:annotatedSource :A ;'
        'owl:annotatedTarget "CCO" ; oio:hasSynonymType <http://purl.obolibrary.org/obo/chebi#SMILES> .'
    )
    for content in (text, rdflib.Graph().parse(data=text).serialize(format="pretty-xml")):
        assert read(content)["synonyms"] == {"x:A": ["alcohol"]}


def test_older_marks_of_obsolete_terms_count(read, turtle):
    result = read(
        turtle(
            "obo:T_1 a owl:Class . obo:T_2 rdfs:subClassOf oio:ObsoleteClass . obo:T_3 a owl:DeprecatedClass ."
            'obo:T_4 a owl:Class ; owl:deprecated "1"^^xsd:boolean ; obo:IAO_0100001 "T_1" .'
        )
    )
    assert result["concepts"] == ["T:1"]
    assert result["aliases"] == {"T:4": "T:1"}


def test_skos_with_its_own_kinds_of_concepts_and_labels_as_nodes(read, turtle):
    result = read(
        turtle(
            "@prefix xl: <http://www.w3.org/2008/05/skos-xl#> ."
            "skos:Concept a owl:Class . :Topic rdfs:subClassOf skos:Concept ."
            ':a a :Topic ; xl:prefLabel :l ; xl:altLabel [ xl:literalForm "ay" ] ; skos:related :c .'
            ':l xl:literalForm "A"@en .'
            ":b skos:broader :c ; skos:broaderTransitive :a . :group a skos:Collection ; skos:member :a ."
        )
    )
    assert result["concepts"] == ["x:Topic", "x:a", "x:b", "x:c"]
    assert result["labels"] == {"x:a": "A"}
    assert result["synonyms"] == {"x:a": ["ay"]}
    assert result["edges"] == {("x:b", "is_a", "x:c")}


def test_comments_stand_in_for_definitions_only_where_a_file_has_none(read, turtle):
    text = turtle(':A a owl:Class ; rdfs:comment "remark" . :B a owl:Class .')
    assert read(text)["ontology"].column("definition").to_pylist() == ["remark", ""]
    assert read(text + ':B skos:definition "meaning" .')["ontology"].column("definition").to_pylist() == ["", "meaning"]


def test_two_common_slips_in_turtle_are_read_with_a_warning(read):
    result = read(
        '@prefix : <x:> .\n:A rdfs:label "a. ]" ; rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B .\n] .'
    )
    assert result["edges"] == {("x:A", "x:p", "x:B")}
    assert result["labels"] == {"x:A": "a. ]"}
    assert "not valid Turtle" in result["warnings"][0]


def test_named_graphs_are_read(read):
    triple = "<x:A> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <x:B>"
    for text in (f"{triple} <x:g> .\n", f"<x:g> {{ {triple} }}\n"):
        assert read(text)["edges"] == {("x:A", "is_a", "x:B")}


@pytest.mark.skipif(not shutil.which("java"), reason="the reasoner needs Java")
def test_the_reasoner_adds_parents_across_files_and_syntaxes(read, turtle):
    obo = (
        "[Term]\nid: T:1\nintersection_of: T:2\nintersection_of: part_of T:3\n\n[Term]\nid: T:4\nis_a: T:2\n"
        "relationship: part_of T:5\n\n[Typedef]\nid: part_of\nxref: BFO:0000050\nis_transitive: true\n"
    )
    owl = turtle(
        "obo:T_5 rdfs:subClassOf [ owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:T_3 ] ."
        ":Either owl:equivalentClass [ owl:unionOf (obo:T_3 obo:T_5) ] . :Never rdfs:subClassOf obo:T_2, obo:T_3 ."
        "obo:T_2 owl:disjointWith obo:T_3 ."
    )
    inferred = read(obo, owl, reason=True)
    new = {("T:4", "is_a", "T:1"), ("T:3", "is_a", "x:Either"), ("T:5", "is_a", "x:Either")}
    assert inferred["edges"] == read(obo, owl)["edges"] | new
    assert "x:Never can have no members" in inferred["warnings"][0]


def test_reasoning_without_java_says_so(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ResourceError, match="needs Java"):
        read("[Term]\nid: A:1\n", reason=True)
