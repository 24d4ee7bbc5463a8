import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ddirel.data.sentences import with_sentences
from ddirel.mentions.transformer.decoys import Decoys

WORDS = st.sampled_from(["raises", "😀", "Done. Then", "[aspirin]", "[folic acid]", "pre[statin]", "[5-FU]"])


@given(words=st.lists(WORDS, min_size=30), seed=st.integers(0, 99))
def test_the_mentions_that_remain_still_point_at_their_names(annotate, words, seed):
    document = with_sentences(annotate("1", " ".join(words)))
    planted = Decoys(["yoga", "##ing", "Ġlondon"], [document]).plant(document, np.random.default_rng(seed))
    assert all(planted.text[m.start : m.end] == m.text for m in planted.mentions)
    assert len(planted.mentions) == sum(map(planted.text.count, ["aspirin", "folic acid", "statin", "5-FU"]))
    assert all(planted.text[sentence.end - 1] == "." for sentence in planted.sentences[:-1])


def test_a_few_words_become_acronyms_or_words_that_the_corpus_never_uses(annotate):
    document = annotate("1", "[aspirin] raises " * 1000)
    planted = Decoys(["aspirin", "yoga"], [document]).plant(document, np.random.default_rng(0))
    words = planted.text.split()
    assert 850 < words.count("raises") < words.count("aspirin") == len(planted.mentions) < 1000
    assert "yoga" in words
    assert any(word.isupper() for word in words)
