"""The contract that every method keeps. Plugin authors run it on theirs: `check_method("name")`."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ontoembed import hooks
from ontoembed.core.contracts import require
from ontoembed.core.matrices import Dense
from ontoembed.data import EXAMPLE
from ontoembed.embedding.model import Embedding, load
from ontoembed.embedding.new_concepts import NewConcept
from ontoembed.embedding.search import nearest
from ontoembed.methods.training import train
from ontoembed.ontology.model import Ontology, distinct_edges
from ontoembed.readers.loading import load_ontology

DIM = 48

_AWKWARD_GRAPHS = {
    "one edge": (2, [(0, 0, 1)]),
    "a cycle": (4, [(0, 0, 1), (1, 0, 2), (2, 0, 0), (3, 0, 0)]),
    "several roots and an isolated concept": (6, [(0, 0, 1), (2, 0, 3), (4, 0, 1), (4, 0, 3)]),
    "no is_a": (4, [(0, 1, 1), (1, 1, 2), (3, 1, 2)]),
    "a long chain": (80, [(at + 1, 0, at) for at in range(79)]),
}


def check_method(name: str, **settings: Any) -> None:
    """Raise `AssertionError` where the method breaks the contract.

    Args:
        name: The method's name.
        **settings: The method's settings, where it needs others than its defaults.
    """
    drugs = load_ontology(EXAMPLE)
    settings = {"dim": DIM, **settings}
    embedding = train(drugs, name, **settings)
    vectors = _check_vectors(embedding, drugs, settings["dim"], "the example")
    require(
        np.array_equal(vectors, _dense_vectors(train(drugs, name, **settings))), "the same seed gives other vectors"
    )

    paths = csgraph.shortest_path(drugs.graph, unweighted=True)
    _, neighbours = nearest(embedding.vectors, vectors, 4, embedding.metric)
    near = np.take_along_axis(paths, neighbours, axis=1)
    require(near[near > 0].mean() < 0.9 * paths.mean(), "neighbours are hardly closer in the graph than others")

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        embedding.save(Path(folder) / "first")
        loaded = load((Path(folder) / "first").rename(Path(folder) / "moved"))
        require(
            loaded.ids == drugs.ids and np.array_equal(_dense_vectors(loaded), vectors), "saving changes the vectors"
        )
        require(loaded.similar("warfarin") == embedding.similar("warfarin"), "saving changes the neighbours")
        if hooks.methods()[name].encode:
            new = NewConcept("bisoprolol", ["beta blocker"])
            require(np.array_equal(loaded.encode(new), embedding.encode(new)), "saving changes what is encoded")

    if not sparse.issparse(embedding.vectors):
        earlier = train(drugs.subset(np.arange(len(drugs) - 1)), name, **settings)
        updated = train(drugs, previous=earlier)
        _check_vectors(updated, drugs, settings["dim"], "a next release")
        require(np.array_equal(updated["warfarin"], earlier["warfarin"]), "a next release moves an unchanged concept")

    for description, (size, edges) in _AWKWARD_GRAPHS.items():
        ontology = replace(drugs.subset(np.arange(size)), edges=distinct_edges(np.array(edges)))
        _check_vectors(train(ontology, name, **settings), ontology, settings["dim"], description)


def _check_vectors(embedding: Embedding, ontology: Ontology, dim: int | None, description: str) -> Dense:
    vectors = _dense_vectors(embedding)
    require(embedding.ids == ontology.ids, f"on {description}, the ids are not the ontology's")
    require(vectors.dtype == np.float32, f"on {description}, the vectors are not float32")
    require(dim in (None, embedding.dim), f"on {description}, the vectors do not have {dim} dimensions")
    require(vectors.any(axis=1).all(), f"on {description}, a concept has no vector")
    return vectors


def _dense_vectors(embedding: Embedding) -> Dense:
    return embedding.rows(np.arange(len(embedding)))
