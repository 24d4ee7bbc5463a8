import shutil

import pytest

import ddirel
from ddirel.nn import hub
from ontoembed import InputError


@pytest.fixture
def tagged_model(cues, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "encoder_folder", lambda name: pytest.fail("An encoder was asked for."))
    ddirel.train(corpus, "cues", output=tmp_path / "model")
    return tmp_path / "model"


def test_a_model_without_an_encoder_gets_a_tagger_without_one(tagged_model):
    assert ddirel.load(tagged_model).info.tagger["name"] == "cnn"
    assert [path.name for path in (tagged_model / "tagger").iterdir()] == ["network.safetensors"]


def test_a_long_text_is_tagged_alike_throughout(tagged_model):
    [document] = ddirel.load(tagged_model).predict("Avoid aspirin with heparin. " * 700)
    assert [mention.text for mention in document.mentions] == ["aspirin", "heparin"] * 700


def test_going_on_learns_a_new_name_and_keeps_the_old_ones(tagged_model, annotate):
    corrections = [annotate(str(n), f"We compared [zq] and [aspirin] for {n} days.") for n in range(40)]
    corrected = ddirel.train(corrections, start=tagged_model)
    [document] = corrected.predict("We compared zq and heparin.")
    assert [mention.text for mention in document.mentions] == ["zq", "heparin"]


def test_a_tagger_of_another_model_is_refused(tagged_model, corpus, embedding, tmp_path):
    ddirel.train(corpus, "cues", embedding, tmp_path / "other", tagger_epochs=1)
    shutil.copytree(tmp_path / "other" / "tagger", tagged_model / "tagger", dirs_exist_ok=True)
    with pytest.raises(InputError, match="again"):
        ddirel.load(tagged_model).predict("Avoid aspirin with heparin.")
