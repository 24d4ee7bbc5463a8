"""Loads, through transformers, the encoders and tokenizers that are not in the plain form of a saved BERT."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from ddirel.nn.tokenizer import SETTINGS, Tokenizer
from ddirel.nn.weights import refuse_tensors
from ontoembed.core.extras import import_extra

_SETTINGS_PER_LAYER = ("layer_types", "attention_window")


def load_model(folder: Path, stated: Mapping[str, Any], layers: int | None) -> tuple[nn.Module, dict[str, Any]]:
    """The network in fp32 with at most so many `layers`, and its full config. `stated` is the folder's config."""
    config = transformers.AutoConfig.for_model(**stated)
    if config.is_encoder_decoder:
        raise ValueError("it has a decoder, unlike BERT and its kin")
    is_cut = bool(layers and config.num_hidden_layers > layers)
    if is_cut:
        config.num_hidden_layers = layers
        for name in _SETTINGS_PER_LAYER:
            if isinstance(values := getattr(config, name, None), list):
                setattr(config, name, values[:layers])
    with _silence():
        model, report = transformers.AutoModel.from_pretrained(
            folder, config=config, dtype=torch.float32, attn_implementation="eager", output_loading_info=True
        )
    refuse_tensors(folder, [name for name in report["missing_keys"] if "pooler" not in name], "missing")
    if not is_cut:
        # The heads of pretraining are expected to be left over, but no layer is.
        leftover = [name for name in report["unexpected_keys"] if ".layer." in name or "layers." in name]
        refuse_tensors(folder, leftover, "not this model's")
    return model, json.loads(config.to_json_string())


def convert_tokenizer(folder: Path, stated: Mapping[str, Any]) -> Tokenizer:
    """The tokenizer of a folder that has a vocabulary, and no `tokenizer.json`."""
    if any(folder.glob("*.model")):
        import_extra("sentencepiece", "This encoder's tokenizer")
        import_extra("google.protobuf", "This encoder's tokenizer", "protobuf")
    settings = json.loads((folder / SETTINGS).read_bytes()) if (folder / SETTINGS).exists() else {}
    options = {}
    if "do_lower_case" not in settings and (folder / "vocab.txt").exists():
        options["do_lower_case"] = not _is_cased(folder / "vocab.txt")
    with _silence(), tempfile.TemporaryDirectory() as converted:
        config = transformers.AutoConfig.for_model(**stated)
        transformers.AutoTokenizer.from_pretrained(folder, config=config, **options).save_pretrained(converted)
        return Tokenizer(Path(converted))


def _is_cased(vocabulary: Path) -> bool:
    """A few stray capitals occur in uncased vocabularies too."""
    words = [word for word in vocabulary.read_text("utf-8").split() if word.isalpha()]
    return sum(not word.islower() and word.isascii() for word in words) > len(words) / 100


@contextmanager
def _silence() -> Iterator[None]:
    """Without transformers' progress bars, and its reports on the pretraining layers that we leave out."""
    logging: Any = transformers.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()
