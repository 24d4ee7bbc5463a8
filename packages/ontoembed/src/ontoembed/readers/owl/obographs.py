"""OBO Graphs JSON to axioms."""

from typing import Any

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.owl.axioms import Axioms
from ontoembed.readers.owl.vocabulary import LINK, OBO, OBO_IN_OWL, OWL, RDFS, TYPE

_KINDS = {"CLASS": "Class", "PROPERTY": "ObjectProperty", "INDIVIDUAL": "NamedIndividual"}
_AXIOMS = {"is_a": "SubClassOf", "subPropertyOf": "SubObjectPropertyOf", "inverseOf": "InverseObjectProperties"}
_READ = ("nodes", "edges", "logicalDefinitionAxioms", "equivalentNodesSets")


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read a file of OBO Graphs JSON."""
    document, axioms = source.json(), Axioms(draft)
    try:
        for graph in document.get("graphs") or [document.get("graph", document)]:
            _read_graph(graph, axioms)
            for key, value in graph.items():
                if isinstance(value, list) and key not in _READ:
                    draft.skipped[key] += len(value)
        del document, graph
        axioms.finish()
        draft.flush()
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        cause = f"an entry lacks {error}" if isinstance(error, KeyError) else "a value is of the wrong type"
        raise InputError(f"{source} is not valid OBO Graphs JSON: {cause}. Export it again.") from error


def _read_graph(graph: dict[str, Any], axioms: Axioms) -> None:
    meta = graph.get("meta") or {}
    axioms.declare_ontology(graph.get("id") or "", meta.get("version") or "")
    _annotate({"id": graph.get("id") or "", "meta": {"basicPropertyValues": _licences(meta)}}, axioms)
    nodes = graph.get("nodes") or []
    typed = any(node.get("type") for node in nodes)  # then a node without a type is only mentioned
    for node in nodes:
        axioms.declare(_KINDS.get(node.get("type"), "" if typed else "Class"), node["id"])
        _annotate(node, axioms)
    not_classes = {node["id"] for node in nodes if node.get("type") in ("PROPERTY", "INDIVIDUAL")}
    not_classes -= {node["id"] for node in nodes if node.get("type") == "CLASS"}
    for edge in graph.get("edges") or []:
        subject, relation, target = edge.get("subj") or edge["sub"], edge["pred"], edge["obj"]
        if relation in ("type", TYPE):
            axioms.instance(subject, target)
        elif subject in not_classes or target in not_classes:
            is_axiom = relation in _AXIOMS and relation != "is_a"
            axioms.state([_AXIOMS[relation] if is_axiom else "PropertyAssertion", subject, target])
        elif relation in _AXIOMS:
            axioms.state([_AXIOMS[relation], subject, target])
        else:
            axioms.state(["SubClassOf", subject, ["ObjectSomeValuesFrom", relation, target]])
    for definition in graph.get("logicalDefinitionAxioms") or []:
        parts = [
            # A null stands for a part that the format cannot hold.
            ["ObjectSomeValuesFrom", part["propertyId"], part["fillerId"]]
            if (part or {}).get("fillerId")
            else ["unknown"]
            for part in definition.get("restrictions") or []
        ]
        conjunction = ["ObjectIntersectionOf", *(definition.get("genusIds") or []), *parts]
        axioms.state(["EquivalentClasses", definition["definedClassId"], conjunction])
    for same in graph.get("equivalentNodesSets") or []:
        axioms.state(["EquivalentClasses", *same["nodeIds"]])


def _licences(meta: dict[str, Any]) -> list[dict[str, str]]:
    return [stated for stated in meta.get("basicPropertyValues") or [] if stated["pred"].endswith("license")]


def _annotate(node: dict[str, Any], axioms: Axioms) -> None:
    name, meta, adder = node["id"], node.get("meta") or {}, axioms.annotations.adder
    if label := node.get("lbl"):
        adder(f"{RDFS}label")(name, label, "")
    if definition := (meta.get("definition") or {}).get("val"):
        adder(f"{OBO}IAO_0000115")(name, definition, "")
    if meta.get("deprecated"):
        adder(f"{OWL}deprecated")(name, str(meta["deprecated"]), "")
    for comment in meta.get("comments") or []:
        adder(f"{RDFS}comment")(name, comment, "")
    for xref in meta.get("xrefs") or []:
        adder(f"{OBO_IN_OWL}hasDbXref")(name, xref if isinstance(xref, str) else xref.get("val") or "", "")
    for synonym in meta.get("synonyms") or []:
        scope = (synonym.get("pred") or "hasRelatedSynonym").rpartition("#")[2].rpartition(":")[2]
        adder(OBO_IN_OWL + scope)(name, text := synonym.get("val") or "", "")
        if kind := synonym.get("synonymType"):
            axioms.annotations.synonym_kinds.add(name, text, kind)
    for stated in meta.get("basicPropertyValues") or []:
        value = str(stated.get("val", ""))
        is_link = value.startswith(("http://", "https://")) and " " not in value
        adder(stated["pred"])(name, value, LINK if is_link else "")
