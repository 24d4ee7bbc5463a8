"""Bad input ends in one clear error, quickly, and never makes a reader open anything else."""

import gzip
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoembed import InputError
from ontoembed.io import input_file

KINDS = [
    "manchester",
    "owlxml",
    "functional-in-owl-extension",
    "obographs-json",
    "jsonld",
    "turtle",
    "obo-chebi2-style",
]
SAMPLES = [
    re.findall(r"\w+|\W", next((Path(__file__).parent / "cases" / name).glob("input.*")).read_text(encoding="utf-8"))
    for name in [*KINDS, "rdfxml-equivalent-class"]
]
DEEP = 100_000


@pytest.mark.parametrize("words", SAMPLES, ids=[*KINDS, "rdfxml"])
@settings(max_examples=100)
@given(data=st.data())
def test_a_garbled_file_is_read_or_refused_by_name(words, read, data):
    words, places = list(words), st.integers(0, len(words) - 1)
    for at, length, other in data.draw(st.lists(st.tuples(places, st.integers(0, 6), places), min_size=1, max_size=3)):
        words[at : at + length] = words[other : other + 2]
    try:
        assert all(read("".join(words))["concepts"])
    except InputError as error:
        assert "file0" in str(error)


@pytest.mark.parametrize(
    "make",
    [
        lambda ttl, xml: "Ontology(SubClassOf(<x:A> " + "ObjectComplementOf(" * DEEP,
        lambda ttl, xml: "Class: A SubClassOf: " + "(" * DEEP,
        lambda ttl, xml: "Class: A " + "Annotations: " * DEEP,
        lambda ttl, xml: ttl(":A rdfs:subClassOf " + "[ owl:complementOf " * DEEP + ":B" + "]" * DEEP + " ."),
        lambda ttl, xml: ttl(":A rdfs:subClassOf _:a . _:a owl:complementOf _:a ."),
        lambda ttl, xml: ttl(":A :p " + "<<( :s :p " * DEEP + ":o" + " )>>" * DEEP + " ."),
        lambda ttl, xml: xml("<owl:Class><owl:complementOf>" * DEEP),
        lambda ttl, xml: '{"graphs": ' + "[" * DEEP,
        lambda ttl, xml: '{"@id": "x:A", "x:p": ' * DEEP + "1" + "}" * DEEP,
    ],
)
def test_nesting_past_the_limit_is_refused(make, read, turtle, rdfxml):
    with pytest.raises(InputError, match="limit"):
        read(make(turtle, rdfxml))


def test_an_expression_shared_many_times_over_is_walked_once(read, turtle):
    levels = "".join(f"_:n{n} owl:intersectionOf (_:n{n + 1} _:n{n + 1}) ." for n in range(80))
    result = read(turtle(f":A rdfs:subClassOf _:n0 . {levels} _:n80 owl:intersectionOf (:B :C) ."))
    assert result["edges"] == {("x:A", "is_a", "x:B"), ("x:A", "is_a", "x:C")}


def test_a_circular_list_is_refused(read, turtle):
    with pytest.raises(InputError, match="circle"):
        read(turtle(":A owl:intersectionOf _:l . _:l rdf:first :B ; rdf:rest _:l ."))


def test_entities_that_multiply_are_refused(read, rdfxml):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = '<owl:Class rdf:about="x:A"><rdfs:label>&e9;</rdfs:label></owl:Class>'
    with pytest.raises(InputError, match="limit"):
        read(rdfxml(body, f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "ha">{entities}]>'))


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY e SYSTEM "{}/text">]', 'SYSTEM "{}/dtd"', '[<!ENTITY % outer SYSTEM "{}/dtd"> %outer;]']
)
def test_entities_are_not_taken_from_other_files(doctype, read, rdfxml, tmp_path):
    (tmp_path / "text").write_text("private")
    (tmp_path / "dtd").write_text('<!ENTITY e "private">')
    body = '<owl:Class rdf:about="x:A"><rdfs:label>&e;</rdfs:label></owl:Class>'
    with pytest.raises(InputError, match="never read"):
        read(rdfxml(body, f"<!DOCTYPE rdf:RDF {doctype.format(tmp_path.as_uri())}>"))


def test_a_context_elsewhere_is_not_fetched(read, server):
    with pytest.raises(InputError, match="never fetched"):
        read(f'{{"@context": "{server.url}/context", "@id": "x:A", "@type": "Class"}}')
    assert server.requests == []


def test_expansion_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("ontoembed.io.unpacking.ALWAYS_ALLOWED_BYTES", 1 << 20)
    with pytest.raises(InputError, match="expands"):
        read(gzip.compress(b"[Term]\nid: A:1\n" + b"\n" * (20 << 20)))


def test_size_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(input_file, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read("[Term]\nid: A:1\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[Term]\nid: A:1\n".encode("utf-16"), "UTF-16"),
        ("[Term]\nid: A:1\nname: pâté\n".encode("latin-1"), "line 3 is not UTF-8"),
        ("<!DOCTYPE html>\n<html><body>Not found</body></html>", "HTML page"),
        ("A:1,A:2\nA:3,A:2\n", "needs a header"),
        ('{"graphs": [{"nodes": [{"id": 7, "type": "CLASS"}]}]}', "wrong type"),
        ("Ontology(\n\nDeclaration(Class(no:A)))", "line 3: 'no:A'"),
        ("Class: A\n  SubClassOf: B and\n", "line 2: the file ends"),
        ("Class: Soup\nClass: Broth SubClassOf: So", "truncated.*lacks .*#So,"),
        ("<x:A> <x:p> <x:B> .\n<x:A> <x:p> <x:", "line 2.*truncated"),
    ],
)
def test_the_message_names_the_cause(content, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content)
