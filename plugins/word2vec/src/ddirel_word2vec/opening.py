"""Opens `word2vec:FILE,names=TABLE`: gives each concept of the table a vector from the file."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ddirel import InputError, SettingError, read_word_vectors
from ddirel_word2vec import Word2vecSettings
from ddirel_word2vec.names import read_names
from ddirel_word2vec.vocabulary import WORD, Vocabulary

log = logging.getLogger("ddirel.word2vec")


def open_files(argument: str, settings: Word2vecSettings) -> Vocabulary:
    if not settings.names:
        raise SettingError("The table of names is missing. Write --ontology word2vec:FILE,names=TABLE.")
    path, table = Path(argument), Path(settings.names).expanduser()
    if not table.is_file():
        raise InputError(f"{table} is not a file. Check the path after names=.")
    concepts = read_names(table)
    words, word_vectors = read_word_vectors(path, settings.limit)
    rows = {word: row for row, word in reversed(list(enumerate(words)))}  # of a repeated word, the first
    matrix = np.zeros((len(concepts), word_vectors.shape[1]), np.float32)
    for vector, (id, concept) in zip(matrix, concepts.items(), strict=True):
        # A file of concept vectors has the id itself. Otherwise each name that the file knows counts alike.
        names = [[rows[id]]] if id in rows else [_rows_of(name, rows) for name in concept["names"]]
        if name_vectors := [word_vectors[name].mean(axis=0) for name in names if name]:
            vector[:] = np.mean(name_vectors, axis=0)
    has_vector = matrix.any(axis=1)
    if not has_vector.any():
        raise InputError(f"{path} has no id and no name of {table}. Give vectors of the same field and language.")
    if not has_vector.all():
        example = list(concepts)[has_vector.argmin()]
        log.warning(f"{path} has no vector for {(~has_vector).sum():,} of {len(matrix):,} concepts, such as {example}.")
    about = f"{table.name} + {path.name}: names and vectors of {len(concepts):,} concepts, under these files' licences"
    return Vocabulary(concepts, matrix, about)


def _rows_of(name: str, rows: Mapping[str, int]) -> list[int]:
    """The name as one phrase, or else as words. Empty unless the file has all of them: "acid" alone would mislead."""
    for parts in (["_".join(name.split())], name.split(), WORD.findall(name)):
        words = [part if part in rows else part.lower() for part in parts]
        if all(word in rows for word in words):
            return [rows[word] for word in words]
    return []
