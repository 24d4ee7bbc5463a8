"""BERT in plain torch. Most encoders have this layout, and importing transformers takes longer than all else at start.

The modules are named as in transformers, so both read the same weights.
"""

from collections.abc import Mapping
from typing import Any, cast

import torch
from torch import Tensor, nn

_DEFAULTS = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}


def is_plain_bert(config: Mapping[str, Any]) -> bool:
    return config["model_type"] == "bert" and all(config.get(key, usual) == usual for key, usual in _DEFAULTS.items())


class Bert(nn.Module):
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        width, epsilon = config["hidden_size"], config.get("layer_norm_eps", 1e-12)
        self.embeddings = _Embeddings(config, width, epsilon)
        layers = [_Layer(config, width, epsilon) for _ in range(config["num_hidden_layers"])]
        self.encoder = nn.ModuleDict({"layer": nn.ModuleList(layers)})

    @property
    def layers(self) -> nn.ModuleList:
        return cast(nn.ModuleList, self.encoder["layer"])

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        """The last layer's states, in a tuple as transformers gives them."""
        states = self.embeddings(inputs_embeds)
        padding = torch.where(attention_mask, 0, torch.finfo(states.dtype).min).to(states.dtype)[:, None, None]
        for layer in self.layers:
            states = layer(states, padding)
        return (states,)


def _table(rows: int, width: int) -> nn.Embedding:
    """Without random values: they would be replaced, and on the meta device drawing them imports torch's compiler."""
    return nn.Embedding(rows, width, _weight=torch.empty(rows, width))


class _Embeddings(nn.Module):
    def __init__(self, config: Mapping[str, Any], width: int, epsilon: float) -> None:
        super().__init__()
        self.word_embeddings = _table(config["vocab_size"], width)
        self.position_embeddings = _table(config["max_position_embeddings"], width)
        self.token_type_embeddings = _table(config.get("type_vocab_size", 2), width)
        self.LayerNorm = nn.LayerNorm(width, epsilon)
        self.dropout = nn.Dropout()

    def forward(self, words: Tensor) -> Tensor:
        inputs = words + self.token_type_embeddings.weight[0] + self.position_embeddings.weight[: words.shape[1]]
        states: Tensor = self.dropout(self.LayerNorm(inputs))
        return states


class _SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (
            projection(states).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for projection in (self.query, self.key, self.value)
        )
        # In bf16 on a CPU, the fused attention kernel is no faster forwards, and three times slower backwards.
        scores = torch.add(padding, query @ key.transpose(2, 3), alpha=query.shape[-1] ** -0.5)
        attended: Tensor = scores.softmax(dim=-1) @ value
        return attended.transpose(1, 2).flatten(2)


class _ResidualOutput(nn.Module):
    def __init__(self, inner: int, width: int, epsilon: float) -> None:
        super().__init__()
        self.dense = nn.Linear(inner, width)
        self.dropout = nn.Dropout()
        self.LayerNorm = nn.LayerNorm(width, epsilon)

    def forward(self, inner: Tensor, residual: Tensor) -> Tensor:
        states: Tensor = self.LayerNorm(self.dropout(self.dense(inner)) + residual)
        return states


class _Layer(nn.Module):
    def __init__(self, config: Mapping[str, Any], width: int, epsilon: float) -> None:
        super().__init__()
        inner = config["intermediate_size"]
        attention = _SelfAttention(width, config["num_attention_heads"])
        self.attention = nn.ModuleDict({"self": attention, "output": _ResidualOutput(width, width, epsilon)})
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(width, inner)})
        self.output = _ResidualOutput(inner, width, epsilon)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        states = self.attention["output"](self.attention["self"](states, padding), states)
        output: Tensor = self.output(nn.functional.gelu(self.intermediate["dense"](states)), states)
        return output
