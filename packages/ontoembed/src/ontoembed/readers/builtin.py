"""The built-in formats, and how each is recognised."""

import re
from dataclasses import dataclass

from ontoembed.core.settings import ENCODING_HELP, setting
from ontoembed.hooks import Reader, hookimpl, readers
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Table

SSSOM_COLUMNS = ("subject_id", "predicate_id", "object_id")
CHILD_NAMES = "child|child_id"
ID_NAMES = "id|class_id|concept_id|term_id|concept|term|code"
PARENT_NAMES = "parent|parent_id|parents|parent_code|is_a|broader"
EDGE_ENDS = {
    "subject|subject_id": "object|object_id",
    "source|source_id": "target|target_id",
    "head": "tail",
    "from": "to",
    "sub": "obj",
    "node1": "node2",
}
"""The names of the column where an edge starts, with those of the one where it ends."""
_SSSOM_MARKS = re.compile(r"curie_map|mapping_set_id|mapping_justification|match_type|skos:\w+Match")
_MAPPING_PREDICATE = re.compile(r"[:#](equivalentClass|equivalentProperty|sameAs|differentFrom|hasDbXref|\w+Match)\b")


@dataclass(frozen=True)
class LoadSettings:
    """The options of `load_ontology` that hold for every format."""

    download: bool = setting(False, "Fetch inputs that are URLs or OBO Foundry names (go, hp), once.")
    reason: bool = setting(False, "Add the parents that a reasoner infers. Needs owlready2 and Java.")
    label_language: str = setting("en", "Prefer labels and definitions in this language.")
    encoding: str | None = setting(None, ENCODING_HELP)


@dataclass(frozen=True)
class MappingSettings:
    """The options for files of mappings."""

    join: bool = setting(True, "Make one concept of those that a mapping calls the same.")
    mapping_confidence: float = setting(0.8, "Leave out mappings that state a lower confidence.", minimum=0, maximum=1)


@dataclass(frozen=True)
class TableSettings:
    """The options for tables of edges."""

    child_column: str | None = setting(None, "The column of the concept, or of the start of an edge.")
    parent_column: str | None = setting(None, "The column of its parent, or of the end of an edge.")
    relation_column: str | None = setting(None, "The column of the edge's relation; is_a where that is empty.")
    label_column: str | None = setting(None, "The column of the concept's name.")


def reader_settings() -> dict[str, type]:
    """Every settings class that `load_ontology` takes options for, by its format."""
    return {"any format": LoadSettings} | {name: reader.settings for name, reader in readers().items()}


def _starts(source: InputFile, pattern: str) -> bool:
    """Whether the first thing after any `#` comments matches."""
    return bool(re.match(rf"(?:\s++|#[^\r\n]*+)*+(?:{pattern})", source.head))


def _is_owl_xml(source: InputFile) -> bool:
    return source.root.rpartition(":")[2] == "Ontology" and not re.search(r"""\s(rdf:)?about\s*=\s*["']""", source.head)


def _is_alignment(source: InputFile) -> bool:
    has_namespace = "knowledgeweb.semanticweb.org/heterogeneity/alignment" in source.head
    return bool(source.root and has_namespace and re.search(r"<(\w+:)?Alignment[\s>]", source.head))


def _is_rdf_xml(source: InputFile) -> bool:
    root = source.root
    return root.rpartition(":")[2] == "RDF" or (":" in root and "rdf-syntax-ns#" in source.head)


def _is_obo_graphs(source: InputFile) -> bool:
    marks = r'"graphs"\s*:\s*\[|"(lbl|pred)"\s*:'
    return _starts(source, r'\{\s*"') and bool(re.search(marks, source.head)) and '"@graph"' not in source.head


def _is_json_ld(source: InputFile) -> bool:
    return _starts(source, r'\[?\s*\{\s*"') and bool(re.search(r'"@(context|id|graph)"\s*:', source.head))


def _is_functional(source: InputFile) -> bool:
    return _starts(source, r"(Prefix|Ontology)\s*\(")


def _is_manchester(source: InputFile) -> bool:
    return _starts(source, r"Prefix:\s+[\w.-]*:\s*<|Ontology:\s+(<|\w+:\s)|(Class|ObjectProperty):\s")


def _is_turtle(source: InputFile) -> bool:
    iri = r"<[^\s<>]*+>"
    return _starts(source, rf"(?i:@?prefix\s+[\w.-]*:\s*<|@?base\s*<)|({iri}|_:\S+|\[)\s*({iri}|a\s)|{iri}\s*\{{")


def _is_obo(source: InputFile) -> bool:
    return bool(re.search(r"(?:^|[\r\n])[ \t]*(?:format-version:|\[(?:Term|Typedef)\][ \t]*[\r\n!])", source.head))


def _is_sssom(source: InputFile) -> bool:
    """It has SSSOM's columns, and its name or metadata, or nothing but mappings in its first rows."""
    if not source.has_columns(*SSSOM_COLUMNS):
        return False
    if ".sssom" in source.name.lower() or _SSSOM_MARKS.search(source.head):
        return True
    whole_lines = source.head.splitlines()[Table(source, *SSSOM_COLUMNS).line :][:100]
    rows = [line for line in whole_lines if re.search(r"\w", line)]
    return bool(rows) and all(map(_MAPPING_PREDICATE.search, rows))


def _is_table(source: InputFile) -> bool:
    starts, ends = "|".join([CHILD_NAMES, ID_NAMES, *EDGE_ENDS]), "|".join([PARENT_NAMES, *EDGE_ENDS.values()])
    return not source.root and source.has_columns(starts, ends)


@hookimpl
def ontoembed_readers() -> list[Reader]:
    """The first that recognises a file reads it, so the formats with the surest marks come first."""
    here, owl = "ontoembed.readers", "ontoembed.readers.owl"
    return [
        Reader("owlxml", "OWL/XML", _is_owl_xml, f"{owl}.owlxml:read"),
        Reader(
            "alignment", "OAEI mappings between other inputs", _is_alignment, f"{here}.alignment:read", MappingSettings
        ),
        Reader("rdfxml", "OWL, RDFS or SKOS in RDF/XML", _is_rdf_xml, f"{owl}.rdfxml:read"),
        Reader("turtle", "The same in Turtle, TriG, N-Triples or N-Quads", _is_turtle, f"{owl}.rdftext:read_turtle"),
        Reader("obographs", "OBO Graphs JSON", _is_obo_graphs, f"{owl}.obographs:read"),
        Reader("jsonld", "OWL, RDFS or SKOS in JSON-LD", _is_json_ld, f"{owl}.rdftext:read_json_ld"),
        Reader("functional", "OWL functional syntax", _is_functional, f"{owl}.functional:read"),
        Reader("manchester", "OWL Manchester syntax", _is_manchester, f"{owl}.manchester:read"),
        Reader("obo", "OBO 1.0 to 1.4", _is_obo, f"{here}.obo:read"),
        Reader("sssom", "SSSOM mappings between other inputs", _is_sssom, f"{here}.sssom:read", MappingSettings),
        Reader(
            "table", "A table of edges, in CSV or TSV", _is_table, f"{here}.table:read", TableSettings, fallback=True
        ),
    ]
