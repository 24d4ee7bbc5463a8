"""A saved model of each kind and format version, which every later version must open. Never train these again."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

import ddirel
from ddirel.hooks import registry
from ddirel.settings import FORMAT

SAVED = Path(__file__).parent.with_name("saved")
MODELS = [name for name, entry in registry.entries(ddirel.Model).items() if entry.plugin == "built-in"]
DRUGS = SAVED.with_name("knowledge") / "saved" / "v1-drugs"
TEXT = "Unlike [codeine], [aspirin] raises the level of [digoxin]. Avoid [heparin] with [warfarin]."


def names_to_keep():
    """Those that are kept, and those that are due: one for a new model, and one for a new version of the format."""
    names = {path.name for path in SAVED.iterdir() if path.is_dir()}
    versions, kinds = zip(*(name.split("-", 1) for name in names), strict=True)
    current = f"v{FORMAT.version}"
    names |= {f"{current}-{model}" for model in MODELS if model not in kinds}
    return sorted(names if current in versions else names | {f"{current}-interactions"})


def with_qualifiers(document):
    qualifiers = {"mechanism": {"precipitant": "head", "change": "increase"}, "advise": {}}
    relations = [replace(relation, **qualifiers[relation.type]) for relation in document.relations]
    denial = [replace(relation, negated=True) for relation in relations[:1]] if document.id.endswith("0") else []
    return replace(document, relations=(*denial, *relations[len(denial) :]))


@pytest.mark.parametrize("name", names_to_keep())
def test_a_saved_model_predicts_as_it_did(
    name, kept, small, corpus, abstracts, annotate, embedding, resources, encoder, tmp_path, monkeypatch
):
    kind = name.partition("-")[2]

    def save(folder):
        monkeypatch.chdir(tmp_path)  # so that the model names no path of this machine
        for link, target in (resources | {"encoder": encoder}).items():
            Path(link).symlink_to(target)
        if kind == "interactions":  # as the recipe makes it: the drug ontology, a CNN tagger, roles and negation
            options = {"encoder": "encoder", "tagger": True, "tagger_model": "cnn", "distinct": True, "epochs": 4}
            options |= {"screen": 0.05, "raw_threshold": 0.6}
            drugs = ddirel.Knowledge.load(DRUGS, ["drugs"])
            small(list(map(with_qualifiers, corpus)), "onepass", ontology=drugs, **options).save(folder)
            return
        if kind == "concepts":  # the default model between concepts, with two ontologies and a tagger
            options = {"encoder": "encoder", "precision": "bf16", "ontology": [embedding, embedding]}
            ddirel.train(abstracts, **options).save(folder)
            return
        parsed = {"parser": "parser", "ontology": embedding}
        options = {
            "zhang": parsed | {"ancestors": "common", "treatment": "a"},
            "bo-lstm": parsed | {"wordnet": "wordnet"},
        }
        options |= {"onepass": {"encoder": "encoder", "tagger": True}, "frozen-bert": {"encoder": "encoder"}}
        small(corpus, kind, **options.get(kind, {})).save(folder)

    def answers(folder):
        model = ddirel.load(folder, device="cpu", precision="fp32")
        document = abstracts[0] if kind == "concepts" else annotate("1", TEXT)
        [predicted] = model.predict(document.text if model.tagger else document, min_probability=0)
        names = [[r.type, *([m.text, *m.concepts] for m in r.anchors)] for r in predicted.relations]
        if model.schema.qualifiers:
            names += [[relation.precipitant, relation.change] for relation in predicted.relations]
        assert names
        return names, [relation.probability for relation in predicted.relations]

    kept(SAVED / name, answers, save)


def test_a_model_that_does_not_say_how_it_links_still_takes_the_nearest_spelling(annotate):
    knowledge = ddirel.Knowledge.load(SAVED / "v1-concepts" / "knowledge", ["ontoembed"])
    misspelt, right = knowledge.link(annotate("1", "[ketoconasole] [ketoconazole]").mentions, [])
    assert right
    assert misspelt == right


def tensor_files():
    paths = [path for part in ("classifier", "tagger") for path in SAVED.glob(f"*/{part}/**/*.safetensors")]
    return sorted(path.relative_to(SAVED).as_posix() for path in paths if len(load_file(path)) > 1)


@pytest.mark.parametrize("file", tensor_files())
def test_a_model_that_lacks_a_tensor_is_refused(file, resources, tmp_path):
    name = file.partition("/")[0]
    shutil.copytree(SAVED / name, tmp_path / name)
    tensors = load_file(SAVED / file)
    del tensors[min(tensors)]
    save_file(tensors, tmp_path / file)
    with pytest.raises(ddirel.InputError, match="damaged"):
        ddirel.load(tmp_path / name).tagger  # noqa: B018 (it is loaded when it is first used)
