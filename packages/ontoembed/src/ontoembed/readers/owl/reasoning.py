"""Adds the parents that HermiT, run by owlready2, infers from the axioms of all inputs."""

import io
import logging
import shutil
from collections.abc import Iterator
from itertools import combinations, count
from typing import Any
from urllib.parse import quote, unquote

from ontoembed.core.errors import InputError, ResourceError
from ontoembed.core.extras import import_extra
from ontoembed.ontology.columns import texts
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import compact
from ontoembed.ontology.model import IS_A
from ontoembed.ontology.relations import unify_relations
from ontoembed.readers.owl import vocabulary as v
from ontoembed.readers.owl.vocabulary import OWL, RDF, Node

log = logging.getLogger(__name__)
_BASE_IRI = "http://ontoembed.invalid/"  # ids need not be IRIs, so each goes to the reasoner under this one
_PREDICATES = {
    kind: iri
    for table in (v.BINARY_AXIOMS, v.COLLECTIONS, v.RESTRICTIONS, v.CHARACTERISTICS)
    for iri, kind in table.items()
}
_CARDINALITIES = {kind: iri for iri, kind in v.CARDINALITIES.items() if "ualified" in iri}


class _UnsupportedError(Exception):
    """Leaving an axiom out can lose an inference, but never makes a wrong one."""


def check_reasoner() -> Any:
    """owlready2, if it and Java are installed."""
    owlready2 = import_extra("owlready2", "Reasoning")
    if not shutil.which(owlready2.JAVA_EXE):
        raise ResourceError("Reasoning needs Java, which is not on the PATH. Install it, or leave out --reason.")
    return owlready2


def add_inferred_parents(draft: Draft) -> None:
    """Add an `is_a` edge for each direct parent that HermiT finds."""
    owlready2 = check_reasoner()
    world = owlready2.World()
    world.get_ontology(_BASE_IRI).load(fileobj=io.BytesIO(_Writer(draft).document().encode()), format="ntriples")
    log.info("Reasoning with HermiT. On a large ontology this can take hours.")
    try:
        owlready2.sync_reasoner_hermit(world, debug=0)
    except owlready2.OwlReadyInconsistentOntologyError as error:
        raise InputError("The ontology is inconsistent, so nothing can be inferred. Leave out --reason.") from error
    except owlready2.OwlReadyJavaError as error:
        cause = " ".join(str(error).splitlines()[1:2])[:300]
        raise ResourceError(f"The reasoner failed: {cause}. Leave out --reason.") from error
    impossible = set(world.inconsistent_classes())
    for child in world.classes():
        name = unquote(child.iri.removeprefix(_BASE_IRI))
        if child in impossible:
            draft.warn("reasoner", f"{name} can have no members; it keeps its stated parents.")
            continue
        for same in (child, *child.INDIRECT_equivalent_to):  # parents are given for one of several equivalents
            for parent in same.is_a if isinstance(same, owlready2.ThingClass) else ():
                if isinstance(parent, owlready2.ThingClass) and parent.iri.startswith(_BASE_IRI):
                    draft.edges.add(name, IS_A, unquote(parent.iri.removeprefix(_BASE_IRI)))


class _Writer:
    """Axioms about classes and object properties, as N-Triples."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._axioms = draft, list(draft.logic)
        for child, relation, target in zip(*draft.edges.table().to_pydict().values(), strict=True):
            parent = target if relation == IS_A else ["ObjectSomeValuesFrom", relation, target]
            self._axioms.append(["SubClassOf", child, parent])
        declared = [axiom[1] for axiom in self._axioms if axiom[0] == "Declaration"]
        self._data = {name for kind, name in declared if kind == "Data"}
        used = [*draft.edges.table()["relation"].unique().to_pylist(), *(n for kind, n in declared if kind != "Data")]
        self._relations = dict(zip(used, unify_relations(used, draft.relation_names.table())[0], strict=True))
        spelt = list({name for axiom in self._axioms for name in _names(axiom)})
        self._ids = dict(zip(spelt, compact(texts(spelt)).to_pylist(), strict=True))
        self._lines: list[str] = []
        self._blanks = map("_:b{}".format, count())

    def document(self) -> str:
        self._add(f"<{_BASE_IRI}>", v.TYPE, f"<{OWL}Ontology>")
        for axiom in self._axioms:
            before = len(self._lines)
            try:
                self._write(*axiom)
            except (_UnsupportedError, TypeError, ValueError):
                del self._lines[before:]
                self._draft.skipped["axioms that the reasoner was not given"] += 1
        return "".join(dict.fromkeys(self._lines))

    def _write(self, kind: str, *parts: Any) -> None:
        if kind == "DisjointUnion":
            self._write("EquivalentClasses", parts[0], ["ObjectUnionOf", *parts[1:]])
            self._write("DisjointClasses", *parts[1:])
        elif kind in v.CHARACTERISTICS.values():
            self._add(self._property(*parts), v.TYPE, f"<{_PREDICATES[kind]}>")
        elif kind == "SubObjectPropertyOf" and parts[0][0] == "ObjectPropertyChain":
            chain = self._list([self._property(link) for link in parts[0][1:]])
            self._add(self._property(parts[1]), f"{OWL}propertyChainAxiom", chain)
        elif kind in v.BINARY_AXIOMS.values():
            first = self._property if "Propert" in kind else self._class
            second = self._class if kind.endswith(("Domain", "Range")) else first
            for one, other in combinations(parts, 2):
                self._add(first(one), _PREDICATES[kind], second(other))
        elif kind != "Declaration":
            raise _UnsupportedError

    def _class(self, part: Any) -> str:
        if not isinstance(part, list):
            return self._declare(part, "Class")
        (kind, *parts), node = part, next(self._blanks)
        self._add(node, v.TYPE, f"<{OWL}{'Class' if kind.endswith('Of') else 'Restriction'}>")
        if kind in v.COLLECTIONS.values():
            members = [
                self._declare(one, "NamedIndividual") if kind == "ObjectOneOf" else self._class(one) for one in parts
            ]
            self._add(node, _PREDICATES[kind], self._list(members))
        elif kind == "ObjectComplementOf":
            self._add(node, f"{OWL}complementOf", self._class(*parts))
        elif kind in v.RESTRICTIONS.values():
            self._add(node, f"{OWL}onProperty", self._property(parts[0]))
            filler = self._declare(parts[1], "NamedIndividual") if kind == "ObjectHasValue" else self._class(parts[1])
            self._add(node, _PREDICATES[kind], filler)
        elif kind in _CARDINALITIES:
            self._add(node, _CARDINALITIES[kind], f'"{int(parts[0])}"^^<{v.XSD}nonNegativeInteger>')
            self._add(node, f"{OWL}onProperty", self._property(parts[1]))
            self._add(node, f"{OWL}onClass", self._class(parts[2] if parts[2:] else f"{OWL}Thing"))
        else:
            raise _UnsupportedError
        return node

    def _property(self, part: Any) -> str:
        if isinstance(part, list) and part[0] == "ObjectInverseOf":
            self._add(node := next(self._blanks), f"{OWL}inverseOf", self._property(part[1]))
            return node
        if part not in self._relations:
            raise _UnsupportedError
        return self._declare(part, "ObjectProperty")

    def _declare(self, name: Any, kind: str) -> str:
        if not isinstance(name, str) or name in self._data or name.startswith((v.XSD, v.RDFS, RDF)):
            raise _UnsupportedError
        if name.startswith(OWL):
            return f"<{name}>"
        spelt = f"relation/{self._relations[name]}" if kind == "ObjectProperty" else self._ids[name]
        prefix = "one-" if kind == "NamedIndividual" else ""  # an individual may share its name with a class
        term = f"<{_BASE_IRI}{prefix}{quote(spelt, '')}>"
        self._add(term, v.TYPE, f"<{OWL}{kind}>")
        return term

    def _list(self, members: list[str]) -> str:
        rest = f"<{RDF}nil>"
        for member in reversed(members):
            self._add(cell := next(self._blanks), f"{RDF}first", member)
            self._add(cell, f"{RDF}rest", rest)
            rest = cell
        return rest

    def _add(self, subject: str, predicate: str, value: str) -> None:
        self._lines.append(f"{subject} <{predicate}> {value} .\n")


def _names(node: Node) -> Iterator[str]:
    for part in node[1:]:
        if isinstance(part, list):
            yield from _names(part)
        elif isinstance(part, str):
            yield part
