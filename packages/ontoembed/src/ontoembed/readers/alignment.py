"""The Alignment API's RDF format, in which the OAEI publishes its references: mappings between two ontologies."""

from collections.abc import Iterator

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import Element, InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.builtin import MappingSettings
from ontoembed.readers.mappings import Mapping, add_mappings, parse_confidence
from ontoembed.readers.owl.vocabulary import RDF

_RELATIONS_WITHOUT_MATCH = ("%", "?")
"""Disjointness, and the pairs that a reference leaves undecided."""


def read(source: InputFile, draft: Draft, settings: MappingSettings) -> None:
    """Each cell is an xref, and one with `=` joins its two concepts."""

    def mappings() -> Iterator[Mapping]:
        for first, second, relation, measure in read_cells(source):
            if first and second and relation not in _RELATIONS_WITHOUT_MATCH:
                yield Mapping(first, first, second, second, relation == "=", measure)
            else:
                draft.skipped["cells that state no match between two named things"] += 1

    add_mappings(mappings(), source, draft, settings)


def read_cells(source: InputFile) -> Iterator[tuple[str, str, str, float]]:
    """The two IRIs, the relation (`=`, `<`, `>` and so on) and the measure of each cell. An expression has no IRI."""
    for cell in source.elements("{*}Cell"):
        place = f"{source}, line {cell.sourceline}"
        ends = [cell.find("{*}entity1"), cell.find("{*}entity2")]
        relation = cell.findtext("{*}relation", "").strip()
        if any(end is None for end in ends) or not relation:
            raise InputError(f"{place}: this cell lacks entity1, entity2 or relation. Mend it.")
        relation = "=" if relation.endswith(("Equivalence", "EquivRelation")) else relation
        yield _iri(ends[0]), _iri(ends[1]), relation, parse_confidence(cell.findtext("{*}measure", "").strip(), place)


def _iri(entity: Element) -> str:
    """As an attribute, or on an inner element, as EDOAL has it."""
    inner = entity[0].get(f"{{{RDF}}}about") if len(entity) else None
    return str(entity.get(f"{{{RDF}}}resource") or inner or "")
