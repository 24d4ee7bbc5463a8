"""Finds the one concept that a person means by an id or a name."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

import numpy as np
import pyarrow.compute as pc

from ontoembed.ontology.columns import Indices, texts, to_numpy
from ontoembed.ontology.model import Ontology
from ontoembed.support.errors import NotFoundError

SHOWN = 5


def find_concept(ontology: Ontology, query: str) -> int:
    """The row of the concept with this id, old id, label, synonym or xref, tried in that order."""
    for rows in _candidates(ontology, query):
        rows = np.unique(rows)
        if len(rows) == 1:
            return int(rows[0])
        if len(rows):
            raise NotFoundError(f"'{query}' names {len(rows)} concepts: {_listed(ontology, rows)}. Give one's id.")
    close = _similar_names(ontology, query)
    hint = f"Did you mean {_listed(ontology, close)}?" if len(close) else "Give an id, a label or a synonym."
    raise NotFoundError(f"No concept is called '{query}'. {hint}")


def find_concepts(ontology: Ontology, queries: str | Iterable[str]) -> Indices:
    """`find_concept` for each query; ids are looked up all at once."""
    queries = [queries] if isinstance(queries, str) else list(queries)
    rows = ontology.indices(queries)
    by_name = cache(partial(find_concept, ontology))
    for at in np.flatnonzero(rows < 0):
        rows[at] = by_name(queries[at])
    return rows


def _candidates(ontology: Ontology, query: str) -> Iterator[Indices]:
    by_id = ontology.indices([query])
    yield by_id[by_id >= 0]
    if not (query := query.strip()):
        return
    labels, synonyms, xrefs = ontology.column("label"), ontology.synonyms, ontology.xrefs
    lowered = pc.utf8_lower(query)
    yield np.flatnonzero(to_numpy(pc.equal(labels, query)))
    yield np.flatnonzero(to_numpy(pc.equal(pc.utf8_lower(labels), lowered)))
    named = synonyms.filter(pc.equal(pc.utf8_lower(synonyms["text"]), lowered))
    rows = to_numpy(named["concept"])
    same_case, exact = to_numpy(pc.equal(named["text"], query)), to_numpy(named["scope"]) == 0
    yield from (rows[same_case & exact], rows[same_case], rows[exact], rows)
    yield np.flatnonzero(to_numpy(pc.equal(pc.utf8_lower(ontology.column("id")), lowered)))
    codes = pc.utf8_lower(xrefs["text"])
    yield to_numpy(xrefs["concept"].filter(pc.equal(codes, lowered)))
    yield to_numpy(xrefs["concept"].filter(pc.ends_with(codes, f":{lowered}")))
    for mark in "#/":  # the last part of an IRI
        yield np.flatnonzero(to_numpy(pc.ends_with(ontology.column("id"), mark + query)))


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
        found = process.extract(query, choices, scorer=fuzz.QRatio, limit=SHOWN, score_cutoff=70)
        scored += [(-score, int(rows[near[at]])) for _, score, at in found]
    return np.array(list(dict.fromkeys(row for _, row in sorted(scored))), int)


def _listed(ontology: Ontology, rows: Indices) -> str:
    shown = ontology.concepts.take(rows[:SHOWN]).to_pylist()
    return ", ".join(
        f"{concept['label']} ({concept['id']})" if concept["label"] else concept["id"] for concept in shown
    )
