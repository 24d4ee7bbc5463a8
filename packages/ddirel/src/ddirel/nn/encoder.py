"""A Hugging Face encoder with its tokenizer, and the saving and loading of a network that is built on one."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ddirel.nn.bert import Bert, is_plain_bert
from ddirel.nn.dropout import Dropout
from ddirel.nn.hardware import limit_kernel_caches
from ddirel.nn.hub import encoder_folder
from ddirel.nn.tokenizer import RULES
from ddirel.nn.tokenizer import Tokenizer as Tokenizer
from ddirel.nn.weights import check_tensors, damaged, load_tensors, read_tensors, save_tensors
from ontoembed import Error, ResourceError

_CONFIG, _WEIGHTS, _HEAD = "config.json", "model.safetensors", "head.safetensors"
_NEW_RATE = 1e-3
_UNUSED_IN_BERT = ("pooler.", "embeddings.position_ids")


class Encoder(nn.Module):
    """A pretrained encoder whose word embeddings stay fixed: updating them would be most of the optimiser's work.

    Args:
        name: A folder, or a name on the Hugging Face hub.
        layers: Keep at most so many of the lower layers.
        as_stored: Keep the number format of the file, which is quicker than the fp32 that training needs.

    Raises:
        ResourceError: If the encoder cannot be had, or does not work as the models need it to.
        InputError: If its files do not belong together.
    """

    def __init__(self, name: str, layers: int | None = None, *, as_stored: bool = False) -> None:
        super().__init__()
        limit_kernel_caches()
        folder = encoder_folder(name)
        try:
            # Encoders from before 2020, such as BioBERT, do not say their type.
            stated = {"model_type": "bert"} | json.loads((folder / _CONFIG).read_bytes())
            self.model, self.config = _load_model(folder, stated, layers)
            self.tokenizer = _load_tokenizer(folder, stated)
            self.width: int = self.model.config.hidden_size if self._uses_transformers else self.config["hidden_size"]
            self.longest: int = self.config.get("max_position_embeddings", 512) - 4
            """The most tokens of text in one input."""
            self.set_dropout(0.1)
            self.eval()
            if self._uses_transformers:
                self._try_out()
        except Error:
            raise
        except Exception as error:  # each layout in transformers fails in its own way
            cause = str(error).strip().partition("\n")[0].rstrip(".")[:300]
            raise ResourceError(
                f"{name} cannot be loaded as an encoder: {cause}. Copy it again, or choose another."
            ) from error
        if len(self.tokenizer) > self.words.num_embeddings:
            raise damaged(folder, "its tokenizer has more tokens than its weights")
        self.words.requires_grad_(False)
        if not as_stored:
            self.float()

    @cached_property
    def word_norm(self) -> float:
        """The mean length of a word's embedding."""
        return float(self.words.weight.float().norm(dim=1).mean())

    @property
    def _uses_transformers(self) -> bool:
        return not isinstance(self.model, Bert)

    @torch.no_grad()
    def _try_out(self) -> None:
        """Fail now, and not after hours of training, if the model cannot do what is asked of it here."""
        tokens = torch.tensor([[1, 2, 3, 0], [1, 2, 4, 0]]) % self.words.num_embeddings
        states = self(self.words(tokens), torch.tensor([[True, True, True, False]] * 2))
        if states.shape != (*tokens.shape, self.width):
            raise ValueError("it does not give one state for each token")
        if torch.equal(states[0, 0], states[1, 0]):
            raise ValueError("it reads only from left to right, so a mention would not see what follows it")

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
        states: Tensor = self.model(inputs_embeds=inputs, attention_mask=mask)[0]
        return states

    def save(self, folder: Path) -> None:
        """Write a folder in Hugging Face's layout, which `--encoder` takes."""
        folder.mkdir(parents=True)
        (folder / _CONFIG).write_text(json.dumps(self.config, indent=2) + "\n", encoding="utf-8")
        save_tensors(folder / _WEIGHTS, self.model.state_dict())
        self.tokenizer.save(folder)


def _load_model(folder: Path, stated: dict[str, Any], layers: int | None) -> tuple[Any, dict[str, Any]]:
    """The network and its config. A BERT whose weights are in another form is converted by transformers."""
    tensors = read_tensors(folder / _WEIGHTS) if is_plain_bert(stated) and (folder / _WEIGHTS).exists() else {}
    config = {key: value for key, value in stated.items() if key != "_name_or_path"}
    if "embeddings.LayerNorm.weight" not in tensors:
        from ddirel.nn import pretrained

        model, config = pretrained.load_model(folder, config, layers)
        if not is_plain_bert(config):
            return model, config
        tensors = model.state_dict()

    with torch.device("meta"):
        bert = Bert(config)
    tensors = {name: tensor for name, tensor in tensors.items() if not name.startswith(_UNUSED_IN_BERT)}
    check_tensors(folder / _WEIGHTS, tensors, bert.state_dict())
    kept_layers = min(config["num_hidden_layers"], layers or config["num_hidden_layers"])
    del bert.layers[kept_layers:]
    bert.load_state_dict({name: tensors[name] for name in bert.state_dict()}, assign=True)
    return bert, config | {"num_hidden_layers": kept_layers, "architectures": ["BertModel"]}


def _load_tokenizer(folder: Path, stated: dict[str, Any]) -> Tokenizer:
    if (folder / RULES).exists():
        return Tokenizer(folder)
    from ddirel.nn import pretrained

    return pretrained.convert_tokenizer(folder, stated)


def parameter_groups(network: nn.Module, encoder: Encoder, rate: float) -> dict[float, list[nn.Parameter]]:
    """The parameters to train by learning rate: `rate` for the encoder's, and a higher one for the new."""
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad and "pooler" not in name:
            groups.setdefault(rate if name.startswith("encoder.") else _NEW_RATE, []).append(parameter)
    return groups


def save_network(network: nn.Module, encoder: Encoder, folder: Path) -> None:
    """Save a network that holds `encoder` under that name."""
    encoder.save(folder / "encoder")
    head = {name: tensor for name, tensor in network.state_dict().items() if not name.startswith("encoder.")}
    save_tensors(folder / _HEAD, head)


def load_head(network: nn.Module, folder: Path) -> None:
    """Load all that `save_network` saved but the encoder."""
    load_tensors(network, folder / _HEAD, apart_from="encoder.")
