"""Finds the one concept that a person means by an id or a name."""

from collections.abc import Iterable
from functools import cache, partial

import numpy as np
import pyarrow.compute as pc

from ontoembed.core.errors import NotFoundError
from ontoembed.ontology.columns import Indices, texts, to_numpy
from ontoembed.ontology.ids import last_parts
from ontoembed.ontology.model import Ontology

SHOWN = 5


def find_concept(ontology: Ontology, query: str) -> int:
    """The row of the concept with this id, old id, label, synonym or xref, tried in that order."""
    return int(find_concepts(ontology, [query])[0])


def find_concepts(ontology: Ontology, queries: str | Iterable[str]) -> Indices:
    """`find_concept` for each query; ids are looked up all at once."""
    queries = [queries] if isinstance(queries, str) else list(queries)
    rows = try_concepts(ontology, queries)
    if (rows < 0).any():
        raise _why_not_found(ontology, queries[int(rows.argmin())])
    return rows


def try_concepts(ontology: Ontology, queries: Iterable[str]) -> Indices:
    """Like `find_concepts`, but -1 for a query that names no concept or several, and no search for similar names."""
    queries = list(queries)
    rows = ontology.indices(queries)
    candidates = cache(partial(_candidates, ontology))
    for position in np.flatnonzero(rows < 0):
        if len(candidates(queries[position])) == 1:
            rows[position] = candidates(queries[position])[0]
    return rows


def _candidates(ontology: Ontology, query: str) -> Indices:
    """The concepts that bear this name, under the surest kind of name that any does."""
    if query.strip():
        for rows in ontology.name_search.candidates(query.strip()):
            if len(rows):
                return np.unique(rows)
    return np.empty(0, np.int32)


def _why_not_found(ontology: Ontology, query: str) -> NotFoundError:
    rows = _candidates(ontology, query)
    if len(rows):
        return NotFoundError(f"'{query}' names {len(rows)} concepts: {_list_concepts(ontology, rows)}. Give one's id.")
    local_name = str(last_parts(texts([query]))[0])  # of `schema:Movie`, or of an IRI with http for https
    if local_name:
        rows = ontology.name_search.by_iri_end.rows(local_name)
    if not len(rows):
        rows = _similar_names(ontology, query)
    hint = f"Did you mean {_list_concepts(ontology, rows)}?" if len(rows) else "Give an id, a label or a synonym."
    return NotFoundError(f"No concept is called '{query}'. {hint}")


def _similar_names(ontology: Ontology, query: str) -> Indices:
    from rapidfuzz import fuzz, process

    scored: list[tuple[float, int]] = []
    query = query.lower()
    tables = [(ontology.column("label"), np.arange(len(ontology)))]
    tables.append((texts(ontology.synonyms["text"]), to_numpy(ontology.synonyms["concept"])))
    for names, rows in tables:
        # Names of a very different length cannot be close, and need not become Python strings.
        near = np.flatnonzero(abs(to_numpy(pc.utf8_length(names)) - len(query)) <= 2 + len(query) // 4)
        choices = pc.utf8_lower(names.take(near)).to_pylist()
        matches = process.extract(query, choices, scorer=fuzz.QRatio, limit=SHOWN, score_cutoff=70)
        scored += [(-score, int(rows[near[at]])) for _, score, at in matches]
    return np.array(list(dict.fromkeys(row for _, row in sorted(scored))), int)


def _list_concepts(ontology: Ontology, rows: Indices) -> str:
    shown = ontology.concepts.take(rows[:SHOWN]).to_pylist()
    return ", ".join(
        f"{concept['label']} ({concept['id']})" if concept["label"] else concept["id"] for concept in shown
    )
