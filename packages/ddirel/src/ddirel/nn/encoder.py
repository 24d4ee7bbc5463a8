"""Hugging Face encoders and their tokenizers, set up to be quick on a CPU."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Encoding
from torch import Tensor, nn

from ddirel.nn.dropout import Dropout
from ddirel.nn.hub import encoder_folder
from ontoembed import InputError, ResourceError
from ontoembed.core.arrays import Ints

_CONJUNCTIONS = {"and", "or", "nor"}
_NEW_RATE = 1e-3


class Tokenizer:
    """Gives tokens with their offsets, and never truncates."""

    def __init__(self, pretrained: Any) -> None:
        self.pretrained = pretrained
        self._backend = pretrained.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        sample = self._backend.encode("a")
        own = np.flatnonzero(np.logical_not(sample.special_tokens_mask))
        self.prefix: list[int] = sample.ids[: own[0]]
        self.suffix: list[int] = sample.ids[own[-1] + 1 :]
        self.marker: int = pretrained.mask_token_id or pretrained.unk_token_id or 0

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        return list(self._backend.encode_batch(texts, add_special_tokens=False))

    def wrap(self, tokens: Ints) -> Ints:
        """The tokens between those that start and end an input."""
        return np.concatenate([self.prefix, tokens, self.suffix]).astype(np.int64)

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        """For each token, whether it is more than punctuation, a conjunction or the marker."""
        vocabulary = self._backend.get_vocab()
        flags = np.zeros(max(vocabulary.values()) + 1, dtype=bool)
        for token, index in vocabulary.items():
            word = token.lstrip("#Ġ▁").lower()
            flags[index] = word.isalnum() and word not in _CONJUNCTIONS
        flags[self.marker] = False
        return flags


class Encoder(nn.Module):
    """A pretrained encoder whose word embeddings stay fixed: updating them would be most of the optimiser's work."""

    def __init__(self, name: str, layers: int | None = None) -> None:
        """`layers` keeps at most so many of the lower layers."""
        super().__init__()
        folder = encoder_folder(name)
        try:
            with _silent():
                config = transformers.AutoConfig.from_pretrained(folder)
                if layers and config.num_hidden_layers > layers and not hasattr(config, "layer_types"):
                    config.num_hidden_layers = layers
                # The fused attention kernel is three times slower backwards, in bf16 on a CPU.
                self.model = transformers.AutoModel.from_pretrained(
                    folder, config=config, dtype=torch.float32, attn_implementation="eager"
                )
                self.tokenizer = Tokenizer(transformers.AutoTokenizer.from_pretrained(folder))
        except (OSError, ValueError, AttributeError, SafetensorError) as error:
            cause = str(error).partition("\n")[0]
            raise ResourceError(
                f"{name} cannot be loaded as an encoder: {cause} Copy it again, or choose another."
            ) from error
        if config.is_encoder_decoder:
            raise ResourceError(f"{name} is an encoder with a decoder. Choose a plain encoder, such as BERT.")
        self.set_dropout(0.1)
        self.words.requires_grad_(False)
        self.width: int = config.hidden_size
        self.longest: int = getattr(config, "max_position_embeddings", 512) - 4
        """The most tokens of text in one input."""
        self.word_norm = float(self.words.weight.norm(dim=1).mean())

    def set_dropout(self, share: float) -> None:
        """Everywhere but on the attention weights, where it costs much and brings little."""
        for path, module in list(self.model.named_modules()):
            if isinstance(module, nn.Dropout | Dropout):
                on_attention = path.endswith(("self.dropout", "attn.dropout"))
                self.model.set_submodule(path, Dropout(0.0 if on_attention else share))

    @property
    def words(self) -> nn.Embedding:
        embedding: nn.Embedding = self.model.get_input_embeddings()
        return embedding

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """(windows, tokens, width), from embedded tokens and the mask of those that are not padding."""
        states: Tensor = self.model(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        return states


def parameter_groups(network: nn.Module, encoder: Encoder, rate: float) -> dict[float, list[nn.Parameter]]:
    """The parameters to train by learning rate: `rate` for the encoder's, and a higher one for the new."""
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad and "pooler" not in name:
            groups.setdefault(rate if name.startswith("encoder.") else _NEW_RATE, []).append(parameter)
    return groups


def save_network(network: nn.Module, encoder: Encoder, folder: Path) -> None:
    """Save a network that has an `encoder`. The encoder's folder is one that `--encoder` takes."""
    with _silent():
        encoder.model.save_pretrained(folder / "encoder")
        encoder.tokenizer.pretrained.save_pretrained(folder / "encoder")
    own = {name: value for name, value in network.state_dict().items() if not name.startswith("encoder.")}
    save_file(own, folder / "head.safetensors")
    for path in folder.rglob("*.safetensors"):
        path.chmod((folder / "encoder" / "config.json").stat().st_mode)  # safetensors ignores the umask


def load_head(network: nn.Module, folder: Path) -> None:
    """Load all that `save_network` saved but the encoder."""
    try:
        network.load_state_dict(network.state_dict() | load_file(folder / "head.safetensors"))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{folder} is damaged ({str(error)[:200]}). Copy the model again, or retrain.") from error


@contextmanager
def _silent() -> Iterator[None]:
    """Without transformers' progress bars, and its reports on the pretraining layers that we leave out."""
    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
