"""Small models, with a tiny spaCy pipeline and a tiny WordNet that are made on the spot."""

import dataclasses

import pytest

import ddirel
from ddirel import hooks
from ontoembed.support.settings import names_of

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
