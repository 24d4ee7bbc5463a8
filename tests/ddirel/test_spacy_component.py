import pytest
import spacy
from spacy.tokens import Doc

import ddirel
import ddirel.spacy_component

TEXT = "We compared codeine and heparin. Avoid aspirin with warfarin."


@pytest.fixture
def pipeline(model):
    def make(**config):
        nlp = spacy.blank("xx")
        nlp.add_pipe("ddirel", config={"model": str(model), **config})
        return nlp

    return make


def describe(relations):
    return [(relation.head.text, relation.type, relation.tail.text) for relation in relations]


def test_the_component_gives_what_the_model_does(pipeline, model):
    texts = [TEXT, "", "digoxin raises the level of morphine."]
    docs, documents = list(pipeline().pipe(texts)), ddirel.load(model).predict(texts)
    assert describe(docs[0]._.relations) == [("aspirin", "advise", "warfarin")]
    assert [describe(doc._.relations) for doc in docs] == [describe(document.relations) for document in documents]
    assert docs[0].spans["mentions"][-1].kb_id_ == "DRUG:0048"


def test_relations_survive_saving(pipeline):
    doc = pipeline()(TEXT)
    loaded = Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert describe(loaded._.relations) == [("aspirin", "advise", "warfarin")]


def test_the_entities_of_another_component_can_be_related(pipeline):
    nlp = pipeline(use_entities=True, type_map={"CHEMICAL": "drug"})
    patterns = [{"label": "CHEMICAL", "pattern": name} for name in ("aspirin", "warfarin")]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    doc = nlp(TEXT)
    assert [span.text for span in doc.spans["mentions"]] == ["aspirin", "warfarin"]
    assert describe(doc._.relations) == [("aspirin", "advise", "warfarin")]
