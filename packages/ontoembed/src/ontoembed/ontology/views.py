"""An ontology as plain data, for `dump` and `inspect`."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from ontoembed.ontology.columns import to_numpy
from ontoembed.ontology.model import Ontology


def dump(ontology: Ontology) -> dict[str, Any]:
    """Concepts, edges, labels, synonyms and aliases, by id."""
    ids, relations = ontology.ids, ontology.relations
    synonyms: dict[str, list[str]] = {}
    for synonym in ontology.synonyms.to_pylist():
        synonyms.setdefault(ids[synonym["concept"]], []).append(synonym["text"])
    return {
        "concepts": ids,
        "edges": [[ids[s], relations[r], ids[t]] for s, r, t in ontology.edges.tolist()],
        "labels": {concept: label for concept, label in zip(ids, ontology.labels, strict=True) if label},
        "synonyms": synonyms,
        "aliases": {alias["text"]: ids[alias["concept"]] for alias in ontology.aliases.to_pylist()},
    }


def summary(ontology: Ontology) -> dict[str, Any]:
    """Counts of what was read, and of what was not."""
    from scipy.sparse import csgraph

    linked = np.diff(ontology.graph.indptr) > 0
    _, components = csgraph.connected_components(ontology.parents, connection="strong")
    per_relation = np.bincount(ontology.edges[:, 1], minlength=len(ontology.relations))
    return {
        "concepts": len(ontology),
        "labels": int(to_numpy(pc.not_equal(ontology.column("label"), "")).sum()),
        "definitions": int(to_numpy(pc.not_equal(ontology.column("definition"), "")).sum()),
        "synonyms": len(ontology.synonyms),
        "old ids": len(ontology.aliases),
        "xrefs": len(ontology.xrefs),
        "roots": int((linked & (np.diff(ontology.parents.indptr) == 0)).sum()),
        "isolated": int((~linked).sum()),
        "is_a cycles": int((np.bincount(components) > 1).sum()),
        "edges": dict(zip(ontology.relations, per_relation.tolist(), strict=True)),
        **ontology.info,
    }
