import pytest

import ddirel
from ddirel.mentions.transformer.tagger import strictest_threshold


@pytest.mark.parametrize(
    ("scores", "expected"), [((0.9, 0.8, 0.7), 0.5), ((0.9, 0.899, 0.89), 0.625), ((0.9, 0.9, 0.9), 0.75)]
)
def test_the_threshold_is_the_highest_that_costs_no_f1(scores, expected):
    assert strictest_threshold(scores) == expected


def test_only_mentions_above_the_threshold_are_given(model, unseen):
    extractor = ddirel.load(model)
    [found] = extractor.predict(unseen[0].text)
    assert [mention.spans for mention in found.mentions] == [mention.spans for mention in unseen[0].mentions]
    extractor.tagger.threshold.fill_(1.5)
    assert extractor.predict(unseen[0].text)[0].mentions == ()


def test_a_defined_abbreviation_of_a_mention_is_one(model):
    [found] = ddirel.load(model).predict("We compared aspirin (ASN) and heparin. Avoid ASN with codeine.")
    assert [mention.text for mention in found.mentions] == ["aspirin", "ASN", "heparin", "ASN", "codeine"]
