"""Every registered tagger keeps the contract; one that comes trained can too; and a broken one does not."""

import re
from dataclasses import replace

import pytest

import ddirel
from ddirel import hooks
from ddirel.testing import check_tagger
from ddirel.testing.corpus import DRUGS
from ontoembed.core.settings import names_of


class Listed:
    """Stands for a tagger that comes trained, such as one of scispaCy's."""

    @classmethod
    def fit(cls, task, settings, start=None):
        return cls()

    def mention(self, number, match):
        return ddirel.Mention(f"T{number}", (match.span(),), "drug", match[0])

    def tag(self, documents):
        matches = [list(re.finditer("|".join(DRUGS), document.text)) for document in documents]
        return [
            replace(document, mentions=tuple(self.mention(*numbered) for numbered in enumerate(names)))
            for document, names in zip(documents, matches, strict=True)
        ]

    def save(self, folder):
        pass

    @classmethod
    def load(cls, folder, context, settings):
        return cls()


def plugin_that_gives(tagger):
    class Plugin:
        @ddirel.hookimpl
        def ddirel_taggers(self):
            return [ddirel.TaggerModel("listed", "Finds eight drugs", tagger)]

    return ddirel.plugged(Plugin())


@pytest.mark.parametrize("name", hooks.taggers())
def test_every_tagger_keeps_the_contract(name, encoder):
    check_tagger(name, **({"encoder": encoder} if "encoder" in names_of(hooks.taggers()[name].settings) else {}))


def test_a_plugins_tagger_is_saved_and_used(cues, corpus, tmp_path):
    with plugin_that_gives(Listed):
        check_tagger("listed")
        ddirel.train(corpus, "cues", output=tmp_path / "model", tagger_model="listed")
        [document] = ddirel.load(tmp_path / "model").predict("Avoid aspirin with heparin.")
    assert [relation.type for relation in document.relations] == ["advise"]


def changing_mentions(**changes):
    return {"mention": lambda self, number, match: replace(Listed.mention(self, number, match), **changes)}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (changing_mentions(id="T1"), "same id"),
        (changing_mentions(type="CHEMICAL"), "not in the schema"),
        (changing_mentions(text="other"), "the spans of"),
        ({"tag": lambda self, documents: Listed.tag(self, documents)[::-1]}, "same documents"),
        ({"tag": lambda self, documents: [replace(d, mentions=()) for d in documents]}, "does not find"),
    ],
)
def test_the_contract_catches_a_broken_tagger(fault, message):
    with plugin_that_gives(type("Broken", (Listed,), fault)), pytest.raises(AssertionError, match=message):
        check_tagger("listed")
