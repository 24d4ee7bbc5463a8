"""What the formats of mappings share: which mappings count, and which join two concepts."""

from collections.abc import Iterable
from typing import NamedTuple

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.builtin import MappingSettings


class Mapping(NamedTuple):
    """Two ids, each as it is written and as an IRI."""

    subject: str
    subject_iri: str
    target: str
    target_iri: str
    is_exact: bool
    confidence: float


def add_mappings(mappings: Iterable[Mapping], source: InputFile, draft: Draft, settings: MappingSettings) -> None:
    """Add those that are confident enough, and say how many are not."""
    doubtful = 0
    for mapping in mappings:
        if mapping.confidence < settings.mapping_confidence:
            doubtful += 1
            continue
        use = "join" if settings.join and mapping.is_exact else "xref"
        draft.mappings.add(mapping.subject, mapping.subject_iri, mapping.target, mapping.target_iri, use)
    if doubtful:
        draft.skipped["mappings of low confidence"] += doubtful
        draft.warn(
            source.name,
            f"{doubtful:,} mappings have a confidence under {settings.mapping_confidence}, and are left out. "
            "--mapping-confidence sets that limit.",
        )


def parse_confidence(text: str, place: str) -> float:
    """A mapping that states none is taken as certain."""
    if text.lower() in ("", "na", "n/a", "nan"):
        return 1.0
    try:
        confidence = float(text.replace(",", "."))
    except ValueError:
        confidence = -1
    if not 0 <= confidence <= 1:
        raise InputError(f"{place}: the confidence '{text[:30]}' is not a number from 0 to 1. Mend it.")
    return confidence
