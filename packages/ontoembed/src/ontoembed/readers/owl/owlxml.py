"""OWL/XML to axioms."""

from typing import Any

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.owl.axioms import Axioms
from ontoembed.readers.owl.vocabulary import PREFIXES, default_base
from ontoembed.readers.owl.xmlstream import XML, read_batches, resolve_iri

_ENTITIES = {"Class", "ObjectProperty", "DataProperty", "AnnotationProperty", "NamedIndividual", "Datatype"}


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read a file in OWL/XML."""
    axioms, parser = Axioms(draft), None
    for root, unfinished in read_batches(source):
        if parser is None:
            iri = root.get("ontologyIRI", "")
            parser = _Parser(root.get(f"{XML}base") or iri or default_base(source.name))
            axioms.declare_ontology(iri, root.get("versionIRI", ""))
        for element in root:
            if element is unfinished:
                break
            try:
                if _kind(element) == "Prefix":
                    parser.prefixes[element.attrib["name"].removesuffix(":")] = element.attrib["IRI"]
                else:
                    axioms.state(parser.part(element))
            except (ValueError, TypeError, LookupError) as error:
                cause = f"uses the undeclared name {error}" if isinstance(error, KeyError) else "has the wrong parts"
                raise InputError(f"{source}, line {element.sourceline}: {_kind(element)} {cause}. Mend it.") from error
    axioms.finish()


def _kind(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])


class _Parser:
    def __init__(self, base: str) -> None:
        self._base, self.prefixes = base, dict(PREFIXES)

    def part(self, element: Any) -> Any:
        kind = _kind(element)
        if kind in _ENTITIES:
            iri = element.get("IRI")
            return self._expand(element.attrib["abbreviatedIRI"]) if iri is None else self._resolve(iri)
        if kind == "Literal":
            return element.text or "", element.get(f"{XML}lang", "")
        if kind in ("IRI", "AbbreviatedIRI"):
            return (self._resolve if kind == "IRI" else self._expand)((element.text or "").strip())
        if kind == "AnonymousIndividual":
            return f"_:{element.get('nodeID')}"
        if kind == "Import":
            return [kind, (element.text or "").strip()]
        node = [kind, *map(self.part, element)]
        if kind == "Declaration":
            node[-1] = [_kind(element[-1]), node[-1]]
        elif kind.endswith("Cardinality"):
            node.insert(1, element.attrib["cardinality"])
        return node

    def _resolve(self, iri: str) -> str:
        # Protégé shortens an IRI by cutting the base off its front, whatever the base ends in.
        is_cut = ":" not in iri and (self._base.endswith("#") or iri.startswith("/"))
        return self._base + iri.removeprefix("#") if is_cut else resolve_iri(self._base, iri)

    def _expand(self, name: str) -> str:
        prefix, colon, local = name.partition(":")
        return self.prefixes[prefix] + local if colon else self.prefixes[""] + name
