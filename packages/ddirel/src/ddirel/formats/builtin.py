"""The formats that come with ddirel, in the order in which they are tried."""

from dataclasses import dataclass

from ddirel.hooks import Format, hookimpl
from ontoembed.core.settings import NoSettings, setting

OF_RELATIONS = ("jsonl", "tsv", "summary", "html")
"""The formats that say nothing of a document without relations."""


@dataclass(frozen=True)
class TextSettings:
    per_line: bool = setting(False, "Read each line of a plain text file as a document.")


@dataclass(frozen=True)
class ColumnSettings:
    text_column: tuple[str, ...] = setting((), "A column that holds text; by default text, or title and abstract.")
    id_column: str | None = setting(None, "The column of ids; by default id or pmid, or else the row number.")


def _readable(
    name: str, module: str, summary: str, settings: type = NoSettings, writer: str = "", suffix: str = ""
) -> Format:
    code = f"ddirel.formats.{module}:"
    write, files = (code + kind if kind == writer else None for kind in ("write", "files"))
    return Format(name, summary, code + "recognises", code + "read", settings, write, files, suffix)


@hookimpl
def ddirel_formats() -> list[Format]:
    return [
        _readable("brat", "brat", "brat standoff: a text beside its .ann file", writer="files"),
        _readable("ddi", "ddi", "XML of the DDI corpus 2013", writer="files"),
        _readable("bioc", "bioc", "BioC XML, also in the layout of MADE", writer="write", suffix=".xml"),
        _readable("pubmed", "pubmed", "PubMed's XML"),
        _readable("medline", "medline", "PubMed's saved searches (MEDLINE format)"),
        _readable("pubtator", "pubtator", "PubTator: relations between concepts", writer="write", suffix=".pubtator"),
        _readable("documents", "documents", "JSON Lines, a document a line", ColumnSettings, "write"),
        _readable("table", "table", "CSV or TSV with named columns", ColumnSettings),
        _readable("text", "text", "Plain text", TextSettings),
        Format("semeval", "The submission format of SemEval-2013 task 9.2", write="ddirel.formats.ddi:write_semeval"),
    ]
