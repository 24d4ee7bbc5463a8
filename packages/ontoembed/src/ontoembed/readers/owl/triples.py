"""RDF triples to axioms: the way back from blank nodes and lists to class expressions."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import pyarrow.compute as pc

from ontoembed.core.errors import InputError
from ontoembed.ontology.columns import texts
from ontoembed.ontology.draft import Draft, Rows
from ontoembed.readers.owl import vocabulary as v
from ontoembed.readers.owl.annotations import Add
from ontoembed.readers.owl.axioms import SYNONYM_TYPE, Axioms
from ontoembed.readers.owl.vocabulary import LINK, OWL, RDF

_ON_PROPERTY, _INVERSE = f"{OWL}onProperty", f"{OWL}inverseOf"
_PARTS = {
    *(v.COLLECTIONS | v.RESTRICTIONS | v.CARDINALITIES),
    *(f"{OWL}{name}" for name in ("onProperty", "onClass", "complementOf", "hasSelf")),
    *(f"{RDF}{name}" for name in ("first", "rest")),
}
_LIST_AXIOMS = {f"{OWL}propertyChainAxiom": "ObjectPropertyChain", f"{OWL}disjointUnionOf": "DisjointUnion"}
_NOT_OF_INDIVIDUALS = (OWL, RDF, v.RDFS, v.SKOS, v.SKOS_XL)


class Triples:
    """Takes the triples of one file in any order. The name of a blank node starts with `_:`."""

    def __init__(self, draft: Draft, place: str) -> None:
        self._draft, self._place, self._axioms = draft, place, Axioms(draft)
        self._nodes: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._expressions: dict[str, Any] = {}
        self._waiting: list[tuple[str, str, str]] = []
        self._disjoint: set[str] = set()
        self._notes = {
            iri: Rows("id", "text") for iri in (f"{OWL}annotatedSource", f"{OWL}annotatedTarget", SYNONYM_TYPE)
        }
        self.adder: Callable[[str], Add] = cache(self._new_adder)
        """The function that takes the triples with a given predicate."""

    def finish(self) -> None:
        for kind, subject, value in self._waiting:
            if axiom := self._axiom(kind, subject, value):
                self._axioms.state(axiom)
        for name in self._nodes:
            if not name.startswith("_:") and (defined := self._build_expression(name, 0)) != [
                "unknown"
            ]:  # as OWL 1 allows
                self._axioms.state(["EquivalentClasses", name, defined])
        sources, targets, kinds = (rows.take() for rows in self._notes.values())
        if len(kinds):
            ends = (end["text"].take(pc.index_in(kinds["id"], texts(end["id"]))) for end in (sources, targets))
            self._axioms.annotations.synonym_kinds.extend(*(end.fill_null("") for end in ends), kinds["text"])
        self._nodes.clear()
        self._axioms.finish()

    def _new_adder(self, predicate: str) -> Add:
        if predicate == v.TYPE:
            return self._add_type
        if predicate in _PARTS:
            return partial(self._add_part, predicate)
        if predicate in v.BINARY_AXIOMS or predicate in _LIST_AXIOMS or predicate == f"{OWL}members":
            return partial(self._add_axiom, (v.BINARY_AXIOMS | _LIST_AXIOMS).get(predicate, "members"))
        if predicate in self._notes:
            return lambda subject, value, _: self._notes[predicate].add(subject, value)
        return self._axioms.annotations.adder(predicate)

    def _add_type(self, subject: str, value: str, _language: str) -> None:
        if subject.startswith("_:"):
            if value == f"{OWL}AllDisjointClasses":
                self._disjoint.add(subject)
            elif value in (f"{v.RDFS}Datatype", f"{OWL}DataRange"):
                self._expressions[subject] = ["DataRange"]
        elif value in v.CHARACTERISTICS:
            self._axioms.state([v.CHARACTERISTICS[value], subject])
        elif value in v.DECLARATIONS or value == f"{OWL}NamedIndividual" or not value.startswith(_NOT_OF_INDIVIDUALS):
            self._axioms.instance(subject, value)

    def _add_part(self, predicate: str, subject: str, value: str, _language: str) -> None:
        self._nodes[subject][predicate] = value

    def _add_axiom(self, kind: str, subject: str, value: str, language: str) -> None:
        if language != LINK:
            self._draft.warn(self._place, f"{kind} of {subject} is the text '{value[:60]}', not a link; left out.")
        elif kind == "SubClassOf" and not subject.startswith("_:") and not value.startswith("_:"):
            self._axioms.subclass(subject, value)
        elif kind == "InverseObjectProperties" and subject.startswith("_:"):
            self._nodes[subject][_INVERSE] = value
        else:
            self._waiting.append((kind, subject, value))

    def _axiom(self, kind: str, subject: str, value: str) -> v.Node | None:
        if kind == "members":
            members = self._members(value, 0)
            return ["DisjointClasses" if subject in self._disjoint else "AllDifferent", *members] if members else None
        if kind == "ObjectPropertyChain":
            return ["SubObjectPropertyOf", [kind, *self._members(value, 0)], subject]
        if kind == "DisjointUnion":
            return [kind, subject, *self._members(value, 0)]
        if kind == "EquivalentClasses" and self._expressions.get(value) == ["DataRange"]:
            return ["Declaration", ["Datatype", subject]]
        return [kind, self._expression(subject, 0), self._expression(value, 0)]

    def _expression(self, name: str, depth: int) -> Any:
        if not name.startswith("_:"):
            return name
        if depth > v.MAX_DEPTH:
            raise InputError(f"{self._place} nests expressions in a circle, or over the limit of {v.MAX_DEPTH} levels.")
        if name not in self._expressions:
            self._expressions[name] = self._build_expression(name, depth + 1)
        return self._expressions[name]

    def _build_expression(self, name: str, depth: int) -> v.Node:
        parts = self._nodes.get(name, {})
        relation = self._expression(parts[_ON_PROPERTY], depth) if _ON_PROPERTY in parts else None
        for predicate, value in parts.items():
            if predicate in v.COLLECTIONS:
                return [v.COLLECTIONS[predicate], *self._members(value, depth)]
            if predicate in (_INVERSE, f"{OWL}complementOf"):
                inner = self._expression(value, depth)
                return ["ObjectInverseOf" if predicate == _INVERSE else "ObjectComplementOf", inner]
            if relation and predicate in v.RESTRICTIONS:
                return [v.RESTRICTIONS[predicate], relation, self._expression(value, depth)]
            if relation and predicate in v.CARDINALITIES:
                filler = [self._expression(parts[key], depth) for key in [f"{OWL}onClass"] if key in parts]
                return [v.CARDINALITIES[predicate], value.strip(), relation, *filler]
            if relation and predicate == f"{OWL}hasSelf":
                return ["ObjectHasSelf", relation]
        return ["unknown"]

    def _members(self, cell: str, depth: int) -> list[Any]:
        members = []
        while f"{RDF}first" in (parts := self._nodes.get(cell, {})):
            members.append(self._expression(parts[f"{RDF}first"], depth))
            cell = parts.get(f"{RDF}rest", "")
            if len(members) > len(self._nodes):
                raise InputError(f"{self._place} has a list that runs in a circle. Mend its rdf:rest.")
        if cell != f"{RDF}nil":
            raise InputError(f"{self._place} has a list without an end. The file is truncated; download it again.")
        return members
