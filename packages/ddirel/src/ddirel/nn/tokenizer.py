"""An encoder's tokenizer."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
from numpy.typing import NDArray

from ontoembed.core.arrays import Ints

RULES, SETTINGS = "tokenizer.json", "tokenizer_config.json"
_CONJUNCTIONS = {"and", "or", "nor"}
_MARKERS = ("[MASK]", "<mask>", "[UNK]", "<unk>")


class Tokenizer:
    """Gives tokens with their offsets, and never truncates."""

    def __init__(self, folder: Path) -> None:
        """`folder` has a `tokenizer.json`."""
        self._files = {name: (folder / name).read_bytes() for name in (RULES, SETTINGS) if (folder / name).exists()}
        try:
            self._backend = tokenizers.Tokenizer.from_buffer(self._files[RULES])
        except ValueError as error:
            raise ValueError(f"its {RULES} is damaged") from error
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        sample = self._backend.encode("a")
        of_text = np.flatnonzero(np.logical_not(sample.special_tokens_mask))
        self.prefix: list[int] = sample.ids[: of_text[0]]
        self.suffix: list[int] = sample.ids[of_text[-1] + 1 :]
        self.marker = self._marker(json.loads(self._files.get(SETTINGS, "{}")))
        """The token that stands for a hidden word."""

    def _marker(self, settings: dict[str, Any]) -> int:
        for token in (settings.get("mask_token"), settings.get("unk_token"), *_MARKERS):
            text = token["content"] if isinstance(token, dict) else token
            if text and (number := self._backend.token_to_id(text)):
                return int(number)
        return 0

    def save(self, folder: Path) -> None:
        for name, content in self._files.items():
            (folder / name).write_bytes(content)

    def __len__(self) -> int:
        return int(self._backend.get_vocab_size())

    @property
    def vocabulary(self) -> dict[str, int]:
        return dict(self._backend.get_vocab())

    def encode(self, texts: Sequence[str]) -> list[tokenizers.Encoding]:
        return list(self._backend.encode_batch(texts, add_special_tokens=False))

    def decode(self, tokens: Ints) -> str:
        return str(self._backend.decode(tokens.tolist(), skip_special_tokens=False))

    def wrap(self, tokens: Ints) -> Ints:
        """The tokens between those that start and end an input."""
        return np.concatenate([self.prefix, tokens, self.suffix]).astype(np.int64)

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        """For each token, whether it is more than punctuation, a conjunction or the marker."""
        vocabulary = self.vocabulary
        flags = np.zeros(max(vocabulary.values()) + 1, dtype=bool)
        for token, index in vocabulary.items():
            word = token.lstrip("#Ġ▁").lower()
            flags[index] = word.isalnum() and word not in _CONJUNCTIONS
        flags[self.marker] = False
        return flags
