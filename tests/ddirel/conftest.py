"""A tiny encoder made on the spot, and small corpora with rules that it can learn."""

import dataclasses
import json
import re
import string
from dataclasses import dataclass

import numpy as np
import pytest
from click.testing import CliRunner

import ddirel
import ontoembed
from ddirel import hooks
from ddirel.testing.corpus import DRUGS, SENTENCES, annotate, make_corpus
from ontoembed.core.settings import names_of


@pytest.fixture(name="annotate", scope="session")
def annotate_fixture():
    return annotate


@pytest.fixture(scope="session")
def corpus():
    return make_corpus(40, seed=1)


@pytest.fixture(scope="session")
def unseen():
    return make_corpus(10, seed=2)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOEMBED_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = re.findall(r"[a-z]+", " ".join(template for template, _, _ in SENTENCES).lower())
    characters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,", *characters, *(f"##{c}" for c in characters)]
    tokens = list(dict.fromkeys([*tokens, *words, *DRUGS, "drug", "causes", "treats", "rash", "fever", "pain"]))
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokens), max_position_embeddings=68, **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def quick(encoder):
    """Options with which training takes about a second."""
    return {"encoder": encoder, "epochs": 4, "tagger": False, "precision": "fp32", "adversarial": 0.0}


@pytest.fixture(scope="session")
def embedding(tmp_path_factory):
    ontology = ontoembed.load_ontology(ontoembed.EXAMPLE)
    folder = tmp_path_factory.mktemp("embedding")
    ontoembed.Embedding(ontology, np.random.default_rng(0).standard_normal((len(ontology), 8), np.float32)).save(folder)
    return folder


@pytest.fixture(scope="session")
def model(corpus, quick, embedding, tmp_path_factory):
    """The folder of a model with a tagger and an ontology."""
    folder = tmp_path_factory.mktemp("trained") / "model"
    ddirel.train(corpus, ontology=embedding, output=folder, **quick | {"tagger": True, "licence": "CC0"})
    return folder


@pytest.fixture
def run():
    """Run `ddirel ARGS` in this process. A traceback fails the test."""
    from ddirel.cli import main

    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def write(tmp_path):
    """Write a file, with its line ends as given, and return its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


class Cues:
    """A model without torch: it counts which words lie between the mentions of each outcome."""

    fits = 0

    def __init__(self, counts, outcomes):
        self.counts, self.outcomes = counts, outcomes

    @staticmethod
    def between(candidates):
        mentions, text = candidates.mentions, candidates.document.text
        return [text[mentions[a].end : mentions[b].start] for a, b in candidates.pairs]

    @classmethod
    def fit(cls, task, settings, start=None):
        cls.fits += 1
        if settings.fail:
            raise RuntimeError("told to fail")
        counts, outcomes = {}, len(task.context.schema.outcomes)
        for candidates in task.training:
            for key, target in zip(cls.between(candidates), candidates.targets[candidates.groups], strict=True):
                counts.setdefault(key, [0] * outcomes)[0 if target > settings.labels else target] += 1
        task.history[:] = [{"epoch": epoch, "loss": 1 / epoch, "f1": epoch / 4, "seconds": 0} for epoch in (1, 2, 3)]
        return cls(counts, outcomes)

    def predict(self, documents):
        never = [9] + [0] * (self.outcomes - 1)
        rows = [[self.counts.get(key, never) for key in self.between(candidates)] for candidates in documents]
        return [np.log(np.array(own, np.float32).reshape(-1, self.outcomes) + 0.01) for own in rows]

    def save(self, folder):
        (folder / "counts.json").write_text(json.dumps(self.counts))

    @classmethod
    def load(cls, folder, context, settings):
        return cls(json.loads((folder / "counts.json").read_text()), len(context.schema.outcomes))


@pytest.fixture
def cues():
    """Registers the model "cues", which trains at once, and returns its class."""

    @dataclass(frozen=True)
    class Settings:
        labels: int = 99
        fail: bool = False

    class Plugin:
        @ddirel.hookimpl
        def ddirel_models(self):
            return [ddirel.Model("cues", "Counts the words between", Cues, Settings)]

    Cues.fits = 0
    with ddirel.plugged(Plugin()):
        yield Cues


SMALL = {"epochs": 2, "units": 12, "word_dim": 16, "concept_dim": 8, "learning_rate": 0.03, "dropout": 0.1}
WORDNET = {
    "index.noun": "  1 The licence is indented.\nlevel n 2 1 @ 2 0 00000200 00000100\nmouse n 1 0 1 0 00000100\n",
    "data.noun": "  1 The licence.\n00000100 05 n 01 mouse 0 000 | a rodent\n00000200 07 n 01 level 0 000 | a degree\n",
    "noun.exc": "mice mouse\n",
    "index.verb": "level v 1 0 1 0 00000100\nraise v 1 0 1 0 00000300\n",
    "data.verb": "00000100 35 v 01 level 0 000 | flatten\n00000300 30 v 01 raise 0 000 | increase\n",
}


def chain(document):
    """Each word depends on the next, so that a path is the text between its ends."""
    for token in document:
        token.tag_ = {"raises": "VBZ", ",": ","}.get(token.text, "NN")
        token.head, token.dep_ = document[min(token.i + 1, len(document) - 1)], "dep"
    return document


@pytest.fixture(scope="session")
def resources(tmp_path_factory):
    """The options that name the two."""
    import spacy

    parser, wordnet = tmp_path_factory.mktemp("parser"), tmp_path_factory.mktemp("wordnet")
    spacy.Language.component("chain", func=chain)
    pipeline = spacy.blank("xx")
    pipeline.add_pipe("chain")
    pipeline.to_disk(parser)
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"index.{part}", f"data.{part}", f"{part}.exc"):
            (wordnet / name).write_text(WORDNET.get(name, ""))
    return {"parser": str(parser), "wordnet": str(wordnet)}


@pytest.fixture(scope="session")
def small(resources, encoder):
    """Trains a model that is small enough to take a fraction of a second."""

    def train(corpus, model, **options):
        offered = SMALL | resources | {"encoder": encoder, "input_dropout": 0.1}
        own = {name: offered[name] for name in names_of(hooks.models()[model].settings) if name in offered}
        return ddirel.train(corpus, model, **{"tagger": False, "precision": "fp32"} | own | options)

    return train


@pytest.fixture(scope="session")
def abstracts(annotate):
    """As in CDR, concepts are related. The chemical is named twice, and only its second mention tells."""
    documents = []
    for number in range(60):
        verb = ("causes", "treats")[number % 2]
        text = f"On [x{number}|Chemical|C{number}]. Here [it|Chemical|C{number}] {verb} [rash|Disease|D1]."
        document = annotate(str(number), text)
        relations = (ddirel.Relation("R1", "CID", *document.entities),) if verb == "causes" else ()
        documents.append(dataclasses.replace(document, relations=relations))
    return documents
