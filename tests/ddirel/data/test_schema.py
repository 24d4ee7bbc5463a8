import dataclasses
import json

import pytest

from ddirel import Schema, Sentence
from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ontoembed import SettingError


def schema_of(*documents, **overrides):
    return infer_schema([with_sentences(document) for document in documents], **overrides)


def test_a_label_that_always_follows_the_text_is_still_directed(annotate):
    assert schema_of(annotate("1", "[a] inhibits [b].", ("inhibits", 0, 1))).symmetric == ()


def test_a_label_is_symmetric_if_its_format_says_so(annotate):
    document = annotate("1", "[a] and [b].", ("with", 0, 1))
    declared = dataclasses.replace(document.relations[0], symmetric=True)
    assert schema_of(dataclasses.replace(document, relations=(declared,))).symmetric == ("with",)


def test_a_label_is_symmetric_if_it_is_annotated_both_ways(annotate):
    text = "[a] and [b] for [pain|symptom]."
    schema = schema_of(annotate("1", text, ("with", 0, 1), ("with", 1, 0), ("blocks", 1, 0), ("treats", 0, 2)))
    assert schema.symmetric == ("with",)
    assert schema.type_pairs == (("drug", "drug"), ("drug", "symptom"))
    assert (("blocks", True), ("with", False)) in schema.outcomes


def test_relations_across_sentences_widen_the_scope_to_the_distance_seen(annotate):
    schema = schema_of(annotate("1", "Take [a]. Then [b].", ("after", 0, 1)))
    assert schema.scope == "window"
    assert schema.max_distance == len(". Then ")


def test_overrides_win_and_are_checked(annotate):
    document = annotate("1", "[a] and [b].", ("with", 0, 1))
    schema = schema_of(document, scope="window", symmetric=["with"], max_distance=7)
    assert schema.scope == "window"
    assert schema.symmetric == ("with",)
    assert schema.max_distance == 7
    with pytest.raises(SettingError, match="no label 'without'"):
        schema_of(document, symmetric=["without"])
    with pytest.raises(SettingError, match="relates mentions"):
        schema_of(document, scope="document")


def test_the_corpus_keeps_its_sentences_where_the_rule_would_not_find_them(annotate):
    def given(text):
        document = annotate("1", text, ("with", 0, 1))
        return dataclasses.replace(document, sentences=(Sentence("s0", 0, 8), Sentence("s1", 9, len(document.text))))

    assert schema_of(given("[a] and [b]. Then [c].")).sentences == "found"
    assert schema_of(given("[a] and [b]  then [c]")).sentences == "given"


def test_a_schema_survives_json(corpus):
    schema = schema_of(*corpus)
    assert Schema.from_json(json.loads(json.dumps(dataclasses.asdict(schema)))) == schema
