"""The UMLS Metathesaurus for ontoembed, from its RRF files."""

import re
from dataclasses import dataclass

from ontoembed import Reader, Source, hookimpl, setting

_NAME = re.compile(r"(MR(?:CONSO|REL|STY|DEF|CUI))\.RRF(\.gz|\.bz2|\.xz|\.zip)?", re.IGNORECASE)


@dataclass(frozen=True)
class UmlsSettings:
    umls_source: tuple[str, ...] = setting((), "Keep only these vocabularies (SAB), such as MSH or RXNORM.")
    umls_language: tuple[str, ...] = setting((), "Keep only names in these languages (LAT), such as ENG or SPA.")
    umls_type: tuple[str, ...] = setting((), "Keep only concepts of these semantic types, by TUI or by name.")
    umls_suppressed: bool = setting(False, "Keep the names and edges that UMLS marks as obsolete or suppressible.")


def table_name(file: Source) -> str:
    """`MRCONSO` and so on; empty for any other file."""
    return found[1].upper() if (found := _NAME.fullmatch(file.name)) else ""


def tables(source: Source) -> dict[str, Source]:
    """The tables in a folder, its META folder or a zip, or those beside one table."""
    files = Source(source.path.parent).files if table_name(source) and not source.member else source.files
    files = files + [inner for file in files if file.name == "META" for inner in file.files]
    return {name: file for file in reversed(files) if (name := table_name(file))}


@hookimpl
def ontoembed_readers() -> list[Reader]:
    summary = "The UMLS Metathesaurus: a folder of RRF files"
    return [Reader("umls", summary, lambda source: bool(tables(source)), "ontoembed_umls.reader:read", UmlsSettings)]
