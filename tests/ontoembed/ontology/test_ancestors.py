import networkx
import numpy as np
import pytest
from scipy import sparse

from ontoembed.ontology import ancestors


@pytest.mark.parametrize("steps", [1, 3, 64])
@pytest.mark.parametrize("seed", range(3))
def test_ancestors_are_those_that_networkx_reaches(graph, monkeypatch, steps, seed):
    monkeypatch.setattr(ancestors, "STEPS_TOGETHER", steps)
    rng = np.random.default_rng(seed)
    ids = [f"X:{number:02}" for number in range(40)]
    pairs = rng.integers(40, size=(45, 2)).tolist()
    ontology = graph([(ids[child], "is_a", ids[parent]) for child, parent in pairs], ids)
    oracle = networkx.DiGraph(pairs + [(number, number) for number in range(40)])
    sets = rng.random((12, 40)) < 0.04
    expected = sets.copy()
    for row, member in np.argwhere(sets).tolist():
        expected[row, list(networkx.descendants(oracle, member))] = True
    assert (ancestors.with_ancestors(sparse.csr_array(sets), ontology).toarray() == expected).all()
    assert (ancestors.ancestor_counts(sparse.csr_array(sets), ontology) == expected.sum(axis=0)).all()


def test_ancestors_and_descendants_come_nearest_first_and_survive_a_cycle(graph):
    edges = [("a", "is_a", "z"), ("z", "is_a", "b"), ("b", "is_a", "a"), ("a", "part_of", "p")]
    ontology = graph(edges, labels={"a": "aspirin"})
    assert ontology.ancestors("aspirin") == ["z", "b"]
    assert ontology.descendants("a") == ["b", "z"]
    assert ontology.ancestors("p") == []
