"""The habits of published vocabularies."""


def test_an_obo_term_keeps_its_name_where_other_classes_take_the_preferred_label(read, turtle):
    said = 'a owl:Class; skos:prefLabel "short"; rdfs:label "full" .\n'
    found = read(turtle(f"obo:GO_1 {said} :A {said}"))
    assert found["labels"] == {"GO:1": "full", "x:A": "short"}
    assert found["synonyms"] == {"GO:1": ["short"], "x:A": ["full"]}


def test_a_vocabularys_own_property_for_synonyms_counts(read, turtle):
    text = '@prefix e: <http://e.org/> . :A a owl:Class; e:synonym "swap"; e:abbreviation "IRS"; e:note "no" .'
    assert read(turtle(text))["synonyms"] == {"x:A": ["IRS", "swap"]}


def test_what_states_a_broader_concept_is_not_dangling(read, turtle):
    assert read(turtle(":A a :Kind; skos:broader :B ."))["first dangling"] == ["x:B"]


def test_a_version_is_taken_from_an_annotation_where_there_is_no_version_iri(read):
    found = read('Ontology(<http://e.org/o> Annotation(owl:versionInfo "1.2") Declaration(Class(<x:A>)))')
    assert found["sources"][0]["version"] == "1.2"
