"""Why an entity was a hit for a query: which terms matched which, and what speaks against it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.matrices import row_of_entries
from ontoembed.entities.measures import Measure
from ontoembed.entities.reference import Reference

Reason = Literal["unexplained", "excluded", "absent"]


class TermMatch(NamedTuple):
    """A term of the query, the hit's term that comes closest to it, and the hit's score for it."""

    term: str
    label: str
    matched: str
    matched_label: str
    score: float


class Objection(NamedTuple):
    """A term that speaks against a hit.

    The `reason` is `unexplained` if the query has the term and the hit has nothing like it, `excluded` if the query
    excludes it and the hit has it, and `absent` if the query has it and the hit is annotated as lacking it.
    """

    term: str
    label: str
    reason: Reason


def explain_hits(
    reference: Reference, measure: Measure, hits: Ints, terms: Ints, excluded: Ints, term_scores: Floats
) -> Iterator[tuple[list[TermMatch], list[Objection]]]:
    """For each of the entities `hits`, its matches and objections. `term_scores` is (hit, each of `terms`)."""
    ids, labels = reference.terms.ontology.ids, reference.terms.ontology.labels
    annotations = reference.used_frequencies[hits]
    annotated, places = np.unique(annotations.indices, return_inverse=True)
    closeness = measure.closeness(annotated, terms)
    contradictions = _contradictions(reference, hits, terms, excluded)

    bounds, query_terms = annotations.indptr.tolist(), terms.tolist()
    for hit, scores in enumerate(term_scores.astype(float).round(3).tolist()):
        of_hit = places[bounds[hit] : bounds[hit + 1]]
        closest = reference.used_terms[annotated[of_hit[closeness[of_hit].argmax(axis=0)]]].tolist()
        matches, objections = [], contradictions[hit]
        for term, matched, score in zip(query_terms, closest, scores, strict=True):
            if score > 0 or matched == term:
                matches.append(TermMatch(ids[term], labels[term], ids[matched], labels[matched], score))
            else:
                objections.append((term, "unexplained"))
        yield matches, [Objection(ids[term], labels[term], reason) for term, reason in objections]


def _contradictions(reference: Reference, hits: Ints, terms: Ints, excluded: Ints) -> list[list[tuple[int, Reason]]]:
    """For each hit, the terms that one side has, itself or through a term below it, and the other side denies."""
    contradictions: list[list[tuple[int, Reason]]] = [[] for _ in hits]
    if len(excluded):
        shown = (reference.used_frequencies[hits] @ reference.used_ancestors[:, excluded]).toarray()
        for hit, place in np.argwhere(shown).tolist():
            contradictions[hit].append((int(excluded[place]), "excluded"))
    absences = reference.absences[hits]
    if absences.nnz:
        in_query = np.isin(absences.indices, reference.ancestors(terms).indices)
        for hit, term in zip(row_of_entries(absences)[in_query], absences.indices[in_query].tolist(), strict=True):
            contradictions[hit].append((term, "absent"))
    return contradictions
