"""Reads the arrays that a saved model keeps beside its network."""

from collections.abc import Iterable
from pathlib import Path

from ontoembed import InputError
from ontoembed.io.tensors import Array, load_arrays

WORD_VECTORS = ("vector_keys", "vectors")


def load_complete(path: Path, needed: Iterable[str]) -> dict[str, Array]:
    arrays = load_arrays(path)
    if missing := [name for name in needed if name not in arrays]:
        raise InputError(f"{path} is damaged or from another model (it lacks {missing[0]}). Copy the model again.")
    return arrays
