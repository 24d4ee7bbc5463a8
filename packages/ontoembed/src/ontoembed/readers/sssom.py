"""SSSOM tables: mappings between the concepts of the other inputs."""

import re
from collections.abc import Iterator
from itertools import islice

from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Table
from ontoembed.ontology.draft import Draft
from ontoembed.readers.builtin import SSSOM_COLUMNS, MappingSettings
from ontoembed.readers.mappings import Mapping, add_mappings, parse_confidence

BARE_IDS = "https://w3id.org/sssom/unknown_prefix/"
"""SSSOM needs CURIEs, so ids without a prefix are written under one that expands to this."""
_KEY_AND_IRI = re.compile(r"""([\w.-]++)['"]*+\s*+:\s++['"<]*+(\w+://[^\s'",;>}]+)""")
_EXACT = re.compile(r"(?i)[:#](exactMatch|equivalentClass|sameAs)$")


def read(source: InputFile, draft: Draft, settings: MappingSettings) -> None:
    """Each row is an xref, and an exact one joins its two concepts."""
    table = Table(source, *SSSOM_COLUMNS)
    iris = dict(_KEY_AND_IRI.findall(_read_metadata(table)))
    if "license" in iris:
        draft.sources[-1]["licence"] = iris["license"]

    def expand(curie: str) -> str:
        prefix, _, local = curie.partition(":")
        return (iris[prefix] + local).removeprefix(BARE_IDS) if prefix in iris else curie

    def mappings() -> Iterator[Mapping]:
        for line, cells in table.rows(*SSSOM_COLUMNS, optional=["predicate_modifier", "confidence"]):
            subject, predicate, target, modifier, stated_confidence = cells
            if not (subject and target):
                draft.warn(f"{source.name}, line {line}", "this mapping lacks an id, and is left out.")
            elif modifier or "sssom:NoTermFound" in (subject, target) or predicate.endswith("differentFrom"):
                draft.skipped["mappings that deny a match"] += 1
            else:
                confidence = parse_confidence(stated_confidence, f"{source}, line {line}")
                is_exact = bool(_EXACT.search(predicate))
                yield Mapping(subject, expand(subject), target, expand(target), is_exact, confidence)

    add_mappings(mappings(), source, draft, settings)


def _read_metadata(table: Table) -> str:
    """The YAML in the file of the same name beside the table, and that in the comments above its header."""
    source = table.file
    external = source.beside(f"{source.stem}.yml") or source.beside(f"{source.stem}.yaml")
    with source.text() as stream:
        return (external.content() + "\n" if external else "") + "".join(islice(stream, table.line - 1))
