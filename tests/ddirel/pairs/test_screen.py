import pytest

import ddirel
from ontoembed import SettingError

TEXT = "We compared aspirin and codeine. Avoid heparin with digoxin."


def test_the_screen_spares_the_classifier_only_where_mentions_are_not_wanted(cues, corpus, tmp_path):
    ddirel.train(corpus, "cues", output=tmp_path / "model", screen=0.4)
    model = ddirel.load(tmp_path / "model")
    [whole], [screened] = model.predict(TEXT), model.relate([TEXT], all_mentions=False)
    assert [mention.text for mention in whole.mentions] == ["aspirin", "codeine", "heparin", "digoxin"]
    assert [mention.text for mention in screened.mentions] == ["heparin", "digoxin"]
    assert screened.relations == whole.relations != ()
    assert len(next(model.relate([TEXT], min_probability=0, all_mentions=False)).relations) == 2


def test_relations_across_sentences_cannot_be_screened(cues, abstracts):
    with pytest.raises(SettingError, match="Leave it out"):
        ddirel.train(abstracts, "cues", screen=0.1)
