"""Sentences on drug interactions that a language model wrote and labelled. They are no source of medical facts."""

from importlib import resources

from ddirel.data.document import Document
from ddirel.formats.templates import expand_templates

_FILE = "interactions.txt"


def written_corpus() -> list[Document]:
    """One document for each sentence of the templates."""
    lines = (resources.files(__package__) / _FILE).read_text(encoding="utf-8").splitlines()
    return [document for document in expand_templates(lines, _FILE, "written") if isinstance(document, Document)]
