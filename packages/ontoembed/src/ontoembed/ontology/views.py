"""An ontology as plain data, for `dump` and `inspect`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import Indices, to_numpy
from ontoembed.ontology.model import Ontology

EXAMPLES = 5


def dump(ontology: Ontology) -> dict[str, Any]:
    """Concepts, edges, labels, synonyms and aliases, by id."""
    ids, relations = ontology.ids, ontology.relations
    synonyms: dict[str, list[str]] = {}
    for concept, text in _rows(ontology.synonyms):
        synonyms.setdefault(ids[concept], []).append(text)
    return {
        "concepts": ids,
        "edges": [[ids[s], relations[r], ids[t]] for s, r, t in ontology.edges.tolist()],
        "labels": {concept: label for concept, label in zip(ids, ontology.labels, strict=True) if label},
        "synonyms": synonyms,
        "aliases": {old: ids[concept] for concept, old in _rows(ontology.aliases)},
    }


def summary(ontology: Ontology) -> dict[str, Any]:
    """Counts of what was read, and of what was not."""
    from scipy.sparse import csgraph

    linked = np.bincount(ontology.edges[:, ::2].ravel(), minlength=len(ontology)) > 0
    roots = np.flatnonzero(linked & (np.diff(ontology.parents.indptr) == 0))
    _, components = csgraph.connected_components(ontology.parents, connection="strong")
    cyclic = np.flatnonzero(np.bincount(components)[components] > 1)
    per_relation = np.bincount(ontology.edges[:, 1], minlength=len(ontology.relations))
    return {
        "concepts": len(ontology),
        "labels": int(to_numpy(pc.not_equal(ontology.column("label"), "")).sum()),
        "definitions": int(to_numpy(pc.not_equal(ontology.column("definition"), "")).sum()),
        "synonyms": len(ontology.synonyms),
        "old ids": len(ontology.aliases),
        "xrefs": len(ontology.xrefs),
        "roots": len(roots),
        "first roots": _examples(ontology, roots),
        "isolated": int((~linked).sum()),
        "is_a cycles": int((np.bincount(components) > 1).sum()),
        "first concepts in cycles": _examples(ontology, cyclic),
        "edges": dict(zip(ontology.relations, per_relation.tolist(), strict=True)),
        "other names of relations": {name: ", ".join(others) for name, others in ontology.relation_names.items()},
        **ontology.info,
    }


def _rows(table: pa.Table) -> Iterator[tuple[int, str]]:
    return zip(table["concept"].to_pylist(), table["text"].to_pylist(), strict=True)


def _examples(ontology: Ontology, rows: Indices) -> list[str]:
    return [f"{one['id']} {one['label']}".strip() for one in ontology.concepts.take(rows[:EXAMPLES]).to_pylist()]
