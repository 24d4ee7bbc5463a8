import logging
from dataclasses import dataclass

import numpy as np
import pytest

import ddirel
import ontoembed
from ddirel.knowledge.combined import Knowledge
from ddirel.knowledge.specification import Specification
from ontoembed import InputError, NotFoundError, SettingError

OBO = "[Term]\nid: X:1\nname: opioid\n\n[Term]\nid: X:2\nname: morphine\nis_a: X:1\n"


def test_a_specification_has_a_kind_an_argument_and_options(write):
    parsed = Specification.parse("w2v:a,b.bin,umls-source=A,umls-source=B")
    assert parsed == Specification("w2v", "a,b.bin", {"umls_source": ["A", "B"]})
    assert Specification.parse("C:/x.obo") == Specification("ontoembed", "C:/x.obo")
    odd = str(write("a,dim=3.obo", ""))
    assert Specification.parse(odd) == Specification("ontoembed", odd)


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


def test_labels_ancestors_and_names_come_from_the_source_that_knows_the_id(write):
    other = write("other.obo", "[Term]\nid: Y:1\nname: heparin\nalt_id: Y:0\nnamespace: medicine\n")
    knowledge = Knowledge.open([f"random:{write('o.obo', OBO)},dim=2", f"random:{other},dim=2"])
    assert knowledge.labels(["Y:0", "X:2", "Z:1"]) == ["heparin", "morphine", ""]
    assert knowledge.types(["Y:1", "Z:1"]) == [{"medicine"}, set()]
    assert knowledge.ancestors(["X:2", "Z:1"]) == [["X:1"], []]
    assert knowledge.lookup("Opioids") == "X:1"
    assert knowledge.lookup("heparin") == "Y:1"
    assert knowledge.is_a("X:2", "X:1")
    assert knowledge.is_a("Y:1", "Y:0")
    assert knowledge.is_a("Z:1", "Z:1")
    assert not knowledge.is_a("X:1", "X:2")
    with pytest.raises(NotFoundError, match="Did you mean morphine"):
        knowledge.lookup("morphone")


def test_a_source_without_labels_is_still_asked_by_name():
    knowledge = Knowledge(("initials",), (Initials(),))
    assert knowledge.lookup("Heparin") == "h"
    assert knowledge.labels(["h"]) == [""]


def test_a_mere_likeness_is_no_link_unless_asked_for_and_a_saved_source_remembers_that(write, annotate, tmp_path):
    path = write("o.obo", "[Term]\nid: X:1\nname: carbene\n")
    mentions = annotate("1", "[CARDENE]").mentions
    for option, expected in (("", None), (",linking=loose", "X:1")):
        knowledge = Knowledge.open([f"random:{path},dim=2{option}"])
        knowledge.save(tmp_path / str(expected))
        assert knowledge.link(mentions, []) == [expected]
        assert Knowledge.load(tmp_path / str(expected), knowledge.kinds).link(mentions, []) == [expected]


def test_a_plugin_gets_its_options_as_checked_settings():
    @dataclass(frozen=True)
    class Settings:
        size: int = ddirel.setting(1, "A number.", minimum=1)
        quick: bool = False
        notes: tuple[str, ...] = ()

    class Plugin:
        @ddirel.hookimpl
        def ddirel_knowledge_sources(self):
            return [ddirel.KnowledgeSource("echo", "", lambda _, settings: settings, lambda _: None, Settings)]

    with ddirel.plugged(Plugin()):
        assert Specification.parse("echo:,size=3,quick=yes,notes=a,notes=b").open() == Settings(3, True, ("a", "b"))
        with pytest.raises(SettingError, match="at least 1"):
            Specification.parse("echo:,size=0").open()
        with pytest.raises(SettingError, match="It has: notes, quick, size"):
            Specification.parse("echo:,colour=red").open()


class Initials:
    """A source without ontoembed: a name's concept is its first letter."""

    dim, description, fingerprint = 26, "Initials: free", "1"

    def link(self, mentions, texts=()):
        return [mention.name[:1] for mention in mentions]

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
