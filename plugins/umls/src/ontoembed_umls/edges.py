"""MRREL rows to edges. A row reads "CUI2 is REL of CUI1", and every edge has a second row for the way back."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ontoembed_umls.rrf import CUIS, Array

NOT_EDGES = ("SIB", "AQ", "QB", "XR", "DEL")
"""Siblings, allowed qualifiers, "not related" and deletions."""
_UNNAMED = {"RO": "related_to", "RQ": "possibly_same_as", "SY": "same_as", "RL": "like", "RU": "related_to"}
_ABOUT_PARTS = re.compile(r"(^|_)(part|branch|tributary|segment|component)(_|$)")
_KINDS = 1 << 14
_DOWN, _UP = ("CHD", "RN"), ("PAR", "RB")


def _is_hierarchy(rel: str, rela: str) -> bool:
    """A source's own tree is `is_a` whatever it calls its links, unless they are about parts."""
    if rela in ("isa", "inverse_isa"):
        return True
    if rel in ("CHD", "PAR"):
        return not _ABOUT_PARTS.search(rela)
    return rel in ("RN", "RB") and rela in ("", "mapped_to", "mapped_from")  # as MeSH places its supplementary records


def _names_a_parent(rel: str, rela: str) -> bool:
    """Whether CUI2 is the parent in a row of the hierarchy."""
    return rela == "inverse_isa" or (rela != "isa" and rel in _UP and _is_hierarchy(rel, rela))


class Edges:
    """Collects edges as one number each: subject, target, relation."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._upward: Counter[str] = Counter()
        self._keys = [np.empty(0, np.int64)]

    def add(self, first: Array, second: Array, rel: pa.Array, rela: pa.Array) -> None:
        """Add rows, by the numbers of CUI1 and CUI2, and by REL and RELA."""
        encoded = pc.dictionary_encode(pc.binary_join_element_wise(rel, rela, "|"))
        kinds = [kind.split("|") for kind in encoded.dictionary.to_pylist()]
        kind_of_row = encoded.indices.to_numpy()
        codes = np.array([self._code(*kind) for kind in kinds], np.int64)
        flipped = np.array([_names_a_parent(*kind) for kind in kinds], bool)[kind_of_row]
        subjects, targets = np.where(flipped, first, second), np.where(flipped, second, first)
        self._keys.append((subjects.astype(np.int64) * CUIS + targets) * _KINDS + codes[kind_of_row])

    def distinct(self) -> tuple[Array, pa.Array, Array]:
        """Subjects, relations and targets, with one edge for each row and its mirror image."""
        keys, self._keys = np.concatenate(self._keys), []
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        codes, targets = (keys % _KINDS).astype(np.int16), (keys // _KINDS % CUIS).astype(np.int32)
        subjects = (keys // (_KINDS * CUIS)).astype(np.int32)
        instead = self._preferred_inverses(subjects, codes, targets)[codes]
        doubtful = np.flatnonzero(instead >= 0)
        mirrors = (targets[doubtful].astype(np.int64) * CUIS + subjects[doubtful]) * _KINDS + instead[doubtful]
        order = np.argsort(mirrors)  # searching in order spares the cache
        kept = np.ones(len(keys), bool)
        kept[doubtful[order]] = keys[np.searchsorted(keys, mirrors[order]) % max(len(keys), 1)] != mirrors[order]
        names = pa.array(list(self._codes), pa.string())
        return subjects[kept], pa.DictionaryArray.from_arrays(codes[kept], names), targets[kept]

    def _code(self, rel: str, rela: str) -> int:
        name = "is_a" if _is_hierarchy(rel, rela) else rela or _UNNAMED.get(rel, rel)
        self._upward[name] += (rel in _DOWN) - (rel in _UP)
        return self._codes.setdefault(name, len(self._codes))

    def _preferred_inverses(self, subjects: Array, codes: Array, targets: Array) -> Array:
        """For each relation, the inverse that is kept in its place, or -1.

        Two relations are inverses if they mostly join the same pairs in opposite directions.
        """
        names = list(self._codes)
        pairs = np.minimum(subjects, targets).astype(np.int64) * CUIS + np.maximum(subjects, targets)
        pairs = np.unique(pairs, return_inverse=True)[1]
        shape = (pairs.max(initial=0) + 1, len(names))
        onward, back = (
            sparse.csr_array((np.ones(way.sum(), np.int32), (pairs[way], codes[way])), shape=shape)
            for way in (subjects < targets, subjects > targets)
        )
        shared, counts = (onward.T @ back).toarray(), np.bincount(codes, minlength=len(names))
        overlap = np.triu(shared + shared.T, 1) / np.maximum(np.maximum.outer(counts, counts), 1)

        def preference(code: int) -> tuple[bool, bool, str]:
            """Towards the broader concept, else in the active voice: `has_ingredient`, `may_treat`."""
            name = names[code]
            return self._upward[name] <= 0, name.endswith(("_of", "_by")) or name.startswith("inverse_"), name

        instead = np.full(len(names), -1, np.int16)
        paired = {self._codes.get("is_a")}
        for one, other in sorted(np.argwhere(overlap > 0.5).tolist(), key=lambda pair: -overlap[*pair]):
            if paired.isdisjoint((one, other)):
                paired |= {one, other}
                kept, dropped = sorted((one, other), key=preference)
                instead[dropped] = kept
        return instead
