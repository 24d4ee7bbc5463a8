"""The names that a matcher knows: labels, synonyms, taught names, and the forms derived from them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.matching.english import word_lists
from ontoembed.ontology.columns import TEXT, Indices, Mask, Texts, texts, to_numpy
from ontoembed.ontology.id_labels import spoken_ids
from ontoembed.ontology.model import Ontology

TAUGHT, LABEL, SYNONYM = 0, 1, 2
"""Where a name comes from. A synonym's source is `SYNONYM` plus its scope."""
DERIVED = 6
"""Added to the source of a name that one of the `_RULES` made."""

_SALT = "|".join(sorted(word_lists.SALT_ENDINGS))
_AGENT = " (?:agent|drug)s?"
_RULES = [
    (r"(.*(?:ic|ive|ant|al|ory|oid))", _AGENT, [r"\1s"]),  # contraceptive drug: contraceptives
    (r"(.*i[sz])ing", _AGENT, [r"\1ers"]),
    (r"(anti[a-z-]+)(?:ia|ic)", _AGENT, [r"\1ic", r"\1ic agent", r"\1ic drug"]),
    (r"(.*)", _AGENT, [r"\1 agent", r"\1 drug", r"\1 medication"]),
    (r"(.*)", " (?:antagonist|blocker)s?", [r"\1 blocker", r"\1 blocking agent", r"\1 blocking drug"]),
    (r"(alpha|beta)[ -]adrenergic", " antagonists?", [r"\1 blocker", r"\1 blocking agent"]),
    (r"adrenergic (alpha|beta)", "[ -]antagonists?", [r"\1 blocker", r"\1 blocking agent"]),
    (r"([a-z]{5,}(?:[^iy][^clsy]|[aeiou]l|i[bnr]))", f" (?:{_SALT})", [r"\1"]),  # not ethyl, cupric or dietary
    (r"(.*)", " hydrochloride", [r"\1 HCl"]),
    (r"([a-z]{5,})", "ic acid", [r"\1ate"]),
    (r"(.*)", " neoplasms?", [r"\1 cancer", r"\1 tumor"]),
]
"""How a name starts, how it ends, and what else the concept may then be called."""


@dataclass(frozen=True)
class Names:
    """Three columns. The ontology's own texts are not copied, so those of a saved model stay memory-mapped."""

    texts: pa.ChunkedArray
    concepts: Indices
    sources: Indices

    def take(self, rows: Indices) -> list[str]:
        """The texts in these rows. Arrow's own `take` would first copy all chunks into one."""
        chunks = self.texts.chunks
        firsts = np.cumsum([0, *map(len, chunks)])
        owners = firsts.searchsorted(rows, "right") - 1
        taken = np.empty(len(rows), object)
        for chunk in np.unique(owners).tolist():
            taken[owners == chunk] = to_numpy(chunks[chunk].take(rows[owners == chunk] - firsts[chunk]))
        return list(taken)


def collect_names(ontology: Ontology, taught: list[tuple[str, int]], allowed: Mask | None) -> Names:
    """The names of the allowed concepts. `taught` holds further names, each with its concept's row."""
    synonyms = ontology.synonyms
    spoken, words = spoken_ids(ontology)
    is_defined = (
        np.isin(spoken, ontology.edges[:, 0]) if len(spoken) else np.zeros(0, bool)
    )  # the rest are merely cited
    parts = [
        (texts(name for name, _ in taught), np.array([row for _, row in taught], np.int32), _all(TAUGHT, len(taught))),
        (ontology.column("label"), np.arange(len(ontology), dtype=np.int32), _all(LABEL, len(ontology))),
        (words.filter(is_defined), spoken[is_defined].astype(np.int32), _all(LABEL, is_defined.sum())),
        (texts(synonyms["text"]), to_numpy(synonyms["concept"]), to_numpy(synonyms["scope"]) + np.int8(SYNONYM)),
    ]
    if allowed is not None:
        parts = [(names.filter(kept := allowed[rows]), rows[kept], sources[kept]) for names, rows, sources in parts]
    for names, rows, sources in list(parts):
        at, derived = _uninvert(names)
        parts.append((derived, rows[at], sources[at]))
    for names, rows, sources in list(parts):
        parts += [(derived, rows[at], sources[at] + np.int8(DERIVED)) for at, derived in _derive(names)]
    columns, concepts, origins = zip(*parts, strict=True)
    return Names(pa.chunked_array(columns, TEXT), np.concatenate(concepts), np.concatenate(origins))


def _all(source: int, size: int) -> Indices:
    return np.full(size, source, np.int8)


def _derive(names: Texts) -> Iterator[tuple[Indices, Texts]]:
    """What each rule makes, with the names that it was made from."""
    endings = "|".join(ending for _, ending, _ in _RULES)
    likely = np.flatnonzero(to_numpy(pc.match_substring_regex(names, f"(?i)(?:{endings})$")))
    names = names.take(likely)
    for start, ending, rewrites in _RULES if len(likely) else ():
        pattern = f"(?i)^{start}{ending}$"
        fits = to_numpy(pc.match_substring_regex(names, pattern))
        yield from ((likely[fits], pc.replace_substring_regex(names.filter(fits), pattern, new)) for new in rewrites)


def _uninvert(names: Texts) -> tuple[Indices, Texts]:
    """Which names are like "Leukemia, Myeloid, Acute", and these as "Acute Myeloid Leukemia"."""
    at = np.flatnonzero(to_numpy(pc.match_substring_regex(names, ", ")))
    parts = pc.split_pattern(names.take(at), ", ")
    bounds = to_numpy(parts.offsets)
    backwards = np.repeat(bounds[:-1] + bounds[1:] - 1, np.diff(bounds)) - np.arange(bounds[-1])
    turned = pc.binary_join(pa.ListArray.from_arrays(bounds, parts.values.take(backwards)), pa.scalar(" ", TEXT))
    return at, turned
