"""The ontologies and graphs of pronto, owlready2, rdflib and networkx. None of these is imported before it is met."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.model import IS_A, SCOPES
from ontoembed.readers import obo

_OBO_TEXT = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)\s*([^\s\[]*)')


def read_object(thing: Any, draft: Draft) -> None:
    """Read another library's object, which is known by the name of its class."""
    kinds = {f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(thing).__mro__}
    for kind, read in _READERS.items():
        if kind in kinds:
            draft.sources.append({"name": kind, "format": kind.partition(".")[0]})
            return read(thing, draft)
    raise InputError(f"A {type(thing).__name__} is not an ontology. Give a path, or one of: {', '.join(_READERS)}.")


def _read_rdflib(graph: Any, draft: Draft) -> None:
    from rdflib import BNode, Literal

    from ontoembed.readers.owl.triples import Triples
    from ontoembed.readers.owl.vocabulary import LINK

    def name(term: Any) -> str:
        return f"_:{term}" if isinstance(term, BNode) else str(term)

    triples = Triples(draft, "The rdflib graph")
    for subject, predicate, value, *_ in graph:  # a Dataset gives quads
        language = (value.language or "") if isinstance(value, Literal) else LINK
        triples.adder(str(predicate))(name(subject), name(value), language)
    triples.finish()


def _read_owlready2(thing: Any, draft: Draft) -> None:
    from ontoembed.readers.owl.rdftext import read_turtle

    parts = list(_with_imports(thing, lambda part: getattr(part, "imported_ontologies", ())))
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "owlready2")).open("wb") as file:
            for part in parts:
                part.save(file, format="ntriples")
        read_turtle(InputFile(path), draft, None)
    draft.imports.clear()


def _read_pronto(ontology: Any, draft: Draft) -> None:
    with TemporaryDirectory() as folder:
        for part in _with_imports(ontology, lambda part: part.imports.values()):
            with (path := Path(folder, "pronto")).open("wb") as file:
                part.dump(file, "obo")
            obo.read(InputFile(path), draft, None)
    draft.imports.clear()


def _with_imports(first: Any, imports: Any) -> Iterator[Any]:
    parts = [first]
    for part in parts:
        yield part
        parts += [other for other in imports(part) if not any(other is known for known in parts)]


def _read_networkx(graph: Any, draft: Draft) -> None:
    """Edges point from child to parent, and attributes are read as obonet writes them."""
    for node, facts in graph.nodes(data=True):
        draft.concepts.add(concept := str(node))
        for label in _as_list(facts.get("label") or facts.get("name")):
            draft.labels.add(concept, label, "")
        for definition in _as_list(facts.get("definition") or facts.get("def")):
            draft.definitions.add(concept, _obo_text(definition)[0], "")
        for synonym in _as_list(facts.get("synonyms") or facts.get("synonym")):
            draft.synonyms.add(concept, *_obo_text(synonym))
        for rows, key in ((draft.alt_ids, "alt_id"), (draft.replacements, "replaced_by"), (draft.xrefs, "xref")):
            for value in _as_list(facts.get(key)):
                rows.add(concept, value.partition(' "')[0])
        for part in map(str.split, _as_list(facts.get("intersection_of"))):
            draft.edges.add(concept, part[0] if part[1:] else IS_A, part[-1])
        if str(facts.get("is_obsolete")).lower() == "true":
            draft.obsolete.add(concept)
    for typedef in graph.graph.get("typedefs", ()):
        for name in (*_as_list(typedef.get("name")), *_as_list(typedef.get("xref"))):
            draft.relation_names.add(typedef["id"], name)
    unnamed = IS_A if graph.is_directed() else "related_to"
    for subject, target, *key, facts in graph.edges(data=True, **({"keys": True} if graph.is_multigraph() else {})):
        names = [*map(facts.get, ("relation", "predicate", "label", "type")), *key]
        relation = next((name for name in names if name and isinstance(name, str)), unnamed)
        draft.edges.add(str(subject), relation, str(target))


def _as_list(value: Any) -> list[str]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return [] if value is None else list(map(str, value if several else [value]))


def _obo_text(value: str) -> tuple[str, str, str]:
    """The text, scope and type of `"aspirin" EXACT BRAND []`, or of plain text."""
    if not (quoted := _OBO_TEXT.match(value)):
        return value, "EXACT", ""
    return re.sub(r"\\(.)", r"\1", quoted[1]), quoted[2] if quoted[2] in SCOPES else "RELATED", quoted[3]


_READERS = {
    "pronto.Ontology": _read_pronto,
    "owlready2.Ontology": _read_owlready2,
    "owlready2.World": _read_owlready2,
    "rdflib.Graph": _read_rdflib,
    "networkx.Graph": _read_networkx,
}
