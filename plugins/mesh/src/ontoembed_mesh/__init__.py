"""MeSH for ontoembed: NLM's descriptor and supplementary XML, and tables of names and tree numbers."""

import re

from ontoembed import InputFile, Reader, hookimpl

COLUMNS = ("mesh_id", "mesh_name|mesh_tree_number")


def is_xml(source: InputFile) -> bool:
    """Whether this is one of NLM's XML files."""
    return bool(re.search(r"<(Descriptor|Supplemental)RecordSet[\s>]", source.head[:4096]))


def mesh_files(source: InputFile) -> list[InputFile]:
    """The source itself, or those of its files that hold MeSH."""
    return [file for file in source.files or [source] if is_xml(file) or file.has_columns(*COLUMNS)]


@hookimpl
def ontoembed_readers() -> list[Reader]:
    """The reader of MeSH."""
    summary = "MeSH: NLM's XML, or tables of names and tree numbers"
    return [Reader("mesh", summary, lambda source: bool(mesh_files(source)), "ontoembed_mesh.reader:read")]
