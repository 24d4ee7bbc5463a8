"""One random ontology, written out in every syntax, reads back as itself."""

import json
from xml.sax.saxutils import escape

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoembed.readers.owl import tokens, xmlstream

OBO = "http://purl.obolibrary.org/obo/"
RELATIONS = ["is_a", "RO:0000087", "BFO:0000050"]
IDS = [f"TST:{number}" for number in range(6)]
AWKWARD = ["a", "β", " ", '"', "\\", "!", "#", "(", ")", "<", "&", ",", "{", "]", "'", "\n", "@en", "Class:", "^^", "="]
names = st.lists(st.sampled_from(AWKWARD), max_size=6).map(lambda parts: f"x{''.join(parts)}x")
labelled = st.fixed_dictionaries(dict.fromkeys(IDS, names))
edge = st.tuples(st.sampled_from(IDS), st.sampled_from(RELATIONS), st.sampled_from(IDS)).filter(lambda e: e[0] != e[2])


def iri(curie):
    return OBO + curie.replace(":", "_")


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def as_obo(labels, edges):
    stanzas = []
    for concept, label in labels.items():
        name = "".join("\\n" if c == "\n" else f"\\{c}" if c in '\\"!{' else c for c in label)
        links = [f"is_a: {t}" if r == "is_a" else f"relationship: {r} {t}" for s, r, t in edges if s == concept]
        stanzas.append("\n".join(["[Term]", f"id: {concept}", f"name: {name} ! remark", *links, ""]))
    return "\n".join(stanzas)


def as_functional(labels, edges):
    axioms = [
        f"Declaration(Class(<{iri(c)}>)) AnnotationAssertion(rdfs:label <{iri(c)}> {quoted(t)}@en)"
        for c, t in labels.items()
    ]
    for s, r, t in edges:
        parent = f"<{iri(t)}>" if r == "is_a" else f"ObjectSomeValuesFrom(<{iri(r)}> <{iri(t)}>)"
        axioms.append(f'SubClassOf(<{iri(s)}> {parent}) # a "remark (')
    return "\n".join(["Ontology(", *axioms, ")"])


def as_manchester(labels, edges):
    frames = [f"Class: <{iri(c)}>\n Annotations: rdfs:label {quoted(t)}^^xsd:string" for c, t in labels.items()]
    for s, r, t in edges:
        frames.append(f"Class: <{iri(s)}> SubClassOf: {'' if r == 'is_a' else f'<{iri(r)}> some'} <{iri(t)}>")
    return "\n".join([*frames, ""])


def as_owl_xml(labels, edges):
    def named(curie):
        return f'<Class IRI="{iri(curie)}"/>'

    axioms = [
        f'<Declaration>{named(c)}</Declaration><AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>'
        f"<IRI>{iri(c)}</IRI><Literal>{escape(t)}</Literal></AnnotationAssertion>"
        for c, t in labels.items()
    ]
    for s, r, t in edges:
        some = f'<ObjectSomeValuesFrom><ObjectProperty IRI="{iri(r)}"/>{named(t)}</ObjectSomeValuesFrom>'
        axioms.append(f"<SubClassOf>{named(s)}{named(t) if r == 'is_a' else some}</SubClassOf>")
    return "\n".join(['<Ontology xmlns="http://www.w3.org/2002/07/owl#">', *axioms, "</Ontology>"])


def as_obo_graphs(labels, edges):
    nodes = [{"id": iri(concept), "lbl": label, "type": "CLASS"} for concept, label in labels.items()]
    links = [{"sub": iri(s), "pred": r if r == "is_a" else iri(r), "obj": iri(t)} for s, r, t in edges]
    return json.dumps({"graphs": [{"nodes": nodes, "edges": links}]})


def as_table(labels, edges):
    rows = [(c, "", "", '"' + t.replace('"', '""') + '"') for c, t in labels.items()] + [(*e, "") for e in edges]
    return "\n".join(map(";".join, [("subject", "relation", "object", "label"), *rows]))


def by_rdflib(syntax):
    def write(labels, edges):
        graph, owl = rdflib.Graph(), rdflib.OWL
        for concept, label in labels.items():
            graph.add((rdflib.URIRef(iri(concept)), rdflib.RDF.type, owl.Class))
            graph.add((rdflib.URIRef(iri(concept)), rdflib.RDFS.label, rdflib.Literal(label, lang="en")))
        for s, r, t in edges:
            parent = rdflib.URIRef(iri(t))
            if r != "is_a":
                graph.add((restriction := rdflib.BNode(), owl.someValuesFrom, parent))
                graph.add((parent := restriction, owl.onProperty, rdflib.URIRef(iri(r))))
            graph.add((rdflib.URIRef(iri(s)), rdflib.RDFS.subClassOf, parent))
        return graph.serialize(format=syntax)

    write.__name__ = syntax
    return write


WRITERS = [as_obo, as_functional, as_manchester, as_owl_xml, as_obo_graphs, as_table]
WRITERS += map(by_rdflib, ["xml", "pretty-xml", "turtle", "nt", "json-ld"])


@pytest.mark.parametrize("write", WRITERS)
@settings(max_examples=30)
@given(labels=labelled, edges=st.sets(edge, max_size=8), block=st.integers(8, 300))
def test_every_syntax_gives_the_same_graph_wherever_its_blocks_end(write, read, labels, edges, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ontoembed.readers.obo.BLOCK_CHARACTERS", block)
        patch.setattr(tokens, "BLOCK_CHARACTERS", block)
        patch.setattr(xmlstream, "_CHUNK_BYTES", block)
        result = read(write(labels, sorted(edges)))
    assert result["concepts"] == IDS
    assert result["labels"] == labels
    assert result["edges"] == edges
