"""What OWL axioms mean for the graph, whatever their syntax."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import texts
from ontoembed.ontology.draft import Draft, Rows
from ontoembed.ontology.model import IS_A
from ontoembed.readers.owl.annotations import Annotations
from ontoembed.readers.owl.vocabulary import DECLARATIONS, LINK, OBO_IN_OWL, OWL, Node

SYNONYM_TYPE = f"{OBO_IN_OWL}hasSynonymType"
_OBSOLETE_PARENTS = (f"{OBO_IN_OWL}ObsoleteClass", f"{OWL}DeprecatedClass")
_ASSERTIONS = ("AnnotationAssertion", "ObjectPropertyAssertion", "DataPropertyAssertion")


class Axioms:
    """Takes the axioms of one file in any order. `finish` writes what is left to the draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.annotations = Annotations(draft)
        self._ontology = ""
        self._classes, self._instances = Rows("id"), Rows("id", "type")
        self._equivalents = Rows("one", "other")
        self._metaclasses: set[str] = set()
        self._relations: set[str] = set()
        self._data: set[str] = set()
        self._waiting: list[Node] = []  # until it is known which names are data properties and datatypes

    def declare_ontology(self, iri: str, version: str) -> None:
        """Either may be empty."""
        self.declare("Ontology", iri)
        self.annotations.adder(f"{OWL}versionIRI")(iri, version, "")

    def declare(self, kind: str, name: str) -> None:
        """`kind` is spelt as in the functional syntax's declarations."""
        if kind in ("Class", "DeprecatedClass"):
            self._classes.add(name)
            if kind == "DeprecatedClass":
                self._draft.obsolete.add(name)
        elif kind == "ObjectProperty":
            self._relations.add(name)
        elif kind in ("DataProperty", "Datatype"):
            self._data.add(name)
        elif kind == "NamedIndividual":
            self._instances.add(name, "")
        elif kind == "Ontology" and name:
            self._ontology = self._draft.sources[-1].setdefault("iri", name)

    def instance(self, name: str, of: str) -> None:
        """An `rdf:type`: a declaration if `of` is one of OWL's own classes."""
        if of in DECLARATIONS:
            self.declare(DECLARATIONS[of], name)
        else:
            self._instances.add(name, of)

    def subclass(self, child: str, parent: str) -> None:
        """Between two named classes."""
        self._classes.add(child)
        if parent in _OBSOLETE_PARENTS:
            self._draft.obsolete.add(child)
        elif DECLARATIONS.get(parent) == "Class":
            self._metaclasses.add(child)
        else:
            self._draft.edges.add(child, IS_A, parent)

    def state(self, axiom: Node) -> None:
        """Raises ValueError, TypeError or IndexError if the axiom does not have the parts that its kind needs."""
        kind, *parts = axiom
        notes = []
        while isinstance(parts[0], list) and parts[0][0] == "Annotation":
            notes.append(parts.pop(0))
        if kind in _ASSERTIONS:
            self._assert(notes, *parts)
        elif kind == "Declaration":
            self.declare(parts[0][0], _name(parts[0][1]))
        elif kind == "SubClassOf":
            child, parent = parts
            if isinstance(child, str) and isinstance(parent, str):
                self.subclass(child, parent)
            else:
                self._waiting.append([kind, child, parent])
        elif kind == "ClassAssertion":
            self.instance(_name(parts[1]), parts[0] if isinstance(parts[0], str) else "")
        elif kind == "Import":
            self._draft.imports.append(_name(parts[0]))
        elif kind == "Annotation":
            self._assert(notes, parts[0], self._ontology, parts[1])
        else:
            self._waiting.append([kind, *parts])

    def finish(self) -> None:
        """Turn the axioms that waited for the declarations into edges, and write everything to the draft."""
        draft = self._draft
        for axiom in self._waiting:
            self._project(axiom)
        draft.equate(*self._equivalents.take().columns)
        draft.logic += [["Declaration", ["ObjectProperty", name]] for name in self._relations]
        draft.logic += [["Declaration", ["Data", name]] for name in self._data] + self._waiting
        classes, instances = texts(self._classes.take()["id"]), self._instances.take()
        members = instances["id"].filter(pc.is_in(instances["type"], texts([*self._metaclasses])))
        classes = pa.concat_arrays([classes, texts(members)])
        draft.concepts.extend(classes.filter(pc.invert(pc.starts_with(classes, "_:"))))
        if len(instances):
            draft.skipped["individuals"] += pc.is_in(pc.unique(instances["id"]), classes).false_count
        self.annotations.finish(self._ontology, self._relations)

    def _assert(self, notes: list[Node], iri: Any, subject: str, value: Any) -> None:
        if isinstance(iri, list):  # by an inverse property
            iri, subject, value = iri[1], value, subject
        text, language = value if isinstance(value, tuple) else (_name(value), LINK)
        self.annotations.adder(_name(iri))(_name(subject), text, language)
        for note in notes:
            if note[-2] == SYNONYM_TYPE:
                self.annotations.synonym_kinds.add(
                    subject, text, note[-1] if isinstance(note[-1], str) else note[-1][0]
                )

    def _project(self, axiom: Node) -> None:
        kind, *parts = axiom
        draft = self._draft
        named = [part for part in parts if isinstance(part, str)]
        if kind == "SubClassOf" and isinstance(parts[0], str):
            self._place_under(parts[0], parts[1])
        elif kind == "EquivalentClasses" and named and self._data.isdisjoint(named):
            for name in named:
                for expression in parts:
                    if isinstance(expression, list):
                        self._place_under(name, expression)
                if name != named[0]:
                    self._equivalents.add(named[0], name)
        else:
            general = kind in ("SubClassOf", "EquivalentClasses") and self._data.isdisjoint(named)
            draft.skipped["general class axioms" if general else f"{kind} axioms"] += 1

    def _place_under(self, name: str, expression: Any) -> None:
        draft = self._draft
        self._classes.add(name)
        for part in _conjuncts(expression):
            if isinstance(part, str):
                self.subclass(name, part)
                continue
            relation, filler = _existential(part)
            if not isinstance(relation, str):
                draft.skipped[f"{part[0]} expressions"] += 1
            elif relation in self._data:
                draft.skipped["restrictions on data"] += 1
            else:
                for target in _conjuncts(filler):
                    if isinstance(target, str) and target not in self._data:
                        self._relations.add(relation)
                        draft.edges.add(name, relation, target)
                    else:
                        draft.skipped["restrictions to an unnamed class"] += 1


def _name(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("a name is expected")
    return value


def _conjuncts(expression: Any) -> Iterator[Any]:
    pending, seen = [expression], set()
    while pending:
        part = pending.pop()
        if not isinstance(part, list) or part[0] != "ObjectIntersectionOf":
            yield part
        elif id(part) not in seen:  # triples can share one expression many times over
            seen.add(id(part))
            pending += reversed(part[1:])


def _existential(expression: Node) -> tuple[Any, Any]:
    """The property and the filler, if the expression says "at least one"."""
    match expression:
        case ["ObjectSomeValuesFrom", relation, filler]:
            return relation, filler
        case ["ObjectMinCardinality" | "ObjectExactCardinality", str(count), relation, filler] if count.strip("0"):
            return relation, filler
    return None, None
