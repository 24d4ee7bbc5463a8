"""The names that a matcher knows: labels, synonyms, taught names, and the forms derived from them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import TEXT, Indices, Mask, Texts, texts, to_numpy
from ontoembed.ontology.model import Ontology

TAUGHT, LABEL, SYNONYM = 0, 1, 2
"""Where a name comes from. A synonym's source is `SYNONYM` plus its scope."""


@dataclass(frozen=True)
class Names:
    """Three columns. The ontology's own texts are not copied, so those of a saved model stay memory-mapped."""

    texts: pa.ChunkedArray
    concepts: Indices
    sources: Indices


def collect_names(ontology: Ontology, taught: list[tuple[str, int]], allowed: Mask | None) -> Names:
    """The names of the allowed concepts. `taught` holds further names, each with its concept's row."""
    synonyms = ontology.synonyms
    parts = [
        (texts(name for name, _ in taught), np.array([row for _, row in taught], np.int32), _all(TAUGHT, len(taught))),
        (ontology.column("label"), np.arange(len(ontology), dtype=np.int32), _all(LABEL, len(ontology))),
        (texts(synonyms["text"]), to_numpy(synonyms["concept"]), to_numpy(synonyms["scope"]) + np.int8(SYNONYM)),
    ]
    if allowed is not None:
        parts = [(names.filter(kept := allowed[rows]), rows[kept], sources[kept]) for names, rows, sources in parts]
    for names, rows, sources in list(parts):
        at, derived = _uninverted(names)
        parts.append((derived, rows[at], sources[at]))
    columns, concepts, origins = zip(*parts, strict=True)
    return Names(pa.chunked_array(columns, TEXT), np.concatenate(concepts), np.concatenate(origins))


def _all(source: int, size: int) -> Indices:
    return np.full(size, source, np.int8)


def _uninverted(names: Texts) -> tuple[Indices, Texts]:
    """Which names are like "Leukemia, Myeloid, Acute", and these as "Acute Myeloid Leukemia"."""
    at = np.flatnonzero(to_numpy(pc.match_substring_regex(names, ", ")))
    parts = pc.split_pattern(names.take(at), ", ")
    bounds = to_numpy(parts.offsets)
    backwards = np.repeat(bounds[:-1] + bounds[1:] - 1, np.diff(bounds)) - np.arange(bounds[-1])
    turned = pc.binary_join(pa.ListArray.from_arrays(bounds, parts.values.take(backwards)), pa.scalar(" ", TEXT))
    return at, turned
