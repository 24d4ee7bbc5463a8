"""From rows of annotations to matrices of entities and terms, with an account of what was left out."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ontoembed.core.arrays import Ints
from ontoembed.core.errors import InputError, SettingError
from ontoembed.entities.annotation import Annotation
from ontoembed.entities.samples import first_few
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)
PRIOR_CASES = 3
"""Frequencies are pulled towards a half by this many imagined cases, so that 1/1 does not mean always."""
_SOURCE_NAMES = {"ORPHANET": "ORPHA", "MIM": "OMIM"}


class Filters(NamedTuple):
    """Which rows to use. All codes are in upper case, and an empty set chooses every row."""

    evidence: set[str]
    exclude_evidence: set[str]
    aspect: set[str]
    source: set[str]


class Collection(NamedTuple):
    """The entities that have a term. Both matrices are (entity, term), as in `Reference`."""

    entities: list[Annotation]
    """The first row of each."""
    frequencies: sparse.csr_array
    absences: sparse.csr_array
    report: dict[str, Any]


@dataclass
class _Tally:
    entities: dict[str, int] = field(default_factory=dict)
    first_rows: list[Annotation] = field(default_factory=list)
    terms: dict[str, int] = field(default_factory=dict)
    kept: list[tuple[int, int, bool, float, float]] = field(default_factory=list)
    """The entity's and the term's number, whether the row is negated, and its cases seen and examined."""
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


def collect(rows: Iterable[Annotation], name: str, ontology: Ontology, filters: Filters) -> Collection:
    """`name` is that of the rows' file, for messages."""
    tally = _tally(rows, name, filters)
    terms = list(tally.terms)
    term_rows = ontology.indices(terms)
    kept = np.array(tally.kept, float).reshape(-1, 5)
    entities, term_numbers = kept[:, :2].T.astype(np.int64)
    negated, known = kept[:, 2] > 0, term_rows[term_numbers] >= 0

    uses = np.bincount(term_numbers[~negated], minlength=len(terms))
    unknown = {terms[number]: int(uses[number]) for number in np.flatnonzero((term_rows < 0) & (uses > 0))}
    if not (known & ~negated).any():
        cause = f"no term is in the model, such as {first_few(unknown)}" if unknown else "no annotation is left to use"
        raise InputError(f"{name}: {cause}. Check the filters, and that the model is of the right ontology.")

    shape = len(tally.entities), len(ontology)
    cells = entities[known] * len(ontology) + term_rows[term_numbers[known]]
    frequencies, absences = _pool_rows(cells, negated[known], kept[known, 3], kept[known, 4], shape)
    has_terms = np.diff(frequencies.indptr) > 0
    empty = [tally.first_rows[entity].entity for entity in np.flatnonzero(~has_terms)]
    if unknown:
        log.warning(f"{name}: terms that are not in the model ({len(unknown):,}): {first_few(unknown)}.")
    if empty:
        log.warning(f"{name}: entities left without a vector ({len(empty):,}): {first_few(empty)}.")

    current_ids = {term: ontology.ids[row] for term, row in zip(terms, term_rows, strict=True) if row >= 0}
    report = {
        "rows": tally.rows,
        "skipped": dict(tally.skipped),
        "old_ids": {term: current for term, current in current_ids.items() if term != current},
        "unknown_terms": unknown,
        "empty_entities": empty,
    }
    first_rows = [tally.first_rows[entity] for entity in np.flatnonzero(has_terms)]
    return Collection(first_rows, frequencies[has_terms], absences[has_terms], report)


def _tally(rows: Iterable[Annotation], name: str, filters: Filters) -> _Tally:
    tally = _Tally()
    codes: set[str] = set()
    aspects: set[str] = set()
    sources: set[str] = set()
    wanted_sources = {_SOURCE_NAMES.get(source, source) for source in filters.source}
    for row in rows:
        tally.rows += 1
        source = row.source.upper()
        source = _SOURCE_NAMES.get(source, source)
        sources.add(source)
        if wanted_sources and source not in wanted_sources:
            tally.skipped["source"] += 1
            continue
        entity = tally.entities.setdefault(row.entity, len(tally.entities))
        if entity == len(tally.first_rows):
            tally.first_rows.append(row)
        code, aspect = row.evidence.upper(), row.aspect.upper()
        codes.add(code)
        aspects.add(aspect)
        reason = _reason_to_skip(code, aspect, filters)
        if row.negated or reason:
            tally.skipped["negated" if row.negated else reason] += 1
        if row.term and not reason:
            tally.kept.append((entity, tally.terms.setdefault(row.term, len(tally.terms)), row.negated, *row.frequency))

    _check_filter(name, "source", wanted_sources, sources)
    if tally.entities:
        _check_filter(name, "evidence code", filters.evidence | filters.exclude_evidence, codes)
        _check_filter(name, "aspect", filters.aspect, aspects)
    return tally


def _reason_to_skip(code: str, aspect: str, filters: Filters) -> str:
    if code in filters.exclude_evidence or (filters.evidence and code not in filters.evidence):
        return "evidence"
    return "aspect" if filters.aspect and aspect not in filters.aspect else ""


def _check_filter(name: str, kind: str, wanted: set[str], present: set[str]) -> None:
    if wanted and not any(present):
        raise SettingError(f"{name} has no {kind}s to filter by. Leave the filter out.")
    if absent := wanted - present:
        log.warning(f"{name} has no {kind} {', '.join(sorted(absent))}. It has: {', '.join(sorted(present))}.")


def _pool_rows(
    cells: Ints, negated: Any, seen: Any, examined: Any, shape: tuple[int, int]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Add up the cases of the rows about each entity and term. A term is absent if all those rows are negated."""
    cells, cell_of_row = np.unique(cells, return_inverse=True)
    present = np.bincount(cell_of_row, ~negated) > 0
    shares = (np.bincount(cell_of_row, seen) + PRIOR_CASES / 2) / (np.bincount(cell_of_row, examined) + PRIOR_CASES)
    if not examined.any():  # without any frequencies, an entity simply has its terms
        shares[:] = 1
    frequencies = sparse.csr_array((shares[present], np.divmod(cells[present], shape[1])), shape, np.float32)
    absences = sparse.csr_array((np.ones((~present).sum()), np.divmod(cells[~present], shape[1])), shape, np.float32)
    return frequencies, absences
