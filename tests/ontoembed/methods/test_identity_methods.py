import numpy as np
import pytest
import torch
from scipy import sparse

import ontoembed
from ontoembed.core.matrices import unit
from ontoembed.methods import identity_sets, oliv
from ontoembed.methods.autoencoder import Autoencoder
from ontoembed.methods.builtin import AutoencoderSettings, OlivSettings
from ontoembed.methods.identity_sets import IdentitySets, SampledSoftmax


@pytest.fixture
def sets(drugs):
    return IdentitySets(ontoembed.identity_matrix(drugs)).matrix


def exact_loss(sets, hidden, outputs):
    targets = torch.tensor(sets.toarray() / sets.sum(axis=1)[:, None], dtype=torch.float32)
    return torch.nn.functional.cross_entropy(hidden @ outputs.T, targets, reduction="sum")


def r_precision(sets, logits):
    return np.mean(
        [row[np.argsort(-scores)[: row.sum()]].mean() for row, scores in zip(sets.toarray(), logits, strict=True)]
    )


def softmax_and_exact_gradients(sets, rows):
    softmax = SampledSoftmax(sets, 16, 0.1, np.random.default_rng(0), torch.device("cpu"))
    hidden, outputs = softmax.start()[rows].mul(0.3).requires_grad_(), softmax.outputs.table.clone().requires_grad_()
    return softmax, hidden.detach(), *torch.autograd.grad(exact_loss(sets[rows], hidden, outputs), [hidden, outputs])


def test_with_every_output_sampled_the_gradients_are_the_exact_softmaxs(sets):
    rows = np.array([3, 11, 20])
    softmax, hidden, of_hidden, of_outputs = softmax_and_exact_gradients(sets, rows)
    columns, fast_of_hidden, fast_of_outputs = softmax.gradients(rows, hidden)
    assert sorted(columns) == list(range(sets.shape[1]))
    torch.testing.assert_close(fast_of_hidden, of_hidden)
    torch.testing.assert_close(fast_of_outputs, of_outputs[columns])


def test_with_few_outputs_sampled_the_mean_gradient_is_close_to_the_exact_one(sets, monkeypatch):
    monkeypatch.setattr(identity_sets, "SAMPLED", 8)
    rows = np.array([3, 11, 20])
    softmax, hidden, exact, _ = softmax_and_exact_gradients(sets, rows)
    mean = torch.stack([softmax.gradients(rows, hidden)[1] for _ in range(500)]).mean(dim=0)
    assert (mean - exact).norm() < 0.05 * exact.norm()


def test_sampled_training_comes_close_to_the_least_possible_exact_loss(sets, monkeypatch):
    monkeypatch.setattr(identity_sets, "SAMPLED", 8)
    monkeypatch.setattr(identity_sets, "BATCH", 4)
    vectors, outputs = oliv.learn(sets, OlivSettings(dim=64, epochs=20))
    entropy = np.log(sets.sum(axis=1)).sum()
    assert exact_loss(sets, torch.tensor(vectors), torch.tensor(outputs)) < 1.1 * entropy
    assert r_precision(sets, vectors @ outputs.T) > 0.98


def test_the_autoencoder_rebuilds_identities_through_a_narrow_code(sets):
    model = Autoencoder(sets, AutoencoderSettings(dim=24))
    model.train(6)
    assert sets.shape[1] == 2 * 24
    assert r_precision(sets, model.codes() @ model.decoder().T) > 0.95


@pytest.mark.parametrize("method", ["oliv", "autoencoder"])
def test_a_root_lies_among_its_children_and_an_isolated_concept_among_all(graph, method):
    triples = [("a", "is_a", "root"), ("b", "is_a", "root"), ("b", "r", "c"), ("c", "is_a", "other")]
    embedding = ontoembed.train(graph(triples, ["alone"]), method, dim=8)
    np.testing.assert_allclose(embedding["root"], embedding[["a", "b"]].mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(embedding["alone"], embedding[["a", "b", "c"]].mean(axis=0), atol=1e-5)


def test_an_ontology_without_edges_is_refused_with_a_way_out(graph):
    with pytest.raises(ontoembed.InputError, match="default method"):
        ontoembed.train(graph([], ["a", "b"]), "oliv")


def test_civ_is_the_identity_matrix_and_stays_sparse_when_saved(drugs, tmp_path):
    ontoembed.train(drugs, "civ").save(tmp_path / "model")
    vectors = ontoembed.load(tmp_path / "model").vectors
    assert sparse.issparse(vectors)
    rows, columns = (vectors != ontoembed.identity_matrix(drugs)).nonzero()
    assert [drugs.labels[row] for row in rows] == [drugs.labels[column] for column in columns] == ["drug", "role"]


def test_reduced_civ_keeps_cosines_when_the_dimension_suffices(drugs):
    identity = ontoembed.identity_matrix(drugs).toarray().astype(float)
    known = identity.any(axis=1)
    full, reduced = unit(identity[known]), unit(ontoembed.train(drugs, "civ", dim=90).vectors[known])
    np.testing.assert_allclose(reduced @ reduced.T, full @ full.T, atol=1e-3)
