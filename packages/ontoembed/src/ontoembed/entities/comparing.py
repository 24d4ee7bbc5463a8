"""`compare`: a score for each pair of entities, or of terms."""

import logging
from collections.abc import Iterable

import numpy as np

from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import row_of_entries, scaled_rows
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.entities.measures import ANCESTOR_MEASURES, Measure, open_measure, terms_at_once
from ontoembed.entities.reference import Reference
from ontoembed.entities.samples import first_few
from ontoembed.ontology.lookup import try_concepts
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)
_PAIRS_AT_ONCE = 20_000


def compare(model: Embedding, pairs: Iterable[tuple[str, str]], measure: str | None = None) -> Floats:
    """Score pairs of entities, or pairs of terms. Higher is more alike, and the order within a pair does not matter.

    Args:
        model: A model from `embed_entities`, for pairs of its entities or of their ontology's terms; or any other
            embedding, for pairs of its concepts.
        pairs: Two ids, old ids, labels or synonyms each.
        measure: `likelihood` (the default for entities), `vectors` (the default for terms: the score that `similar`
            gives), `resnik` or `lin`.

    Returns:
        A score for each pair, which is NaN if the model lacks either end.
    """
    names, ends = _number_names(pairs)
    if not names:
        return np.empty(0, np.float32)
    reference = Reference.unpack(model) if Reference.is_in(model) else None
    if reference and _are_terms(names, model, reference):
        model = reference.terms

    first, second = _find_rows(model.ontology, names)[ends].T
    known = (first >= 0) & (second >= 0)
    first, second = first[known], second[known]
    scores = np.full(len(ends), np.nan, np.float32)
    if model.info.get("method") == "entities" and measure != "vectors":
        reference = reference or Reference.unpack(model)  # which explains why there is none
        scorer = open_measure(measure or "likelihood", model, reference)
        scores[known] = _entity_pair_scores(first, second, scorer, reference)
    else:
        scores[known] = _row_pair_scores(first, second, measure or "vectors", model, reference)
    return scores


def _number_names(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], Ints]:
    """The distinct names, and (pair, 2) places among them."""
    places: dict[str, int] = {}
    ends = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"Each pair must be two ids, not {pair!r}. For a table, give the rows of two columns.")
        for name in pair:
            ends.append(places.setdefault(name, len(places)))
    return list(map(str, places)), np.array(ends, np.int64).reshape(-1, 2)


def _are_terms(names: list[str], entities: Embedding, reference: Reference) -> bool:
    """Whether the names are those of terms, and none is an entity's."""
    if (try_concepts(entities.ontology, names) >= 0).any():
        return False
    return bool((try_concepts(reference.terms.ontology, names) >= 0).any())


def _find_rows(ontology: Ontology, names: list[str]) -> Ints:
    """The row of each name; -1, with a warning, where it names no concept or several."""
    rows = try_concepts(ontology, names).astype(np.int64)
    unknown = [names[place] for place in np.flatnonzero(rows < 0)]
    if len(unknown) == len(names):
        raise InputError(
            f"The model knows none of the ids, such as {first_few(unknown)}. Check that it is the right one."
        )
    if unknown:
        log.warning(f"Pairs with an unknown or ambiguous name get no score ({len(unknown):,}): {first_few(unknown)}.")
    return rows


def _entity_pair_scores(first: Ints, second: Ints, measure: Measure, reference: Reference) -> Floats:
    """The mean of the scores that `rank` would give each entity for the other's terms."""
    queries, entities = np.concatenate([first, second]), np.concatenate([second, first])
    asked, queries = np.unique(queries, return_inverse=True)
    weights = scaled_rows(measure.term_weights(reference.frequencies[asked]))
    terms, step = np.unique(weights.indices).astype(np.int64), terms_at_once(reference)

    scores = np.zeros(len(queries), np.float32)
    for first_term in range(0, len(terms), step):
        block = terms[first_term : first_term + step]
        term_scores, block_weights = measure.term_scores(block), weights[:, block]
        for start in range(0, len(queries), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            weighted = block_weights[queries[part]]
            weighted.data *= term_scores[entities[part][row_of_entries(weighted)], weighted.indices]
            scores[part] += weighted.sum(axis=1)
    return np.asarray(scores.reshape(2, -1).mean(axis=0))


def _row_pair_scores(first: Ints, second: Ints, measure: str, model: Embedding, reference: Reference | None) -> Floats:
    """Scores of single concepts. Without a `reference`, information content comes from the hierarchy."""
    if measure != "vectors" and measure not in ANCESTOR_MEASURES:
        raise SettingError(f"Terms are compared by vectors, {' or '.join(ANCESTOR_MEASURES)}, not {measure!r}.")
    if measure != "vectors" and not model.ontology.parents.nnz:
        raise SettingError(f"{measure} needs a hierarchy, and this model has none. Leave the measure out.")
    by_ancestors = None if measure == "vectors" else ANCESTOR_MEASURES[measure](reference or Reference.of_terms(model))

    scores = np.empty(len(first), np.float32)
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        if by_ancestors:
            scores[part] = by_ancestors.pair_scores(first[part], second[part])
        else:
            scores[part] = metric_named(model.metric).pair_scores(
                model.vectors[first[part]], model.vectors[second[part]]
            )
    return scores
