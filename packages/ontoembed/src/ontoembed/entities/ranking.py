"""`rank`: the entities that best explain a set of terms, such as the diseases for a patient's phenotypes."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.errors import InputError, SettingError
from ontoembed.embedding.model import Embedding
from ontoembed.entities.explanation import Objection, TermMatch, explain_hits
from ontoembed.entities.measures import Measure, open_measure, terms_at_once
from ontoembed.entities.query import Query
from ontoembed.entities.reference import Reference
from ontoembed.entities.samples import first_few
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)


class Hit(NamedTuple):
    """An entity, its score for the query, the terms that matched, and those that speak against it."""

    id: str
    label: str
    score: float
    matches: list[TermMatch]
    against: list[Objection]


@dataclass(frozen=True)
class Ranking:
    """The answer to one query."""

    query: str
    """The query's id."""
    hits: list[Hit]
    """The best first. Empty if the ontology knows none of the query's terms."""
    unknown_terms: list[str]
    """The query's terms that the ontology lacks, which were left out."""


class _Resolved(NamedTuple):
    """A query whose terms are rows of the ontology."""

    id: str
    terms: Ints
    excluded: Ints
    unknown: list[str]


def rank(
    entities: Embedding,
    queries: Query | Iterable[Query],
    count: int = 10,
    measure: str = "likelihood",
    explain: bool = True,
) -> list[Ranking]:
    """Rank all entities for each query. No answer depends on the other queries. For research, not clinical decisions.

    Args:
        entities: A model from `embed_entities`.
        queries: One `Query` or several, such as those from `read_queries`.
        count: How many hits to give for each query.
        measure: `likelihood`, `resnik` or `lin`. Only the first uses frequencies and excluded terms.
        explain: Fill each hit's `matches` and `against`. Many hits are quicker without.

    Returns:
        A ranking for each query, in their order.
    """
    if count < 1:
        raise SettingError(f"count must be at least 1, not {count}.")
    reference = Reference.unpack(entities)
    scorer = open_measure(measure, entities, reference)
    resolved = _resolve([queries] if isinstance(queries, Query) else list(queries), reference.terms.ontology)
    ids, labels = entities.ids, entities.ontology.labels

    rankings = []
    for batch in _batches(resolved, terms_at_once(reference)):
        terms = np.unique(np.concatenate([query.terms for query in batch]))
        term_scores = scorer.term_scores(terms)
        for query, scores in zip(batch, _entity_scores(batch, terms, term_scores, scorer, reference), strict=True):
            hits = []
            if len(query.terms):
                best = _best(scores, count)
                reasons: Iterable[tuple[list[TermMatch], list[Objection]]] = (([], []) for _ in best)
                if explain:
                    of_hits = term_scores[np.ix_(best, np.searchsorted(terms, query.terms))]
                    reasons = explain_hits(reference, scorer, best, query.terms, query.excluded, of_hits)
                rounded = scores[best].astype(float).round(4).tolist()
                for entity, score, (matches, against) in zip(best.tolist(), rounded, reasons, strict=True):
                    hits.append(Hit(ids[entity], labels[entity], score, matches, against))
            rankings.append(Ranking(query.id, hits, query.unknown))
    return rankings


def _resolve(queries: Sequence[Query], ontology: Ontology) -> list[_Resolved]:
    if not all(isinstance(query, Query) for query in queries):
        raise InputError("Give each query as a Query, such as Query(['HP:0001250']), or use read_queries for files.")
    names = list(dict.fromkeys(term for query in queries for term in (*query.terms, *query.excluded)))
    row_of = dict(zip(names, ontology.indices(names).tolist(), strict=True))
    unknown = [name for name in names if row_of[name] < 0]

    resolved = []
    for query in queries:
        present = {row_of[term] for term in query.terms} - {-1}
        # A feature can be seen at one age and excluded at another. It was seen.
        excluded = {row_of[term] for term in query.excluded} - {-1} - present
        lacking = [term for term in (*query.terms, *query.excluded) if row_of[term] < 0]
        resolved.append(_Resolved(query.id, np.array(sorted(present), int), np.array(sorted(excluded), int), lacking))

    empty = [query.id for query in resolved if not len(query.terms)]
    if queries and len(empty) == len(queries):
        cause = f"The model knows none of the terms, such as {first_few(unknown)}" if unknown else "No term is present"
        raise InputError(f"{cause}. Give ids of the ontology that the entities were made with.")
    if unknown:
        log.warning(f"Terms that are not in the model were left out ({len(unknown):,}): {first_few(unknown)}.")
    if empty:
        log.warning(f"Queries without a known, present term get no hits ({len(empty):,}): {first_few(empty)}.")
    return resolved


def _batches(queries: Iterable[_Resolved], limit: int) -> Iterator[list[_Resolved]]:
    """Runs of queries that hold about `limit` distinct terms at most, and no more than `limit` queries."""
    batch: list[_Resolved] = []
    terms: set[int] = set()
    for query in queries:
        batch.append(query)
        terms.update(query.terms.tolist())
        if max(len(terms), len(batch)) >= limit:
            yield batch
            batch, terms = [], set()
    if batch:
        yield batch


def _entity_scores(
    queries: Sequence[_Resolved], terms: Ints, term_scores: Floats, measure: Measure, reference: Reference
) -> Floats:
    """(query, entity), from the entities' scores for all `terms` of the queries."""
    width = len(reference.terms)
    weights = measure.term_weights(_as_sets([query.terms for query in queries], width))
    scores = weights[:, terms] @ term_scores.T
    scores += measure.exclusion_scores(_as_sets([query.excluded for query in queries], width)).toarray()
    scores /= np.maximum(weights.sum(axis=1), 1e-12)[:, None]
    return np.asarray(scores)


def _as_sets(members: Sequence[Ints], width: int) -> sparse.csr_array:
    bounds = np.cumsum([0, *map(len, members)])
    return sparse.csr_array((np.ones(bounds[-1], np.float32), np.concatenate(members), bounds), (len(members), width))


def _best(scores: Floats, count: int) -> Ints:
    """The places of the highest scores. Of equal scores, the earlier entity comes first."""
    lowest = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    places = np.flatnonzero(scores >= lowest)
    return places[np.argsort(-scores[places], kind="stable")[:count]]
