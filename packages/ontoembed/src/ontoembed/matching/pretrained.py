"""Vectors of texts from a pretrained transformer, such as SapBERT. Only calling it imports torch."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ontoembed.core.errors import ResourceError
from ontoembed.core.matrices import Dense, unit
from ontoembed.core.progress import progress

_BATCH_TEXTS = 128
_MOST_TOKENS = 128


def encode_texts(texts: Sequence[str], encoder: str) -> Dense:
    """Encode names or short texts with a pretrained transformer.

    A sentence-transformers model that asks for mean pooling gets it. Any other model gives the vector of its first
    token, as SapBERT was trained to.

    Args:
        texts: What to encode. Only the first 128 tokens of each count.
        encoder: A Hugging Face model's name, or its folder.

    Returns:
        float32 (texts, the model's width), with rows of length 1.
    """
    tokenizer, model, mean_pooling = _load(encoder)
    import torch

    vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
    by_length = np.argsort([len(text) for text in texts], kind="stable")  # so that a batch needs little padding
    with torch.inference_mode(), progress(f"Encoding with {encoder}", len(texts)) as advance:
        for start in range(0, len(texts), _BATCH_TEXTS):
            rows = by_length[start : start + _BATCH_TEXTS]
            batch = tokenizer(
                [texts[row] for row in rows],
                padding=True,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            ).to(model.device)
            states = model(**batch).last_hidden_state
            pooled = (states * batch["attention_mask"][..., None]).sum(dim=1) if mean_pooling else states[:, 0]
            vectors[rows] = pooled.float().cpu().numpy()
            advance(len(rows))
    return unit(vectors)


@lru_cache(maxsize=1)
def _load(encoder: str) -> tuple[Any, Any, bool]:
    """The tokenizer, the model, and whether the model asks for mean pooling."""
    try:
        from transformers import AutoModel, AutoTokenizer

        from ontoembed.core.devices import choose_device
    except ImportError as error:
        raise ResourceError("A pretrained encoder needs transformers. Run: pip install transformers") from error
    try:
        tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"Cannot load the encoder '{encoder}': {str(error).splitlines()[0]} "
            "Give a Hugging Face model's name, or its folder."
        ) from error
    return tokenizer, model.to(choose_device("auto")).eval(), _asks_for_mean_pooling(encoder)


def _asks_for_mean_pooling(encoder: str) -> bool:
    from transformers.utils.hub import cached_file

    try:
        path = cached_file(encoder, "1_Pooling/config.json")
    except OSError:  # only sentence-transformers models have this file
        return False
    return path is not None and bool(json.loads(Path(path).read_bytes()).get("pooling_mode_mean_tokens"))
