"""A plain table of edges, in CSV or TSV. Every cell is text, so `007` and `NA` are ids like any other."""

from ontoembed.ontology.draft import Draft
from ontoembed.ontology.model import IS_A
from ontoembed.readers.builtin import EDGE_COLUMNS
from ontoembed.readers.source import Source

_OPTIONAL = (
    "relation|predicate|predicate_id|relationship|relation_type|edge_type|rel|pred",
    "child_label|child_name|subject_label|subject_name|source_label|source_name|label|name|preferred_label",
    "parent_label|parent_name|object_label|object_name|target_label|target_name",
    "definition|definitions",
    "synonyms|synonym",
)


def read(source: Source, draft: Draft, _settings: object) -> None:
    for line, (subject, targets, relation, label, target_label, definition, synonyms) in source.rows(
        *EDGE_COLUMNS, optional=_OPTIONAL
    ):
        if not subject:
            draft.warn(f"{source.name}, line {line}", "this row has no subject, and is left out.")
            continue
        draft.concepts.add(subject)
        for target in _several(targets):
            draft.concepts.add(target)
            draft.edges.add(subject, relation or IS_A, target)
        for rows, concept, text in (
            (draft.labels, subject, label),
            (draft.labels, targets, target_label),
            (draft.definitions, subject, definition),
        ):
            if text:
                rows.add(concept, text, "")
        for synonym in _several(synonyms):
            draft.synonyms.add(subject, synonym, "EXACT", "")


def _several(cell: str) -> list[str]:
    return [part.strip() for part in cell.split("|") if part.strip()]
