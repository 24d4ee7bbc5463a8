"""Namespaces, and how OWL's structures are spelt as triples."""

from typing import Any, TypeAlias

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}
TYPE = f"{RDF}type"

Node: TypeAlias = list[Any]
"""A structure as in the functional syntax: `["SubClassOf", iri, ["ObjectSomeValuesFrom", iri, iri]]`.

A literal is a tuple (text, language). A blank node's name starts with `_:`.
"""
LINK = "@"
"""Stands in place of the language where a value is an IRI or a blank node."""
MAX_DEPTH = 200
"""How deep expressions may nest. Published ontologies stay under 20."""

DECLARATIONS = {
    f"{OWL}Class": "Class",
    f"{RDFS}Class": "Class",
    f"{SKOS}Concept": "Class",
    f"{OWL}DeprecatedClass": "DeprecatedClass",
    f"{OWL}ObjectProperty": "ObjectProperty",
    f"{OWL}DatatypeProperty": "DataProperty",
    f"{RDFS}Datatype": "Datatype",
    f"{OWL}Ontology": "Ontology",
}
CHARACTERISTICS = {
    f"{OWL}{name}Property": f"{name}ObjectProperty"
    for name in ("Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive", "Functional", "InverseFunctional")
}
BINARY_AXIOMS = {
    f"{RDFS}subClassOf": "SubClassOf",
    f"{OWL}equivalentClass": "EquivalentClasses",
    f"{OWL}disjointWith": "DisjointClasses",
    f"{RDFS}subPropertyOf": "SubObjectPropertyOf",
    f"{OWL}equivalentProperty": "EquivalentObjectProperties",
    f"{OWL}inverseOf": "InverseObjectProperties",
    f"{RDFS}domain": "ObjectPropertyDomain",
    f"{RDFS}range": "ObjectPropertyRange",
}
COLLECTIONS = {
    f"{OWL}intersectionOf": "ObjectIntersectionOf",
    f"{OWL}unionOf": "ObjectUnionOf",
    f"{OWL}oneOf": "ObjectOneOf",
}
RESTRICTIONS = {
    f"{OWL}someValuesFrom": "ObjectSomeValuesFrom",
    f"{OWL}allValuesFrom": "ObjectAllValuesFrom",
    f"{OWL}hasValue": "ObjectHasValue",
}
CARDINALITIES = {
    f"{OWL}minCardinality": "ObjectMinCardinality",
    f"{OWL}maxCardinality": "ObjectMaxCardinality",
    f"{OWL}cardinality": "ObjectExactCardinality",
    f"{OWL}minQualifiedCardinality": "ObjectMinCardinality",
    f"{OWL}maxQualifiedCardinality": "ObjectMaxCardinality",
    f"{OWL}qualifiedCardinality": "ObjectExactCardinality",
}


def default_base(file_name: str) -> str:
    """For relative IRIs in a file that states no base. Ids must not depend on where the file lies."""
    return "file:///" + "".join(c if c.isalnum() else "-" for c in file_name.partition(".")[0])
