import dataclasses

import pytest

import ddirel
from ddirel import hooks
from ddirel.candidates import find_candidates
from ddirel.models.papers.features.pairs import Pairs
from ddirel.models.papers.settings import Selection
from ddirel.schema import Schema
from ddirel.sentences import with_sentences
from ontoembed.support.settings import names_of

SMALL = {"epochs": 2, "units": 12, "word_dim": 16, "concept_dim": 8, "learning_rate": 0.03, "dropout": 0.1}


@pytest.fixture(scope="session")
def small(resources, encoder):
    """Trains a model that is small enough to take a fraction of a second."""

    def train(corpus, model, **options):
        offered = SMALL | resources | {"encoder": encoder, "input_dropout": 0.1}
        own = {name: offered[name] for name in names_of(hooks.models()[model].settings) if name in offered}
        return ddirel.train(corpus, model, **{"tagger": False, "precision": "fp32"} | own | options)

    return train


@pytest.fixture(scope="session")
def pairs_of(annotate):
    """The pairs of drugs in a marked text, or in a document."""
    outcomes = ((), (("effect", False),))
    schema = Schema(("effect",), ("drug", "dose"), (("drug", "drug"),), ("effect",), "window", 5000, outcomes)

    def pairs(text, **selection):
        document = with_sentences(annotate("d", text) if isinstance(text, str) else text)
        return Pairs([find_candidates(document, schema)], schema, Selection(**{"filtering": False} | selection))

    return pairs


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
