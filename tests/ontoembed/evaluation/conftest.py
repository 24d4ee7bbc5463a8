import numpy as np
import pytest

import ontoembed
from ontoembed.ontology.model import Ontology, distinct_edges


@pytest.fixture(scope="session")
def linked():
    """An ontology of `size` concepts from (subject, relation, target) numbers; relation 0 is is_a."""

    def make(size, edges):
        named = Ontology.of_ids([f"X:{n:05}" for n in range(size)], [f"concept {n}" for n in range(size)])
        edges = distinct_edges(np.array([edge for edge in edges if edge[0] != edge[2]], int).reshape(-1, 3))
        return Ontology(named.concepts, edges, ("is_a", "has_part", "part_of"))

    return make


@pytest.fixture(scope="session")
def tangled(linked):
    """600 concepts with up to two parents, and a relation that is sometimes restated by its inverse."""
    rng = np.random.default_rng(0)
    edges = [(n, 0, rng.integers(n // 2 + 1)) for n in range(1, 600) for _ in range(2)]
    parts = rng.integers((600, 300), size=(500, 2))
    return linked(600, edges + [(a, 1, b) for a, b in parts] + [(b, 2, a) for a, b in parts[:60]])


@pytest.fixture
def peeking():
    """Registers the method `peek`, which notes what it is given and cannot embed a thing."""
    from ontoembed.methods.builtin import Settings

    class Plugin:
        def __init__(self):
            self.trained_on, self.encoded = [], []

        def fit(self, ontology, settings):
            self.trained_on.append(ontology)
            return ontoembed.Embedding(ontology, np.ones((len(ontology), settings.dim), "f"), state={"a": np.ones(1)})

        def encode(self, embedding, concepts):
            self.encoded.append(concepts)
            return np.ones((len(concepts), embedding.dim), "f")

        @ontoembed.hookimpl
        def ontoembed_methods(self):
            return [ontoembed.Method("peek", "", self.fit, Settings, self.encode)]

    with ontoembed.plugged(plugin := Plugin()):
        yield plugin
