"""A saved model of each kind and format version, which every later version must open. Never train these again."""

from pathlib import Path

import pytest

import ddirel
from ddirel.hooks import registry
from ddirel.settings import FORMAT

SAVED = Path(__file__).parent.with_name("saved")
MODELS = [name for name, entry in registry.entries("ddirel_models").items() if entry.plugin == "built-in"]
KINDS = [*MODELS, "concepts"]  # the default model between concepts, with two ontologies and a tagger
NAMES = {f"v{FORMAT.version}-{kind}" for kind in KINDS} | {path.name for path in SAVED.iterdir() if path.is_dir()}
TEXT = "Unlike [codeine], [aspirin] raises the level of [digoxin]. Avoid [heparin] with [warfarin]."


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_saved_model_predicts_as_it_did(
    name, kept, small, corpus, abstracts, annotate, embedding, resources, encoder, tmp_path, monkeypatch
):
    kind = name.partition("-")[2]

    def save(folder):
        monkeypatch.chdir(tmp_path)  # so that the model names no path of this machine
        for link, target in (resources | {"encoder": encoder}).items():
            Path(link).symlink_to(target)
        if kind == "concepts":
            options = {"encoder": "encoder", "precision": "bf16", "ontology": [embedding, embedding]}
            ddirel.train(abstracts, **options).save(folder)
            return
        parsed = {"parser": "parser", "ontology": embedding}
        own = {"zhang": parsed | {"ancestors": "common", "treatment": "a"}, "bo-lstm": parsed | {"wordnet": "wordnet"}}
        own |= {"onepass": {"encoder": "encoder", "tagger": True}, "frozen-bert": {"encoder": "encoder"}}
        small(corpus, kind, **own.get(kind, {})).save(folder)

    def answers(folder):
        model = ddirel.load(folder, device="cpu", precision="fp32")
        document = abstracts[0] if kind == "concepts" else annotate("1", TEXT)
        [found] = model.predict(document.text if model.tagger else document, min_probability=0)
        names = [[r.type, *([m.text, *m.concepts] for m in r.anchors)] for r in found.relations]
        assert names
        return names, [relation.probability for relation in found.relations]

    kept(SAVED / name, answers, save)


def test_the_first_model_of_format_1_predicts_as_it_did():
    model = ddirel.load(SAVED / "v1-onepass", device="cpu", precision="fp32")
    [document] = model.predict("Unlike codeine, aspirin raises the level of digoxin.", min_probability=0)
    assert [r.probability for r in document.relations] == pytest.approx([0.04018, 0.00128, 0.99923], abs=1e-4)
    best = document.relations[-1]
    assert (best.type, best.head.concepts, best.tail.text) == ("mechanism", ("DRUG:0055",), "digoxin")
