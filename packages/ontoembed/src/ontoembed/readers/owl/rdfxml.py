"""RDF/XML to triples.

Most of a large file is notes on axioms. They are passed over inside the XML library, which no RDF parser can do.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from lxml import etree

from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.owl.annotations import Add
from ontoembed.readers.owl.triples import Triples
from ontoembed.readers.owl.vocabulary import LINK, OBO_IN_OWL, OWL, RDF, TYPE, default_base
from ontoembed.readers.owl.xmlstream import XML, read_batches, resolve_iri

_RESOURCE, _DATATYPE, _ABOUT = (f"{{{RDF}}}{name}" for name in ("resource", "datatype", "about"))
_LANG, _BASE, _DESCRIPTION = f"{XML}lang", f"{XML}base", f"{{{RDF}}}Description"
_SYNTAX = {
    spelt: name
    for name in ("about", "ID", "nodeID", "resource", "parseType", "datatype")
    for spelt in (name, f"{{{RDF}}}{name}")
}
_NAMESPACES = {"owl": OWL, "obo": OBO_IN_OWL}
_DESCRIBED = etree.XPath("*[not(self::owl:Axiom)]", namespaces=_NAMESPACES)
_NOTES_THAT_MATTER = (
    etree.XPath("owl:Axiom/*/*/../..", namespaces=_NAMESPACES),  # they may hold what the rest refers to
    etree.XPath(
        "owl:Axiom/obo:hasSynonymType/@*[contains(., 'SMILES') or contains(., 'In') or contains(., 'FORMULA')]/../..",
        namespaces=_NAMESPACES,
    ),
)


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read a file in RDF/XML."""
    triples = Triples(draft, str(source))
    parser, base = _Parser(triples), default_base(source.name)
    for root, unfinished in read_batches(source):
        if root.tag == f"{{{RDF}}}RDF":
            here, language = resolve_iri(base, root.get(_BASE, "")), root.get(_LANG, "")
            described = _DESCRIBED(root)
            draft.skipped["notes on axioms"] += len(root) - len(described)
            draft.skipped["notes on axioms"] -= unfinished is not None and unfinished not in described[-1:]
            for element in (*described, *(note for find in _NOTES_THAT_MATTER for note in find(root))):
                if element is not unfinished:
                    parser.node(element, here, language)
            described = element = None  # elements that Python still holds are slow to delete
        else:
            parser.node(root, base, "")
    triples.finish()


def _iri(tag: str) -> str:
    return tag.removeprefix("{").replace("}", "", 1)


class _Parser:
    def __init__(self, triples: Triples) -> None:
        self._triples, self._add_type = triples, triples.adder(TYPE)
        self._adders: dict[str, Add] = {}
        self._blanks: Iterator[str] = map("_:{}".format, count())

    def node(self, element: Any, base: str, language: str) -> str:
        """Reads a node element, and returns its name."""
        items = element.items()
        if not items:
            subject = next(self._blanks)
        elif len(items) == 1 and items[0][0] == _ABOUT:
            subject = resolve_iri(base, items[0][1])
        else:
            base, language, syntax, values = _attributes(items, base, language)
            subject = self._name_node(syntax, "about", base)
            self._read_values(subject, values, base, language)
        if (tag := element.tag) != _DESCRIPTION:
            self._add_type(subject, _iri(tag), LINK)
        self._read_properties(element, subject, base, language)
        return subject

    def _read_properties(self, element: Any, subject: str, base: str, language: str) -> None:
        adders = self._adders
        for child in element:
            tag, items = child.tag, child.items()
            add = adders.get(tag) or adders.setdefault(tag, self._triples.adder(_iri(tag)))
            key, value = items[0] if len(items) == 1 else (len(items), "")
            if key == _RESOURCE:
                add(subject, value if value.startswith("http://") else resolve_iri(base, value), LINK)
            elif key == _DATATYPE and not len(child):
                add(subject, child.text or "", "")
            elif not key and not len(child):
                add(subject, child.text or "", language)
            elif not key and len(child) == 1 and not child.text:
                add(subject, self.node(child[0], base, language), LINK)
            else:
                add(subject, *self._value(child, *_attributes(items, base, language)))

    def _value(
        self, element: Any, base: str, language: str, syntax: dict[str, str], values: dict[str, str]
    ) -> tuple[str, str]:
        """The object of any property element, and its language."""
        kind = syntax.get("parseType")
        syntax.pop("ID", None)  # here it names the statement
        if kind == "Resource":
            self._read_properties(element, name := next(self._blanks), base, language)
            return name, LINK
        if kind == "Collection":
            rest = f"{RDF}nil"
            for member in reversed([self.node(child, base, language) for child in element]):
                self._triples.adder(f"{RDF}first")(cell := next(self._blanks), member, LINK)
                self._triples.adder(f"{RDF}rest")(cell, rest, LINK)
                rest = cell
            return rest, LINK
        has_text = kind or "datatype" in syntax or (element.text or "").strip()
        if "resource" not in syntax and (has_text or not (len(element) or syntax or values)):
            return "".join(element.itertext()), "" if "datatype" in syntax else language
        if len(element):
            return self.node(element[0], base, language), LINK
        self._read_values(name := self._name_node(syntax, "resource", base), values, base, language)
        return name, LINK

    def _name_node(self, syntax: dict[str, str], key: str, base: str) -> str:
        if key in syntax or "ID" in syntax:
            return resolve_iri(base, syntax[key] if key in syntax else "#" + syntax["ID"])
        return f"_:n{syntax['nodeID']}" if "nodeID" in syntax else next(self._blanks)

    def _read_values(self, subject: str, values: dict[str, str], base: str, language: str) -> None:
        for predicate, value in values.items():
            if predicate == TYPE:
                self._add_type(subject, resolve_iri(base, value), LINK)
            else:
                self._triples.adder(predicate)(subject, value, language)


def _attributes(
    items: list[tuple[str, str]], base: str, language: str
) -> tuple[str, str, dict[str, str], dict[str, str]]:
    """The base and language within an element, its attributes of RDF's syntax, and those that are properties."""
    syntax, values = {}, {}
    for key, value in items:
        if key in _SYNTAX:
            syntax[_SYNTAX[key]] = value
        elif key == _LANG:
            language = value
        elif key == _BASE:
            base = resolve_iri(base, value)
        elif not key.startswith(XML):
            values[_iri(key)] = value
    return base, language, syntax, values
