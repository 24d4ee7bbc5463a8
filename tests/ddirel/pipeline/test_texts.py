from pathlib import Path

import pandas as pd
import pytest
import spacy

import ddirel
from ontoembed import InputError

TEXT = "Avoid aspirin with heparin."


@pytest.fixture(scope="module")
def extractor(model):
    return ddirel.load(model)


@pytest.mark.parametrize(
    "make_texts",
    [
        lambda: pd.DataFrame({"text": [TEXT]})["text"],
        lambda: spacy.blank("en")(TEXT),
        lambda: spacy.blank("en").pipe([TEXT]),
        lambda: ddirel.Document("1", TEXT, mentions=()),
    ],
    ids=["column", "Doc", "Docs", "empty mentions"],
)
def test_other_forms_of_a_text_give_the_same_relations(extractor, make_texts):
    assert extractor.predict(make_texts()) == extractor.predict(TEXT)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (pd.DataFrame({"text": [TEXT]}), "one of its columns"),
        ({"text": TEXT}, "its values"),
        (Path("notes.txt"), "read_corpus"),
        (TEXT.encode(), "not bytes"),
        (pd.Series([TEXT, None]), "Text 2 is .* missing value"),
    ],
)
def test_what_is_no_text_is_refused(extractor, texts, message):
    with pytest.raises(InputError, match=message):
        extractor.predict(texts)


def test_a_missing_value_can_be_skipped_and_the_ids_still_count_it(extractor):
    errors = []
    assert [document.id for document in extractor.predict([None, TEXT], on_error=errors.append)] == ["2"]
    assert len(errors) == 1


def test_mentions_carry_the_labels_of_their_concepts(extractor):
    [document] = extractor.predict("Avoid aspirin with warfarin.")
    assert document.relations[0].tail.labels == ("warfarin",)
