import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ddirel
from ddirel.data.sentences import with_sentences
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.spans import encode_tags
from ddirel.mentions.transformer.pieces import make_passages
from ddirel.nn.encoder import Encoder


@pytest.fixture(scope="module")
def tokenizer(encoder):
    return Encoder(encoder).tokenizer


@given(words=st.lists(st.sampled_from(["the", "😀", ",", "[aspirin|a]", "[Zq9 xy|b]", "[5-FU|a]"]), min_size=1))
def test_perfect_tags_give_back_the_mentions(annotate, tokenizer, words):
    document = with_sentences(annotate("1", " ".join(words)))
    [passage], _ = make_passages([document], tokenizer, Knowledge())
    probabilities = np.eye(5)[encode_tags(passage.offsets, document.mentions, "ab")]
    expected = [(m.start, m.end, "ab".index(m.type)) for m in document.mentions]
    assert [span[:3] for span in passage.spans(probabilities, document.text)] == expected
    assert np.r_[*(piece.tagged for piece in passage.pieces(8))].tolist() == list(range(len(passage.tokens)))


def test_a_name_neither_starts_nor_ends_with_a_joining_sign(annotate, tokenizer):
    document = with_sentences(annotate("1", "r[-FSH|a] and[,|a] the [(R)-warfarin (|a]x)"))
    [passage], _ = make_passages([document], tokenizer, Knowledge())
    spans = passage.spans(np.eye(3)[encode_tags(passage.offsets, document.mentions, "a")], document.text)
    assert [document.text[x.start : x.end] for x in spans] == ["FSH", "(R)-warfarin"]


def test_a_sentence_longer_than_the_encoder_is_tagged_to_its_end(model):
    [document] = ddirel.load(model).predict("the level of " * 200 + "aspirin and heparin.")
    assert [mention.text for mention in document.mentions][-2:] == ["aspirin", "heparin"]
