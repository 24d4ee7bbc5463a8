"""One vector per gene, disease or patient, from the terms that annotate it."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import scaled_rows
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.entities.annotations import Annotation, read_annotations
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import Source
from ontoembed.ontology.ancestors import ancestor_counts
from ontoembed.ontology.columns import texts
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)
WEIGHTINGS = ("mean", "ic")
SHOWN = 5


def embed_entities(
    embedding: Embedding,
    annotations: StrPath | Iterable[tuple[str, str]],
    weighting: str = "mean",
    evidence: str | Iterable[str] = (),
    exclude_evidence: str | Iterable[str] = (),
    aspect: str | Iterable[str] = (),
) -> Embedding:
    """The mean of each entity's distinct terms, plain or weighted by information content (`ic`).

    `annotations` is a GAF or HPOA file, a table of two columns, or (entity, term) pairs. Negated rows are skipped.
    The result's `info["annotations"]` lists the unknown terms and the entities that were left without a vector.
    """
    if weighting not in WEIGHTINGS:
        raise SettingError(f"weighting must be one of {', '.join(WEIGHTINGS)}, not {weighting!r}.")
    ontology = embedding.ontology
    if isinstance(annotations, str | os.PathLike):
        name, rows = str(annotations), read_annotations(Source(Path(annotations)), set(ontology.ids).__contains__)
    else:
        name, rows = "The list of annotations", (Annotation(str(entity), term) for entity, term in annotations)
    filters = {"evidence": _codes(evidence), "exclude_evidence": _codes(exclude_evidence), "aspect": _codes(aspect)}
    found = _collect(rows, name, **filters)

    terms = list(found.terms)
    concepts = ontology.indices(terms)
    entities, of_terms = np.array(found.pairs, int).reshape(-1, 2).T
    known = concepts[of_terms] >= 0
    places = entities[known], concepts[of_terms[known]]
    members = sparse.csr_array((known[known], places), shape=(len(found.entities), len(ontology)))
    filled = np.diff(members.indptr) > 0
    ids, uses = texts(found.entities), np.bincount(of_terms, minlength=len(terms))
    unknown = {terms[at]: int(uses[at]) for at in np.flatnonzero(concepts < 0)}
    if not filled.any():
        cause = f"no term is in the model, such as {_some(unknown)}" if unknown else "no annotation is left to use"
        raise InputError(f"{name}: {cause}. Check the filters, and that the model is of the right ontology.")
    empty = ids.filter(~filled).to_pylist()
    report = {
        "rows": found.rows,
        "skipped": dict(found.skipped),
        "old_ids": {
            term: ontology.ids[at]
            for term, at in zip(terms, concepts, strict=True)
            if at > -1 and term != ontology.ids[at]
        },
        "unknown_terms": unknown,
        "empty_entities": empty,
    }
    if unknown:
        log.warning(f"{name}: terms that are not in the model ({len(unknown):,}): {_some(unknown)}.")
    if empty:
        log.warning(f"{name}: entities left without a vector ({len(empty):,}): {_some(empty)}.")

    members = members[filled]
    weights = scaled_rows(_by_information(members, ontology) if weighting == "ic" else members)
    settings = {"weighting": weighting, **{key: sorted(codes) for key, codes in filters.items()}}
    info = {"method": "entities", "settings": settings, "terms_from": embedding.info, "annotations": report}
    listed = _as_ontology(ids.filter(filled).to_pylist(), texts(found.labels).filter(filled).to_pylist())
    vectors = metric_named(embedding.metric).mean(weights, embedding.vectors)
    return Embedding(listed, vectors, embedding.metric, info=info)


@dataclass
class _Found:
    entities: dict[str, int] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    terms: dict[str, int] = field(default_factory=dict)
    pairs: list[int] = field(default_factory=list)
    """Entity and term in turn, by number."""
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


def _collect(
    rows: Iterable[Annotation], name: str, evidence: set[str], exclude_evidence: set[str], aspect: set[str]
) -> _Found:
    found, codes, aspects = _Found(), set(), set()
    for row in rows:
        found.rows += 1
        if (entity := found.entities.setdefault(row.entity, len(found.entities))) == len(found.labels):
            found.labels.append(row.label)
        codes.add(code := row.evidence.upper())
        aspects.add(kind := row.aspect.upper())
        if row.negated:
            found.skipped["negated"] += 1
        elif code in exclude_evidence or (evidence and code not in evidence):
            found.skipped["evidence"] += 1
        elif aspect and kind not in aspect:
            found.skipped["aspect"] += 1
        elif row.term:
            found.pairs += entity, found.terms.setdefault(row.term, len(found.terms))
    for what, wanted, present in (("evidence code", evidence | exclude_evidence, codes), ("aspect", aspect, aspects)):
        if wanted and not any(present):
            raise SettingError(f"{name} has no {what}s to filter by. Leave the filter out.")
        if absent := wanted - present:
            log.warning(f"{name} has no {what} {', '.join(sorted(absent))}. It has: {', '.join(sorted(present))}.")
    return found


def _by_information(members: sparse.csr_array, ontology: Ontology) -> sparse.csr_array:
    """A term's weight is -log of the share of entities that have it or an `is_a` descendant."""
    size, counts = members.shape[0], ancestor_counts(members, ontology)
    weights = members.astype(np.float32)
    # The floor leaves an entity the plain mean if everyone shares all its terms.
    weights.data = np.maximum(np.log(size / counts[weights.indices]), 1e-9)
    return weights


def _as_ontology(ids: list[str], labels: list[str]) -> Ontology:
    """An id without its database is an xref, so that P04637 finds UniProtKB:P04637."""
    prefixed = [row for row, entity in enumerate(ids) if ":" in entity]
    local = texts(ids[row].partition(":")[2] for row in prefixed)
    xrefs = pa.table({"concept": pa.array(prefixed, pa.int32()), "text": local})
    return replace(Ontology.of_ids(ids, labels), xrefs=xrefs)


def _codes(given: str | Iterable[str]) -> set[str]:
    return set(" ".join([given] if isinstance(given, str) else given).upper().replace(",", " ").split())


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(map(repr, listed[:SHOWN])) + (" and more" if len(listed) > SHOWN else "")
