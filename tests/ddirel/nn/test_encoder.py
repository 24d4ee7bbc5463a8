"""Encoders as they are published, each in a tiny copy of its layout."""

import io
import json
import shutil
import subprocess
import sys

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import nn

import ddirel
from ddirel import InputError, ResourceError
from ddirel.nn.encoder import Encoder, load_head, save_network
from ddirel.nn.hardware import make_ready
from ddirel.testing.corpus import SENTENCES

SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 3, "num_attention_heads": 2}
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "aspirin", "Aspirin", "AIDS", "aids"]
TOKENS = torch.tensor([[2, 6, 7, 8, 9, 3], [2, 9, 5, 3, 0, 0]])
FAMILIES = {
    "bert": {},
    "distilbert": {"hidden_dim": 48},
    "roberta": {},
    "electra": {},
    "mpnet": {},
    "modernbert": dict.fromkeys(["bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 2),
    "deberta-v2": {"relative_attention": True, "position_buckets": 8, "position_biased_input": False},
    "longformer": {"attention_window": [4, 4, 8]},
}


def publish(folder, family="bert", words=WORDS, **settings):
    """A folder with a tiny random model and its vocabulary. Returns the model."""
    torch.manual_seed(0)
    settings = SIZES | {"vocab_size": len(words), "pad_token_id": 0, "initializer_range": 0.2} | settings
    model = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(family, **settings))
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    return model.eval()


def states_of(encoder):
    with torch.inference_mode():
        return encoder.eval()(encoder.words(TOKENS), TOKENS > 0)[TOKENS > 0]


def expected_states(model):
    with torch.inference_mode():
        return model(inputs_embeds=model.get_input_embeddings()(TOKENS), attention_mask=(TOKENS > 0).long())[0][
            TOKENS > 0
        ]


def keep_only_the_vocabulary(folder, words):
    for path in folder.glob("tokenizer*"):
        path.unlink()
    (folder / "vocab.txt").write_text("\n".join(words))


def edit_tensors(path, change):
    save_file(change({name: tensor.clone() for name, tensor in load_file(path).items()}), path)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_computes_what_transformers_does(family, tmp_path):
    model = publish(tmp_path, family, **FAMILIES[family])
    torch.testing.assert_close(states_of(Encoder(str(tmp_path))), expected_states(model), atol=1e-4, rtol=0)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_can_be_cut_trained_saved_and_quantised(family, tmp_path):
    publish(tmp_path, family, **FAMILIES[family])
    encoder = Encoder(str(tmp_path), layers=2)
    names = " ".join(encoder.state_dict())
    assert ".1." in names
    assert ".2." not in names

    inputs = encoder.bfloat16().train().words(TOKENS).requires_grad_()
    encoder(inputs, TOKENS > 0)[..., 0].sum().backward()
    assert inputs.grad.isfinite().all()

    encoder.save(tmp_path / "saved")
    loaded = Encoder(str(tmp_path / "saved"))
    exact = states_of(loaded)
    torch.testing.assert_close(exact, states_of(encoder.float()), atol=0.02, rtol=0)
    make_ready(loaded, loaded, "cpu", "int8")
    assert 0 < (states_of(loaded) - exact).norm() / exact.norm() < 0.15


def test_transformers_opens_a_saved_encoder(tmp_path):
    publish(tmp_path)
    encoder = Encoder(str(tmp_path), layers=1)
    encoder.save(tmp_path / "saved")
    model = transformers.AutoModel.from_pretrained(tmp_path / "saved")
    torch.testing.assert_close(states_of(encoder), expected_states(model), atol=1e-4, rtol=0)
    assert transformers.AutoTokenizer.from_pretrained(tmp_path / "saved")("aspirin")["input_ids"] == [2, 6, 3]


def test_biobert_has_no_model_type_old_weights_and_only_a_cased_vocabulary(tmp_path):
    model = publish(tmp_path)
    keep_only_the_vocabulary(tmp_path, WORDS)
    (tmp_path / "config.json").write_text(json.dumps(SIZES | {"vocab_size": len(WORDS)}))
    (tmp_path / "model.safetensors").unlink()
    old_names = {
        "bert."
        + name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta"): tensor
        for name, tensor in model.state_dict().items()
    }
    torch.save(old_names | {"cls.predictions.bias": torch.zeros(len(WORDS))}, tmp_path / "pytorch_model.bin")
    Encoder(str(tmp_path)).save(tmp_path / "saved")
    encoder = Encoder(str(tmp_path / "saved"))
    torch.testing.assert_close(states_of(encoder), expected_states(model), atol=1e-4, rtol=0)
    assert encoder.tokenizer.encode(["AIDS aids"])[0].tokens == ["AIDS", "aids"]
    assert encoder.tokenizer.marker == WORDS.index("[MASK]")


def test_an_uncased_vocabulary_without_settings_lowers_the_case(tmp_path):
    words = [word for word in WORDS if word not in ("Aspirin", "AIDS")]
    publish(tmp_path, words=words)
    keep_only_the_vocabulary(tmp_path, words)
    assert Encoder(str(tmp_path)).tokenizer.encode(["Aspirin"])[0].tokens == ["aspirin"]


@pytest.fixture
def deberta_v3(tmp_path):
    """Its tokenizer is published only as a SentencePiece model."""
    publish(tmp_path, "deberta-v2", vocab_size=80, **FAMILIES["deberta-v2"])
    (tmp_path / "tokenizer.json").unlink()
    (tmp_path / "tokenizer_config.json").write_text('{"do_lower_case": false, "vocab_type": "spm"}')
    (tmp_path / "spm.model").touch()
    return tmp_path


def test_deberta_v3_is_tokenized_as_sentencepiece_does(deberta_v3):
    sentencepiece = pytest.importorskip("sentencepiece")
    model = io.BytesIO()
    pieces = {"pad": "[PAD]", "bos": "[CLS]", "eos": "[SEP]", "unk": "[UNK]"}
    special = {f"{kind}_piece": piece for kind, piece in pieces.items()}
    special |= {f"{kind}_id": number for number, kind in enumerate(pieces)}
    sentences = (template for template, _, _ in SENTENCES)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=sentences, model_writer=model, vocab_size=60, hard_vocab_limit=False, minloglevel=2, **special
    )
    (deberta_v3 / "spm.model").write_bytes(model.getvalue())
    expected = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()).encode("raises the level")
    assert Encoder(str(deberta_v3)).tokenizer.encode(["raises the level"])[0].ids == expected


def test_deberta_v3_names_the_package_that_it_lacks(deberta_v3, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentencepiece", None)
    with pytest.raises(ResourceError, match="pip install sentencepiece"):
        Encoder(str(deberta_v3))


@pytest.mark.parametrize(
    ("family", "settings", "cause"),
    [
        ("gpt2", {"bos_token_id": 2, "eos_token_id": 3}, "left to right"),
        ("t5", {"d_ff": 8, "num_decoder_layers": 1}, "has a decoder"),
    ],
)
def test_a_misfit_is_refused_on_opening(family, settings, cause, tmp_path):
    publish(tmp_path, family, **settings)
    with pytest.raises(ResourceError, match=cause):
        Encoder(str(tmp_path))


@pytest.mark.parametrize("family", ["bert", "roberta"])
@pytest.mark.parametrize(("layers", "fault"), [(2, "missing"), (4, "not this model's")])
def test_the_weights_of_a_model_with_other_layers_are_refused(family, layers, fault, tmp_path):
    publish(tmp_path / "ours", family)
    publish(tmp_path / "other", family, num_hidden_layers=layers)
    shutil.copy(tmp_path / "other" / "model.safetensors", tmp_path / "ours")
    with pytest.raises(InputError, match=fault):
        Encoder(str(tmp_path / "ours"))


def test_the_tokenizer_of_a_larger_model_is_refused(tmp_path):
    publish(tmp_path / "ours")
    publish(tmp_path / "other", words=[*WORDS, "more"])
    shutil.copy(tmp_path / "other" / "tokenizer.json", tmp_path / "ours")
    with pytest.raises(InputError, match="more tokens"):
        Encoder(str(tmp_path / "ours"))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda tensors: {"output.weight": tensors["output.weight"]}, "output.bias, are missing"),
        (lambda tensors: tensors | {"more": torch.zeros(1)}, "not this model's"),
        (lambda tensors: tensors | {"output.bias": torch.zeros(5)}, "another shape"),
    ],
)
def test_a_head_must_have_exactly_its_tensors(change, fault, encoder, tmp_path):
    network = nn.ModuleDict({"encoder": Encoder(encoder), "output": nn.Linear(2, 2)})
    save_network(network, network["encoder"], tmp_path)
    edit_tensors(tmp_path / "head.safetensors", change)
    with pytest.raises(InputError, match=fault):
        load_head(network, tmp_path)


def test_a_saved_bert_runs_without_importing_transformers(encoder):
    code = f"import sys; from ddirel.nn.encoder import Encoder; Encoder({encoder!r}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "torch" in modules
    assert {"transformers", "huggingface_hub"}.isdisjoint(modules)


@pytest.mark.parametrize("family", ["deberta-v2", "longformer", "modernbert", "roberta"])
def test_the_default_model_trains_and_loads_on_other_families(family, encoder, corpus, quick, tmp_path):
    tokenizer = Encoder(encoder).tokenizer
    settings = {"vocab_size": len(tokenizer), "initializer_range": 0.02} | FAMILIES[family]
    publish(tmp_path / "encoder", family, **settings)
    tokenizer.save(tmp_path / "encoder")
    options = quick | {"encoder": tmp_path / "encoder", "epochs": 1, "tagger": family == "longformer"}
    trained = ddirel.train(corpus[:12], output=tmp_path / "model", **options)
    (before,), (after,) = (
        model.predict(corpus[0], min_probability=0)
        for model in (trained, ddirel.load(tmp_path / "model", precision="fp32"))
    )
    assert before.relations
    assert [r.probability for r in after.relations] == pytest.approx(
        [r.probability for r in before.relations], abs=1e-4
    )
