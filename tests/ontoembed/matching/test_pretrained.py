import json
import string

import numpy as np
import pytest

import ontoembed
from ontoembed.matching.pretrained import encode_texts

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")


@pytest.fixture
def encoder(tmp_path):
    """A tiny BERT with random weights, which spells each word out."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(tmp_path)
    return tmp_path


def states(folder, text):
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    return transformers.AutoModel.from_pretrained(folder)(**tokens).last_hidden_state[0].detach().numpy()


@pytest.mark.parametrize("mean", [False, True])
def test_a_text_gets_its_first_token_or_the_mean_that_the_model_asks_for(encoder, mean):
    if mean:
        (encoder / "1_Pooling").mkdir()
        (encoder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_mean_tokens": True}))
    expected = states(encoder, "fever").mean(axis=0) if mean else states(encoder, "fever")[0]
    vectors = encode_texts(["a much longer text", "fever"], str(encoder))
    np.testing.assert_allclose(vectors[1], expected / np.linalg.norm(expected), atol=1e-5)


def test_an_encoder_changes_the_evidence_for_a_link(drugs, encoder):
    [[alone]] = ontoembed.Matcher(drugs).link(["oral warfarin"], count=1)
    [[helped]] = ontoembed.Matcher(drugs, encoder=str(encoder)).link(["oral warfarin"], count=1)
    assert helped.id == alone.id
    assert helped.score != alone.score
    assert not helped.calibrated


def test_a_missing_encoder_is_named(tmp_path):
    with pytest.raises(ontoembed.Error, match="Cannot load the encoder"):
        encode_texts(["fever"], str(tmp_path))
