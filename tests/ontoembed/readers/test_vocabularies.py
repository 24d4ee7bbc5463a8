"""The habits of published vocabularies."""


def test_an_obo_term_keeps_its_name_where_other_classes_take_the_preferred_label(read, turtle):
    said = 'a owl:Class; skos:prefLabel "short"; rdfs:label "full" .\n'
    result = read(turtle(f"obo:GO_1 {said} :A {said}"))
    assert result["labels"] == {"GO:1": "full", "x:A": "short"}
    assert result["synonyms"] == {"GO:1": ["short"], "x:A": ["full"]}


def test_a_vocabularys_own_property_for_synonyms_counts(read, turtle):
    text = '@prefix e: <http://e.org/> . :A a owl:Class; e:synonym "swap"; e:abbreviation "IRS"; e:note "no" .'
    assert read(turtle(text))["synonyms"] == {"x:A": ["IRS", "swap"]}


def test_what_states_a_broader_concept_is_not_dangling(read, turtle):
    assert read(turtle(":A a :Kind; skos:broader :B ."))["first dangling"] == ["x:B"]


def test_a_version_is_taken_from_an_annotation_where_there_is_no_version_iri(read):
    result = read('Ontology(<http://e.org/o> Annotation(owl:versionInfo "1.2") Declaration(Class(<x:A>)))')
    assert result["sources"][0]["version"] == "1.2"


def test_a_file_without_a_last_line_break_is_not_blamed_for_an_earlier_files_gaps(read):
    gapped = "".join(f"[Term]\nid: X:{number}\nis_a: X:99\n\n" for number in range(30))
    for last in ("[Term]\nid: Y:1\nis_a: X:1", "Prefix: : <y:>\nClass: A\nClass: B SubClassOf: A"):
        assert read(gapped, last)["first dangling"] == ["X:99"]
