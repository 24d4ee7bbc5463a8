import logging

import numpy as np
import pytest

import ddirel
import ontoembed
from ddirel.knowledge.combined import Knowledge, parse_specification
from ontoembed import InputError, NotFoundError, SettingError

OBO = "[Term]\nid: X:1\nname: opioid\n\n[Term]\nid: X:2\nname: morphine\nis_a: X:1\n"


def test_a_specification_has_a_kind_an_argument_and_options(write):
    assert parse_specification("w2v:a,b.bin,umls-source=A,umls-source=B") == (
        "w2v",
        "a,b.bin",
        {"umls_source": ["A", "B"]},
    )
    assert parse_specification("C:/x.obo") == ("ontoembed", "C:/x.obo", {})
    odd = str(write("a,dim=3.obo", ""))
    assert parse_specification(odd) == ("ontoembed", odd, {})


def test_features_hold_the_vector_and_the_place_in_the_hierarchy(write, annotate):
    knowledge = Knowledge.open([f"random:{write('o.obo', OBO)},dim=4"])
    documents = [annotate("1", "[Morphine] [opioids] [water] [water|drug|X:2]"), annotate("2", "[morphine]")]
    first, second = knowledge.features([document.mentions for document in documents])
    assert first[:, 4:].tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0]]
    assert second[:, 4:].tolist() == [[0, 0, 0]]
    assert np.allclose(np.linalg.norm(first[:, :4], axis=1), [1, 1, 0, 1])
    assert np.array_equal(first[0, :4], first[3, :4])


def test_the_control_of_a_saved_embedding_has_its_concepts_and_size_and_other_vectors(drug_vectors, tmp_path):
    drug_vectors.save(tmp_path / "model")
    (control,) = Knowledge.open([f"random:{tmp_path / 'model'}"]).sources
    vectors = control.vectors(drug_vectors.ids)
    assert vectors.shape == drug_vectors.vectors.shape
    assert abs(np.corrcoef(vectors.ravel(), drug_vectors.vectors.ravel())[0, 1]) < 0.05


def test_an_ontology_is_embedded_once_until_it_changes(write, caplog):
    def embeds(content):
        caplog.clear()
        with caplog.at_level(logging.INFO):
            assert Knowledge.open([f"{write('o.obo', content)},method=oliv,dim=4,epochs=1"]).sources[0].dim == 4
        return "Embedding" in caplog.text

    assert [embeds(OBO), embeds(OBO), embeds(OBO + 'synonym: "MS" EXACT []\n')] == [True, False, True]


@pytest.mark.parametrize(
    ("specification", "error"),
    [
        ("missing.obo", InputError),
        ("nobody:x", NotFoundError),
        (f"{ontoembed.EXAMPLE},dim=big", SettingError),
        (f"{ontoembed.EXAMPLE},colour=red", SettingError),
    ],
)
def test_a_wrong_specification_is_named(specification, error):
    with pytest.raises(error):
        Knowledge.open([specification])


class Initials:
    """A source without ontoembed: a name's concept is its first letter."""

    dim, description, fingerprint = 26, "Initials: free", "1"

    def link(self, mentions, texts=()):
        return [mention.name[0] for mention in mentions]

    def find(self, texts):
        return [[] for _ in texts]

    def vectors(self, concepts):
        return np.eye(26, dtype=np.float32)[[ord(concept) - ord("a") for concept in concepts]]

    def ancestors(self, concepts):
        return [[] for _ in concepts]

    def save(self, folder):
        pass

    @ddirel.hookimpl
    def ddirel_knowledge_sources(self):
        return [ddirel.KnowledgeSource("initials", "First letters", lambda *_: self, lambda _: self)]


def test_the_model_learns_from_a_plugin_what_the_text_does_not_say(annotate, quick, embedding, tmp_path):
    def documents(numbers):
        names = [f"{'az'[number % 2]}{number}" for number in numbers]
        return [annotate(n, f"Avoid [{n}] with [heparin].", *([("r", 0, 1)] if n[0] == "a" else [])) for n in names]

    with ddirel.plugged(Initials()):
        ddirel.train(
            documents(range(120)), ontology=[embedding, "initials:"], output=tmp_path / "m", **quick | {"epochs": 8}
        )
        assert ddirel.evaluate(tmp_path / "m", documents(range(200, 220)))["relations"]["f1"] == 1
