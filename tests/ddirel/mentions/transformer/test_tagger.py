import ddirel


def test_the_tagger_is_as_strict_as_costs_nothing_and_a_saved_one_stays_so(model, unseen):
    extractor = ddirel.load(model)
    assert float(extractor.tagger.threshold) == 0.75
    [found] = extractor.predict(unseen[0].text)
    assert [mention.spans for mention in found.mentions] == [mention.spans for mention in unseen[0].mentions]
    extractor.tagger.threshold.fill_(1.5)
    assert extractor.predict(unseen[0].text)[0].mentions == ()


def test_a_defined_abbreviation_of_a_mention_is_one(model):
    [found] = ddirel.load(model).predict("We compared aspirin (ASN) and heparin. Avoid ASN with codeine.")
    assert [mention.text for mention in found.mentions] == ["aspirin", "ASN", "heparin", "ASN", "codeine"]
