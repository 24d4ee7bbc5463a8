"""Suggestions as JSON Lines, and as a ROBOT template for curators to review."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontoembed.curation.suggestions.suggester import MissingEdge, Suggestion
from ontoembed.io.spreadsheets import as_text
from ontoembed.ontology.model import IS_A, Ontology


class Answer(NamedTuple):
    """The suggestions for one subject. A new subject has no id, and only a new one has a definition."""

    query: str
    id: str
    label: str
    hits: list[Suggestion]
    definition: str = ""


def answers_of_edges(edges: Sequence[MissingEdge]) -> list[Answer]:
    """One for each subject, in the order of their best edges."""
    answers: dict[str, Answer] = {}
    for edge in edges:
        answer = answers.setdefault(edge.subject_id, Answer(edge.subject_id, edge.subject_id, edge.subject_label, []))
        answer.hits.append(Suggestion(edge.target_id, edge.target_label, edge.score))
    return list(answers.values())


def json_lines(answers: Sequence[Answer], relation: str) -> Iterator[str]:
    for answer in answers:
        hits = [hit._asdict() for hit in answer.hits]
        record = {"query": answer.query, "id": answer.id or None, "label": answer.label, "relation": relation}
        yield json.dumps(record | {"hits": hits}, ensure_ascii=False) + "\n"


def robot_lines(answers: Sequence[Answer], relation: str, ontology: Ontology) -> Iterator[str]:
    """A header, the row of template strings, and a row for each edge. ROBOT ignores columns without a string."""
    has_new = any(not answer.id for answer in answers)
    edge_template = "SC %" if relation == IS_A else f"SC {_quote_label(relation, ontology)} some %"
    columns = {
        "Subject": "ID",
        "Subject label": "LABEL" if has_new else "",
        "Target": edge_template,
        "Target label": "",
        "Score": "",
    }
    if has_new:
        columns["Definition"] = "A IAO:0000115"
    rows = [list(columns), list(columns.values())]
    for answer in answers:
        for hit in answer.hits:
            cells = [answer.id, answer.label, hit.id, hit.label, f"{hit.score:.3f}", answer.definition]
            rows.append(cells[: len(columns)])
    return ("\t".join(map(as_text, row)) + "\n" for row in rows)


def _quote_label(relation: str, ontology: Ontology) -> str:
    """ROBOT knows a relation only by its label. Of the relation's names, that is one with a space, or else no id."""
    names = [relation, *ontology.relation_names.get(relation, ())]
    label = min(names, key=lambda name: (" " not in name, ":" in name))
    return "'" + label.replace("'", "\\'") + "'"
