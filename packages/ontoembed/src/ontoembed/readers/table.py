"""A plain table of edges, in CSV or TSV. Every cell is text, so `007` and `NA` are ids like any other."""

from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Table
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.model import IS_A
from ontoembed.readers.builtin import EDGE_COLUMNS

_RELATION = "relation|predicate|predicate_id|relationship|relation_type|relationship_type|edge_type|property|rel|pred"
_LABEL = "child_label|child_name|subject_label|subject_name|source_label|source_name|preferred_label|name"
_OTHERS = (
    "parent_label|parent_name|object_label|object_name|target_label|target_name",
    "definition|definitions",
    "synonyms|synonym",
)


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    # In a list of edges, `label` and `type` describe the edge; in a list of concepts, the concept.
    if source.has_columns(EDGE_COLUMNS[0], "target|object|to|tail|node2") and not source.has_columns(_RELATION):
        optional = ("label|type|interaction", _LABEL, *_OTHERS)
    else:
        optional = (_RELATION, f"{_LABEL}|label", *_OTHERS)
    several = source.has_columns(EDGE_COLUMNS[0], "parents")
    count = 0
    for line, (subject, targets, relation, label, target_label, definition, synonyms) in source.rows(
        *EDGE_COLUMNS, optional=optional
    ):
        count += 1
        if not subject:
            draft.warn(f"{source.name}, line {line}", "this row has no subject, and is left out.")
            continue
        draft.concepts.add(subject)
        for target in _split(targets) if several else filter(None, [targets]):
            draft.concepts.add(target)
            draft.edges.add(subject, relation or IS_A, target)
        for rows, concept, text in (
            (draft.labels, subject, label),
            (draft.labels, targets, target_label),
            (draft.definitions, subject, definition),
        ):
            if text:
                rows.add(concept, text, "")
        for synonym in _split(synonyms):
            draft.synonyms.add(subject, synonym, "EXACT", "")
    for name in Table(source, *EDGE_COLUMNS).unused(*EDGE_COLUMNS, *optional):
        draft.skipped[f"cells of the column {name}"] += count


def _split(cell: str) -> list[str]:
    return [part.strip() for part in cell.split("|") if part.strip()]
