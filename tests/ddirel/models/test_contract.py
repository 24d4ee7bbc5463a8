"""Every registered model keeps the contract, those of installed plugins too; and a broken one does not."""

import json
import pickle

import numpy as np
import pytest

import ddirel
from ddirel import hooks
from ddirel.testing import check_model
from ontoembed.core.settings import names_of


@pytest.mark.parametrize("name", hooks.models())
def test_every_model_keeps_the_contract(name, quick, resources):
    taken = names_of(hooks.models()[name].settings)
    check_model(name, **{key: value for key, value in (quick | resources).items() if key in taken})


def test_a_model_from_a_script_keeps_the_contract(cues):
    check_model("cues")


def changing_logits(change):
    return lambda cues: {
        "predict": lambda self, documents: [change(x, documents) for x in cues.predict(self, documents)]
    }


def also_saving(write):
    return lambda cues: {"save": lambda self, folder: (cues.save(self, folder), write(folder))}


def unseeded(cues):
    def fit(cls, task, settings, start=None):
        model = cues.fit(task, settings)
        model.counts = {key: [count + np.random.random() for count in own] for key, own in model.counts.items()}
        return model

    return {"fit": classmethod(fit)}


def forgetful(cues):
    return {"save": lambda self, folder: (folder / "counts.json").write_text(json.dumps({}))}


def by_decision(cues):
    return {
        "predict": lambda self, documents: [
            x[: len(d.decisions)] for d, x in zip(documents, cues.predict(self, documents), strict=True)
        ]
    }


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (changing_logits(lambda logits, _: logits[:, 1:]), "shapes"),
        (changing_logits(lambda logits, _: logits * np.nan), "not finite"),
        (changing_logits(lambda logits, _: logits * 0), "does not learn"),
        (changing_logits(lambda logits, documents: logits * len(documents)), "others in its batch"),
        (by_decision, "shapes"),
        (unseeded, "same seed"),
        (forgetful, "saving changes"),
        (also_saving(lambda folder: (folder / "more").write_bytes(pickle.dumps({"a": 1}))), "pickle"),
        (also_saving(lambda folder: (folder / "more").write_bytes(pickle.dumps({"a": 1}, 2))), "pickle"),
        (also_saving(lambda folder: np.savez_compressed(folder / "more", a=np.array([{}]))), "pickle"),
    ],
)
def test_the_contract_catches_a_broken_model(fault, message, cues):
    with plugin_that_gives(type("Broken", (cues,), fault(cues))), pytest.raises(AssertionError, match=message):
        check_model("broken")


def test_the_contract_catches_a_model_that_keeps_the_corpus(cues):
    class Hoarder(cues):
        @classmethod
        def fit(cls, task, settings, start=None):
            model = super().fit(task, settings)
            model.counts[task.training[0].document.text] = []
            return model

    with plugin_that_gives(Hoarder), pytest.raises(AssertionError, match="text of the corpus"):
        check_model("broken")


def plugin_that_gives(classifier):
    broken = ddirel.Model("broken", "", classifier, hooks.models()["cues"].settings)

    class Plugin:
        @ddirel.hookimpl
        def ddirel_models(self):
            return [broken]

    return ddirel.plugged(Plugin())
