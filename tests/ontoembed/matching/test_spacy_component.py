import numpy as np
import pytest

import ontoembed

spacy = pytest.importorskip("spacy")
pytest.importorskip("ontoembed.spacy_component")


@pytest.fixture
def model(terms, tmp_path):
    ontoembed.Embedding(terms, np.arange(len(terms), dtype=np.float32)[:, None] * np.ones(2, np.float32)).save(
        tmp_path / "model"
    )
    return str(tmp_path / "model")


def facts(spans):
    return [(span.text, span._.concept_id, span._.concept_label, span._.concept_vector.tolist()) for span in spans]


def test_spans_carry_their_concept_and_vector_through_saving(model, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("ontoembed", config={"source": model, "matching": {"subtree": "drug"}})
    nlp.to_disk(tmp_path / "pipeline")
    empty, doc = spacy.load(tmp_path / "pipeline").pipe(["", "😀 Acetylsalicylic acid in water."])
    copy = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert facts(copy.spans["concepts"]) == [("Acetylsalicylic acid", "T:05", "aspirin", [5, 5])]
    assert len(empty.spans["concepts"]) == 0
    assert doc[:1]._.concept_id is None


def test_the_entities_of_another_component_are_linked(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "DRUG", "pattern": p} for p in ("aspirin sodium", "zzz")])
    nlp.add_pipe("ontoembed", config={"source": model, "link_entities": True})
    entities = nlp("aspirin sodium and zzz").ents
    assert [(entity.label_, entity.kb_id_) for entity in entities] == [("DRUG", "T:05"), ("DRUG", "")]
    assert facts(entities[:1]) == [("aspirin sodium", "T:05", "aspirin", [5, 5])]


def test_an_ontology_gives_ids_without_vectors(terms_file):
    nlp = spacy.blank("en")
    nlp.add_pipe("ontoembed", config={"source": str(terms_file)})
    doc = nlp("aspirin")
    assert [(span.kb_id_, span._.concept_vector) for span in doc.spans["concepts"]] == [("T:05", None)]


@pytest.mark.parametrize("link_entities", [False, True])
def test_spans_say_what_the_text_denies(terms_file, link_entities):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "DRUG", "pattern": "aspirin"}])
    nlp.add_pipe("ontoembed", config={"source": str(terms_file), "link_entities": link_entities})
    first, second = nlp.pipe(["No aspirin. Then aspirin.", "Her mother takes aspirin."])
    assert [span._.concept_negated for span in first.spans["concepts"]] == [True, False]
    assert [span._.concept_family for span in second.spans["concepts"]] == [True]
