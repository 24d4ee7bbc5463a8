import json
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csgraph
from scipy.stats import spearmanr

import ontoembed
from ontoembed import NewConcept
from ontoembed.core.matrices import unit
from ontoembed.matching import pretrained
from ontoembed.methods.text_graph import landmarks
from ontoembed.methods.text_graph.tokens import Tokens
from ontoembed.ontology.columns import texts


def labels(neighbours):
    return [neighbour.label for neighbour in neighbours]


def buckets(values, kind):
    rows, hashed = getattr(Tokens(texts(values)), kind)()
    return [hashed[rows == row].tolist() for row in range(len(values))]


@given(st.lists(st.text(max_size=12), max_size=5), st.sampled_from(["words", "pairs", "trigrams"]))
def test_a_texts_tokens_do_not_depend_on_the_texts_beside_it(values, kind):
    assert buckets(values, kind) == [buckets([value], kind)[0] for value in values]


def test_words_ignore_case_punctuation_and_how_accents_are_stored():
    same, composed, decomposed, other, japanese = buckets(
        [
            "beta blocker café",
            "Beta-BLOCKER, Café",
            unicodedata.normalize("NFD", "beta blocker café"),
            "abet",
            "心不全",
        ],
        "words",
    )
    assert same == composed == decomposed
    assert len({*same, *other, *japanese}) == 7


@given(st.lists(st.tuples(st.integers(0, 89), st.integers(0, 89)), min_size=1, max_size=150))
def test_the_search_from_all_landmarks_at_once_equals_scipys(graph, pairs):
    ontology = graph([(f"{a:02}", "is_a", f"{b:02}") for a, b in pairs], [f"{n:02}" for n in range(90)])
    paths = csgraph.shortest_path(ontology.graph, unweighted=True)[:, :70]
    paths[np.isinf(paths)] = paths[np.isfinite(paths)].max() + 1
    assert np.array_equal(landmarks.Distances(ontology.graph, np.arange(70)).steps(slice(None)), paths)


def test_cosine_follows_path_distance_without_labels_or_relations(graph):
    rng = np.random.default_rng(0)
    ontology = graph([(f"X:{n:04}", "is_a", f"X:{rng.integers(n):04}") for n in range(1, 300)])
    vectors = unit(ontoembed.train(ontology).vectors)
    paths = csgraph.shortest_path(ontology.graph, unweighted=True)
    assert np.mean([spearmanr(paths[row], -vectors @ vectors[row]).statistic for row in range(0, 300, 10)]) > 0.8


@pytest.mark.parametrize("text", [True, False])
def test_siblings_get_different_vectors(drugs, text):
    assert len(np.unique(ontoembed.train(drugs, text=text).vectors, axis=0)) == len(drugs)


@pytest.mark.parametrize(
    ("organs", "kinds", "pattern"),
    [
        (["heart", "liver", "kidney", "lung"], ["failure", "cancer", "injury", "infection"], "{} {}"),
        (["сердца", "печени", "почки", "лёгкого"], ["отказ", "рак", "травма", "инфекция"], "{1} {0}"),
        (["心", "肝", "肾", "肺"], ["衰竭", "癌症", "损伤", "感染"], "{}{}"),
    ],
)
def test_text_supplies_a_missing_parent_in_any_language(graph, organs, kinds, pattern):
    names = {f"O:{o}": organ for o, organ in enumerate(organs)} | {f"K:{k}": kind for k, kind in enumerate(kinds)}
    edges = []
    for o, organ in enumerate(organs):
        for k, kind in enumerate(kinds):
            names[f"D:{o}{k}"] = pattern.format(organ, kind)
            edges += [(f"D:{o}{k}", "is_a", f"O:{o}")] + [(f"D:{o}{k}", "is_a", f"K:{k}")] * (o != k)
    embedding = ontoembed.train(graph(edges, labels=names))
    cosines = unit(embedding[[f"D:{n}{n}" for n in range(4)]]) @ unit(embedding[[f"K:{n}" for n in range(4)]]).T
    assert cosines.argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_without_edges_text_alone_places_concepts(graph):
    names = {"a": "renal failure", "b": "acute renal failure", "c": "lung cancer", "d": "small cell lung cancer"}
    embedding = ontoembed.train(graph([], names, names))
    assert [embedding.similar(concept, 1)[0].id for concept in names] == ["b", "a", "d", "c"]


def test_with_neither_edges_nor_text_there_is_nothing_to_learn(graph):
    with pytest.raises(ontoembed.InputError, match="noise"):
        ontoembed.train(graph([], ["X:001", "X:002"]))


def test_a_single_concept_gets_a_vector(graph):
    assert ontoembed.train(graph([], ["X:001"])).vectors.any()


def test_a_relation_that_is_not_chosen_has_no_effect(graph):
    tree = [("a", "is_a", "b"), ("c", "is_a", "b"), ("d", "is_a", "c")]
    chosen = ontoembed.train(graph([*tree, ("a", "r", "d")]), relations=["is_a"])
    assert np.array_equal(chosen.vectors, ontoembed.train(graph(tree)).vectors)
    assert len(chosen.ontology.edges) == 4


def test_a_new_concept_lands_beside_its_parent_and_siblings(drug_vectors):
    vector = drug_vectors.encode(NewConcept("bisoprolol", ["beta blocker"]))
    assert set(labels(drug_vectors.similar(vector, 4))) == {"beta blocker", "propranolol", "atenolol", "metoprolol"}


def test_free_text_finds_what_it_describes(drug_vectors):
    vectors = drug_vectors.encode(["rosuvastatin", "an antifungal triazole"])
    assert "statin" in drug_vectors.similar(vectors[0], 1)[0].label
    assert "azole" in drug_vectors.similar(vectors[1], 1)[0].label


def test_a_concept_is_encoded_alike_alone_and_in_a_batch(drug_vectors):
    batch = ["oxacillin", NewConcept(parents="statin"), NewConcept("x", ["opioid", "sedative"], "An opioid.", ["y"])]
    np.testing.assert_allclose(drug_vectors.encode(batch), [drug_vectors.encode(new) for new in batch], atol=1e-5)


def test_text_that_shares_nothing_gets_zeros_and_no_neighbours(drug_vectors):
    assert not drug_vectors.encode("ЖЖЖ").any()
    with pytest.raises(ontoembed.InputError, match="shares nothing"):
        drug_vectors.similar(drug_vectors.encode("ЖЖЖ"))


def test_a_model_without_text_encodes_from_parents_alone(drugs):
    embedding = ontoembed.train(drugs, text=False)
    assert embedding.similar(embedding.encode(NewConcept(parents="statin")), 1)[0].label == "statin"
    with pytest.raises(ontoembed.SettingError, match="without text"):
        embedding.encode("pravastatin")


def test_a_pretrained_encoder_places_words_that_the_ontology_lacks(drugs, monkeypatch, tmp_path):
    def encode_texts(texts, encoder):
        """Stands in for a model that knows one Russian word."""
        assert encoder == "a-model"
        return np.array([[1, 0] if "opioid" in text or "ЖЖЖ" in text else [0, 1] for text in texts], np.float32)

    monkeypatch.setattr(pretrained, "encode_texts", encode_texts)
    ontoembed.train(drugs, encoder="a-model").save(tmp_path / "model")
    embedding = ontoembed.load(tmp_path / "model")
    assert embedding.similar(embedding.encode("ЖЖЖ"), 1)[0].id in embedding.select(subtree="opioid")


def test_an_encoder_without_text_is_refused(drugs):
    with pytest.raises(ontoembed.SettingError, match="no-text"):
        ontoembed.train(drugs, encoder="a-model", text=False)


def test_other_methods_say_that_they_cannot_encode(drugs):
    with pytest.raises(ontoembed.SettingError, match="default method"):
        ontoembed.train(drugs, "opev").encode("oxacillin")


def test_the_shell_encodes_as_python_does(cli, drug_vectors, tmp_path):
    drug_vectors.save(tmp_path / "model")
    new = NewConcept("oxacillin", ["penicillin"])
    neighbours = json.loads(cli("similar", tmp_path / "model", "oxacillin", "--parent", "penicillin", "--json").stdout)
    assert [n["id"] for n in neighbours] == [n.id for n in drug_vectors.similar(drug_vectors.encode(new))]
    encoded = json.loads(cli("encode", tmp_path / "model", "oxacillin", "--parent", "penicillin").stdout)
    np.testing.assert_allclose(encoded["vector"], drug_vectors.encode(new), atol=1e-6)


def test_the_shell_encodes_a_file_of_texts_into_an_export(cli, obo, drug_vectors, tmp_path):
    drug_vectors.save(tmp_path / "model")
    cli("encode", tmp_path / "model", "--texts", obo("oxacillin\n\npravastatin\noxacillin\n"), "-o", tmp_path / "v.npz")
    stored = np.load(tmp_path / "v.npz")
    assert stored["ids"].tolist() == ["oxacillin", "pravastatin"]
    np.testing.assert_allclose(stored["vectors"], drug_vectors.encode(["oxacillin", "pravastatin"]), atol=1e-6)
