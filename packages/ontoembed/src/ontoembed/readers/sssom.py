"""SSSOM tables: mappings between the concepts of the other inputs."""

import re
from itertools import islice

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Table
from ontoembed.ontology.draft import Draft
from ontoembed.readers.builtin import SSSOM_COLUMNS, SssomSettings

_KEY_AND_IRI = re.compile(r"""([\w.-]++)['"]*+\s*+:\s++['"<]*+(\w+://[^\s'",;>}]+)""")
_EXACT = re.compile(r"(?i)[:#](exactMatch|equivalentClass|sameAs)$")


def read(source: InputFile, draft: Draft, settings: SssomSettings) -> None:
    """Each row is an xref, and an exact one joins its two concepts."""
    table = Table(source, *SSSOM_COLUMNS)
    iris = dict(_KEY_AND_IRI.findall(_read_metadata(table)))
    if "license" in iris:
        draft.sources[-1]["licence"] = iris["license"]

    def expand(curie: str) -> str:
        prefix, _, local = curie.partition(":")
        return iris[prefix] + local if prefix in iris else curie

    doubtful = 0
    for line, cells in table.rows(*SSSOM_COLUMNS, optional=["predicate_modifier", "confidence"]):
        subject, predicate, target, modifier, confidence = cells
        if not (subject and target):
            draft.warn(f"{source.name}, line {line}", "this mapping lacks an id, and is left out.")
        elif modifier or "sssom:NoTermFound" in (subject, target) or predicate.endswith("differentFrom"):
            draft.skipped["mappings that deny a match"] += 1
        elif _parse_confidence(confidence, f"{source}, line {line}") < settings.mapping_confidence:
            doubtful += 1
        else:
            use = "join" if settings.join and _EXACT.search(predicate) else "xref"
            draft.mappings.add(subject, expand(subject), target, expand(target), use)
    if doubtful:
        draft.skipped["mappings of low confidence"] += doubtful
        draft.warn(
            source.name,
            f"{doubtful:,} mappings have a confidence under {settings.mapping_confidence}, and are left out. "
            "--mapping-confidence sets that limit.",
        )


def _read_metadata(table: Table) -> str:
    """The YAML in the file of the same name beside the table, and that in the comments above its header."""
    source = table.file
    external = source.beside(f"{source.stem}.yml") or source.beside(f"{source.stem}.yaml")
    with source.text() as stream:
        return (external.content() + "\n" if external else "") + "".join(islice(stream, table.line - 1))


def _parse_confidence(cell: str, place: str) -> float:
    """A mapping that states none is taken as certain."""
    if cell.lower() in ("", "na", "nan"):
        return 1.0
    try:
        if 0 <= (confidence := float(cell.replace(",", "."))) <= 1:
            return confidence
    except ValueError:
        pass
    raise InputError(f"{place}: the confidence '{cell[:30]}' is not a number from 0 to 1. Mend it.")
