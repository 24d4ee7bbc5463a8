"""Reads a file of word vectors, for models and knowledge sources that use one."""

from pathlib import Path

import numpy as np

from ontoembed import InputError
from ontoembed.core.arrays import Floats
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import InputFile
from ontoembed.io.word2vec import read_word2vec


def read_word_vectors(path: StrPath, limit: int | None = None) -> tuple[list[str], Floats]:
    """Read a word2vec file, text or binary, or a GloVe file. It may be compressed.

    Args:
        path: The file.
        limit: Read only so many vectors. Such files list the commonest words first.

    Returns:
        The words, and a row for each.
    """
    file = InputFile(Path(path).expanduser())
    if not file.path.is_file():
        raise InputError(f"{path} is not a file. Check the path of the word vectors.")
    words, vectors = read_word2vec(file, limit)
    if not np.isfinite(vectors).all():
        raise InputError(f"{path} has numbers that are not finite. Train or export the vectors again.")
    return words, vectors
