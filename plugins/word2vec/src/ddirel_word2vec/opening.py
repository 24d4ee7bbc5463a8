"""Opens `word2vec:FILE,names=TABLE`: gives each concept of the table a vector from the file."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from ddirel import InputError, SettingError
from ddirel_word2vec.names import read_names
from ddirel_word2vec.vocabulary import WORD, Vocabulary

log = logging.getLogger("ddirel.word2vec")


def open_files(argument: str, options: Mapping[str, Sequence[str]]) -> Vocabulary:
    (limit,) = options.get("limit", [""])[-1:]
    if len(options.get("names", ())) != 1 or options.keys() - {"names", "limit"} or (limit and not limit.isdecimal()):
        raise SettingError("Write --ontology word2vec:FILE,names=TABLE. The only other option is ,limit=NUMBER.")
    path, table = Path(argument).expanduser(), Path(options["names"][0]).expanduser()
    if missing := [file for file in (path, table) if not file.is_file()]:
        raise InputError(f"{missing[0]} is not a file. Check the paths in word2vec:FILE,names=TABLE.")
    concepts, words = read_names(table), _read_vectors(path, int(limit) if limit else None)
    matrix = np.zeros((len(concepts), words.vector_size), np.float32)
    for vector, (concept, facts) in zip(matrix, concepts.items(), strict=True):
        # A file of concept vectors has the id itself. Otherwise each name that the file knows counts alike.
        names = [[concept]] if concept in words else [keys for name in facts["names"] if (keys := _keys(name, words))]
        if names:
            vector[:] = np.mean([words[keys].mean(axis=0) for keys in names], axis=0)
    if not np.isfinite(matrix).all():
        raise InputError(f"{path} has numbers that are not finite. Train or export the vectors again.")
    if not (filled := matrix.any(axis=1)).any():
        raise InputError(f"{path} has no id and no name of {table}. Give vectors of the same field and language.")
    if not filled.all():
        example = list(concepts)[filled.argmin()]
        log.warning(f"{path} has no vector for {(~filled).sum():,} of {len(matrix):,} concepts, such as {example}.")
    about = f"{table.name} + {path.name}: names and vectors of {len(concepts):,} concepts, under these files' licences"
    return Vocabulary(concepts, matrix, about)


def _read_vectors(path: Path, limit: int | None) -> Any:
    try:
        return KeyedVectors.load_word2vec_format(path.resolve(), binary=".bin" in path.suffixes, limit=limit)
    except (ValueError, EOFError, OSError) as error:
        raise InputError(
            f"{path} is not a whole word2vec file ({str(error)[:100]}). Write it with gensim's save_word2vec_format, "
            "and end its name in .bin if it is binary."
        ) from error


def _keys(name: str, words: Any) -> list[str]:
    """The name as one phrase, or else as words. Empty unless the file has all of them: "acid" alone would mislead."""
    for parts in (["_".join(name.split())], name.split(), WORD.findall(name)):
        keys = [part if part in words else part.lower() for part in parts]
        if all(key in words for key in keys):
            return keys
    return []
