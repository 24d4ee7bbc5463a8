"""The formats of documents that come with ddirel, in the order in which they are tried."""

from dataclasses import dataclass

from ddirel.hooks import Format, hookimpl
from ontoembed.core.settings import setting


@dataclass(frozen=True)
class TextSettings:
    per_line: bool = setting(False, "Read each line of a plain text file as a document.")


@dataclass(frozen=True)
class ColumnSettings:
    text_column: tuple[str, ...] = setting((), "A column that holds text; by default text, or title and abstract.")
    id_column: str | None = setting(None, "The column of ids; by default id or pmid, or else the row number.")


_ANNOTATED = [
    Format(
        "nlm-labels",
        "XML of NLM's corpus of drug labels",
        "ddirel.formats.nlm_labels:recognises",
        "ddirel.formats.nlm_labels:read",
        companions="ddirel.formats.nlm_labels:companions",
    ),
    Format(
        "indiana",
        "XML of the Indiana corpus of pharmacokinetic studies",
        "ddirel.formats.indiana:recognises",
        "ddirel.formats.indiana:read",
    ),
    Format(
        "combinations",
        "JSON Lines of the corpus of drug combinations",
        "ddirel.formats.combinations:recognises",
        "ddirel.formats.combinations:read",
    ),
    Format(
        "templates",
        "Sentence templates, each of which gives several annotated sentences",
        "ddirel.formats.templates:recognises",
        "ddirel.formats.templates:read",
        ids_from_file_name=True,
    ),
    Format(
        "brat",
        "brat standoff: a text beside its .ann file",
        "ddirel.formats.brat:recognises",
        "ddirel.formats.brat:read",
        files="ddirel.formats.brat:files",
        companions="ddirel.formats.brat:companions",
        may_be_empty=True,
        ids_from_file_name=True,
    ),
    Format(
        "ddi",
        "XML of the DDI corpus 2013",
        "ddirel.formats.ddi:recognises",
        "ddirel.formats.ddi:read",
        files="ddirel.formats.ddi:files",
    ),
    Format(
        "bioc",
        "BioC XML, also in the layout of MADE",
        "ddirel.formats.bioc:recognises",
        "ddirel.formats.bioc:read",
        write="ddirel.formats.bioc:write",
        suffix=".xml",
        companions="ddirel.formats.bioc:companions",
        writes_negated=True,
    ),
    Format("bioc-json", "BioC JSON", "ddirel.formats.bioc_json:recognises", "ddirel.formats.bioc_json:read"),
    Format(
        "pubtator",
        "PubTator: relations between concepts",
        "ddirel.formats.pubtator:recognises",
        "ddirel.formats.pubtator:read",
        write="ddirel.formats.pubtator:write",
        suffix=".pubtator",
    ),
    Format(
        "chemprot",
        "The tables of ChemProt and DrugProt",
        "ddirel.formats.chemprot:recognises",
        "ddirel.formats.chemprot:read",
        companions="ddirel.formats.chemprot:companions",
    ),
    Format(
        "doccano",
        "doccano's export of spans and relations",
        "ddirel.formats.doccano:recognises",
        "ddirel.formats.doccano:read",
        ids_from_file_name=True,
    ),
    Format("semeval", "The submission format of SemEval-2013 task 9.2", write="ddirel.formats.semeval:write"),
]
_PUBLISHED = [
    Format(
        "pubmed",
        "PubMed's XML",
        "ddirel.formats.pubmed:recognises",
        "ddirel.formats.pubmed:read",
        revisions="ddirel.formats.pubmed:revisions",
    ),
    Format(
        "medline",
        "PubMed's saved searches (MEDLINE format)",
        "ddirel.formats.medline:recognises",
        "ddirel.formats.medline:read",
    ),
    Format("jats", "Full texts from PubMed Central", "ddirel.formats.jats:recognises", "ddirel.formats.jats:read"),
    Format("spl", "Drug labels from DailyMed (SPL XML)", "ddirel.formats.spl:recognises", "ddirel.formats.spl:read"),
    Format("openfda", "Drug labels from openFDA", "ddirel.formats.openfda:recognises", "ddirel.formats.openfda:read"),
]
DOCUMENTS = Format(
    "documents",
    "JSON Lines, a document a line",
    "ddirel.formats.documents:recognises",
    "ddirel.formats.documents:read",
    ColumnSettings,
    write="ddirel.formats.documents:write",
    fallback=True,
    ids_from_file_name=True,
    read_related="ddirel.formats.documents:read_related",
    other_suffixes=(".jsonl",),
    writes_negated=True,
    writes_implied=True,
)
"""The format that keeps everything, and so that of shards."""
_GENERAL = [
    DOCUMENTS,
    Format(
        "table",
        "CSV or TSV with named columns",
        "ddirel.formats.table:recognises",
        "ddirel.formats.table:read",
        ColumnSettings,
        fallback=True,
        ids_from_file_name=True,
    ),
    Format(
        "text",
        "Plain text",
        "ddirel.formats.text:recognises",
        "ddirel.formats.text:read",
        TextSettings,
        fallback=True,
        ids_from_file_name=True,
    ),
]


@hookimpl
def ddirel_formats() -> list[Format]:
    return [*_ANNOTATED, *_PUBLISHED, *_GENERAL]
