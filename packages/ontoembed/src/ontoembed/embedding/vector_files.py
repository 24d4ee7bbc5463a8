"""Reads the vector files of other tools: .npz, and word2vec text or binary, told apart by their content."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import numpy as np
from scipy import sparse

from ontoembed.core.errors import InputError
from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Vectors
from ontoembed.io.input_file import InputFile

_BLOCK_BYTES = 1 << 20
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_SAVE_NPZ = "Save it with numpy.savez(path, ids=numpy.array(ids, dtype=str), vectors=matrix)."
_FORMATS = "Give an .npz of `ids` and `vectors`, or a word2vec file."


def read_vectors(source: InputFile) -> tuple[list[str], Vectors, str | None]:
    """The ids and their float32 vectors, as the file has them, and their metric if it names one."""
    if not source.path.is_file():
        raise InputError(f"{source} {'is not a file' if source.path.exists() else 'does not exist'}. {_FORMATS}")
    with source.path.open("rb") as file:
        is_zip = file.read(4) == b"PK\x03\x04"
    with np.errstate(over="ignore"):  # what overflows is refused as infinite
        return _npz(source) if is_zip else (*_word2vec(source), None)


def _npz(source: InputFile) -> tuple[list[str], Vectors, str | None]:
    try:
        with source.path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            if "ids" not in stored or not ("vectors" in stored or "indptr" in stored):
                raise InputError(f"{source} holds {', '.join(stored)}, not ids and vectors. {_SAVE_NPZ}")
            ids, metric = stored["ids"].astype(str), str(stored["metric"]) if "metric" in stored else None
            vectors = stored["vectors"] if "vectors" in stored else sparse.csr_array(sparse.load_npz(source.path))
        vectors = vectors.astype(np.float32, casting="same_kind", copy=False)
        if isinstance(vectors, sparse.csr_array):
            vectors.check_format()
            vectors.sum_duplicates()
    except (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source} cannot be read: {str(error).rstrip('.')}. {_SAVE_NPZ}") from error
    if vectors.ndim != 2 or ids.shape != vectors.shape[:1]:
        raise InputError(f"{source} has ids of shape {ids.shape} and vectors of {vectors.shape}. Give one row per id.")
    return ids.tolist(), vectors, metric


def _word2vec(source: InputFile) -> tuple[list[str], Dense]:
    header, _, rest = source.head.partition("\n")
    count, dim = _shape(header)
    # Floats show as control characters, or as bytes that are not UTF-8 where the first numbers should stand.
    if count and dim and (_CONTROL.search(rest) or "\ufffd" in rest.partition(" ")[2][: 4 * dim]):
        with source.binary() as stream:
            stream.readline()
            return _stack(_binary_entries(stream, count, dim, source), source)
    with source.text() as lines:
        return _stack(_text_entries(lines, source), source)


def _stack(entries: Iterator[tuple[str, Dense]], source: InputFile) -> tuple[list[str], Dense]:
    """One buffer grows in place, so that the vectors are in memory only once."""
    ids, numbers = [], bytearray()
    for key, vector in entries:
        ids.append(key)
        numbers += vector.data
    if not ids:
        raise InputError(f"{source} holds no vectors. {_FORMATS}")
    return ids, np.frombuffer(numbers, np.float32).reshape(len(ids), -1)


def _shape(line: str) -> tuple[int, int]:
    """The count and the dimension in a header; zeros for any other line."""
    words = line.split()
    return (int(words[0]), int(words[1])) if len(words) == 2 and all(map(str.isdecimal, words)) else (0, 0)


def _text_entries(lines: Iterable[str], source: InputFile) -> Iterator[tuple[str, Dense]]:
    """A file without a header, as GloVe writes it, takes its dimension from the first line."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    if (first := next(filled, None)) is None:
        return
    count, dim = _shape(first[1])
    found = 0
    for number, line in filled if dim else chain([first], filled):
        key, *numbers = line.split()
        try:
            vector = np.array(numbers, np.float32)
        except ValueError as error:
            raise InputError(f"{source}, line {number}: {str(error)[:80]}. {_FORMATS}") from error
        dim = dim or len(vector)
        if len(vector) != dim or not dim:
            raise InputError(f"{source}, line {number}: {len(vector)} numbers, not {dim or 'a vector'}. {_FORMATS}")
        found += 1
        yield key, vector
    if count and found != count:
        raise InputError(f"{source} announces {count:,} vectors and has {found:,}. Copy it again, or mend line 1.")


def _binary_entries(stream: IO[bytes], count: int, dim: int, source: InputFile) -> Iterator[tuple[str, Dense]]:
    data, start = b"", 0
    for entry in range(1, count + 1):
        while (space := data.find(b" ", start)) < 0 or space + 1 + 4 * dim > len(data):
            if not (more := stream.read(max(_BLOCK_BYTES, 2 * (len(data) - start)))):
                raise InputError(f"{source} ends within vector {entry:,} of {count:,}. Copy the whole file again.")
            data, start = data[start:] + more, 0
        try:
            yield data[start:space].decode().strip(), np.frombuffer(data, "<f4", dim, space + 1)
        except UnicodeDecodeError as error:
            raise InputError(f"{source}: the id of vector {entry:,} is not UTF-8. {_FORMATS}") from error
        start = space + 1 + 4 * dim
    if (data[start:] + stream.read(_BLOCK_BYTES)).strip():
        raise InputError(f"{source} goes on after the {count:,} vectors of {dim} numbers that it announces. {_FORMATS}")
