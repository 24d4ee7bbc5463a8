"""Every registered knowledge source keeps the contract, those of installed plugins too; and a broken one does not."""

import itertools
import pickle

import numpy as np
import pytest

import ddirel
import ontoembed
from ddirel import hooks
from ddirel.knowledge.embedded import EmbeddedOntology
from ddirel.testing import check_source

NAMES = ["aspirin", "beta blocker"]


@pytest.mark.parametrize("kind", hooks.knowledge_sources())
def test_every_source_keeps_the_contract(kind, write, vocabularies):
    words = write("words.txt", "3 2\naspirin 1 0\nbeta 0 1\nblocker 1 1\n")
    names = write("names.csv", "id,name,parent\n1,aspirin,3\n2,beta blocker,3\n")
    arguments = {
        "ontoembed": f"{ontoembed.EXAMPLE},method=opev,dim=8",
        "random": ontoembed.EXAMPLE,
        "drugs": vocabularies,
        "word2vec": f"{words},names={names}",
    }
    if kind not in arguments:
        pytest.skip("what this plugin opens is known only to its own tests")
    check_source(f"{kind}:{arguments[kind]}", NAMES)


def changed(method, change):
    return {method: lambda self, *given: change(getattr(EmbeddedOntology, method)(self, *given), *given)}


def by_name_alone(self, mentions, texts=()):
    return EmbeddedOntology.link(self, [ddirel.Mention(m.id, m.spans, m.type, m.text) for m in mentions])


COUNT = itertools.count()
FAULTS = [
    (changed("link", lambda links, *_: [None] * len(links)), "not an id for each"),
    ({"link": by_name_alone}, "known id loses"),
    (changed("find", lambda texts, _: [[(a, b - 1, c) for a, b, c in matches] for matches in texts]), "find gives"),
    (changed("vectors", lambda vectors, _: vectors.astype(float)), "float32"),
    (changed("vectors", lambda vectors, _: vectors * np.nan), "not finite"),
    (changed("vectors", lambda vectors, concepts: vectors[np.argsort(concepts)]), "place in the batch"),
    (changed("vectors", lambda vectors, _: vectors + next(COUNT)), "same fingerprint"),
    (changed("ancestors", lambda lines, ids: [[c, *line] for c, line in zip(ids, lines, strict=True)]), "repeat"),
    ({"fingerprint": property(lambda _: str(next(COUNT)), lambda *_: None)}, "another fingerprint"),
    (changed("save", lambda _, folder: (folder / "more").write_bytes(pickle.dumps([1, 2]))), "pickle"),
    (
        {"save": lambda self, to: ontoembed.Embedding(self.embedding.ontology, -self.embedding.vectors).save(to)},
        "saving",
    ),
]


@pytest.mark.parametrize(("fault", "message"), FAULTS)
def test_the_contract_catches_a_broken_source(fault, message, embedding):
    broken = type("Broken", (EmbeddedOntology,), fault)

    def load(folder, *_):
        return broken(ontoembed.load(folder), "1")

    class Plugin:
        @ddirel.hookimpl
        def ddirel_knowledge_sources(self):
            return [ddirel.KnowledgeSource("broken", "", load, load)]

    with ddirel.plugged(Plugin()), pytest.raises(AssertionError, match=message):
        check_source(f"broken:{embedding}", NAMES)
