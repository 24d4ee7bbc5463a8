from dataclasses import replace

import pytest

from ddirel import Knowledge
from ddirel.data.sentences import with_sentences
from ddirel.mentions.implied import add_anaphors, add_subject, tag_subject


def label(annotate, marked, subject="Zelvora"):
    return with_sentences(replace(annotate("1", marked), subject=subject))


def test_the_subject_is_implied_only_in_sentences_that_name_something_else(annotate):
    document = label(annotate, "Store dry. Avoid [aspirin]. Avoid [ZELVORA XR] with [heparin].")
    [implied] = [mention for mention in add_subject(document, Knowledge(), "drug").mentions if mention.implied]
    assert implied.text == "Zelvora"
    assert implied.spans == ((11, 11),)


def test_the_commonest_name_of_a_label_is_its_subject_too(annotate):
    document = label(annotate, "[Zorvatinib] helps. " * 6 + "Avoid [aspirin].")
    kinship = {mention.name: mention.to_subject for mention in add_subject(document, Knowledge(), "drug").mentions}
    assert kinship == {"zorvatinib": "same", "zelvora": "same", "aspirin": None}


def test_each_name_of_a_subject_is_tagged(annotate):
    document = label(annotate, "ZELVORA holds zorvatinib and [codeine].", "Zelvora (zorvatinib and codeine)")
    assert [mention.text for mention in tag_subject(document, "drug").mentions] == ["ZELVORA", "zorvatinib", "codeine"]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Rifampin] is an inducer. It lowers [codeine] levels.", [("It", "Rifampin")]),
        ("We gave [rifampin]. Later the drug lowered [codeine] levels.", [("the drug", "rifampin")]),
        ("[Codeine] was given. [Rifampin] halved its AUC.", [("its", "Codeine")]),
        ("[Rifampin] is an inducer. It is known that [codeine] is cleared fast.", []),
        ("We gave [rifampin] or [aspirin]. It lowered [codeine] levels.", []),
        ("[Rifampin] is an inducer. Then we waited. It lowered [codeine] levels.", []),
        ("[Rifampin] is an inducer. As [codeine] is safe, it was given.", []),
    ],
)
def test_it_stands_for_what_the_sentence_before_is_plainly_about(annotate, marked, expected):
    document = add_anaphors(with_sentences(annotate("1", marked)))
    assert [(document.text[m.start : m.end], m.text) for m in document.mentions if m.implied] == expected
