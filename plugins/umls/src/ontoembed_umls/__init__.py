"""The UMLS Metathesaurus for ontoembed, from its RRF files."""

import re
from dataclasses import dataclass

from ontoembed import InputFile, Reader, hookimpl, setting

_NAME = re.compile(r"(MR(?:CONSO|REL|STY|DEF|CUI|RANK))\.RRF(?:\.([a-z]{2}))??(?:\.gz|\.bz2|\.xz|\.zip)?", re.I)
_HOLDER = re.compile(r"META|\d{4}A[A-D](-full)?|.*-meta\.nlm", re.IGNORECASE)
"""The folders and zips in which a release keeps its tables."""


@dataclass(frozen=True)
class UmlsSettings:
    """Which part of a release to read."""

    umls_source: tuple[str, ...] = setting((), "Keep only these vocabularies (SAB), such as MSH or RXNORM.")
    umls_language: tuple[str, ...] = setting((), "Keep only names in these languages (LAT), such as ENG or SPA.")
    umls_type: tuple[str, ...] = setting((), "Keep only concepts of these semantic types, by TUI or by name.")
    umls_suppressed: bool = setting(False, "Keep the names and edges that UMLS marks as obsolete or suppressible.")


def parse_name(file: InputFile) -> tuple[str, str]:
    """The table and the part: ("MRCONSO", "aa") for `MRCONSO.RRF.aa.gz`. Both are empty for any other file."""
    name = _NAME.fullmatch(file.name)
    return (name[1].upper(), (name[2] or "").lower()) if name else ("", "")


def table_files(source: InputFile) -> list[InputFile]:
    """The files of the tables in a release's folder or zip, or beside one table."""
    is_table_on_disk = parse_name(source)[0] and not source.member
    files = list(InputFile(source.path.parent).files if is_table_on_disk else source.files)
    for file in files:  # the list grows by what each holder holds
        if _HOLDER.fullmatch(file.name):
            files += file.files
    return [file for file in files if parse_name(file)[0]]


@hookimpl
def ontoembed_readers() -> list[Reader]:
    """The reader of UMLS."""
    summary = "The UMLS Metathesaurus: a folder of RRF files"
    return [
        Reader("umls", summary, lambda source: bool(table_files(source)), "ontoembed_umls.reader:read", UmlsSettings)
    ]
