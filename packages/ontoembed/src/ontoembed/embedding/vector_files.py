"""Reads a file of vectors, whose format is told by its content: .npz, Parquet, the projector's TSV, or word2vec."""

import zipfile
import zlib
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from ontoembed.core.errors import InputError
from ontoembed.core.matrices import Dense
from ontoembed.embedding.metric_files import read_metric_file
from ontoembed.embedding.metrics import Vectors
from ontoembed.io.input_file import InputFile
from ontoembed.io.spreadsheets import from_text
from ontoembed.io.unpacking import check_expansion
from ontoembed.io.word2vec import FORMATS, parse_vector, read_word2vec, stack_vectors

_SAVE_NPZ = "Save it with numpy.savez(path, ids=numpy.array(ids, dtype=str), vectors=matrix)."
_UNREADABLE = {
    b"\x80": "a pickle, such as gensim's .kv, which can run code and is never opened",
    b"\x93NUMPY": "a bare .npy array, which has no ids",
    b"IxF": "a FAISS index",
}


class VectorFile(NamedTuple):
    """What a file of vectors holds."""

    ids: list[str]
    vectors: Vectors
    """As float32, a row for each id."""
    metric: str | None = None
    """If the file, or one beside it, names it."""


def read_vectors(source: InputFile) -> VectorFile:
    """The vectors as the file has them, whatever its name."""
    if not source.path.is_file():
        raise InputError(f"{source} {'is not a file' if source.path.exists() else 'does not exist'}. {FORMATS}")
    with np.errstate(over="ignore"):  # what overflows is refused as infinite
        if source.is_zip and all(file.name.endswith(".npy") for file in source.files):
            return _read_npz(source)
        if len(source.files) > 1:
            raise InputError(f"{source} holds several files. Unpack it, and name the one with the vectors.")
        with source.binary() as stream:
            start = stream.read(8)
        for magic, kind in _UNREADABLE.items():
            if start.startswith(magic):
                raise InputError(f"{source} is {kind}. {FORMATS}")
        metadata = source.beside(f"{source.stem}.metadata.tsv") if source.suffix == ".tsv" else None
        if start.startswith(b"PAR1\x15"):
            ids, vectors = _read_parquet(source)
        elif metadata:
            ids, vectors = _read_projector(source, metadata)
        else:
            ids, vectors = read_word2vec(source)
    return VectorFile(ids, vectors, read_metric_file(source))


def _read_npz(source: InputFile) -> VectorFile:
    """`is_zip` has held it to the limit on expansion."""
    try:
        with source.path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            if "ids" not in stored or not ("vectors" in stored or "indptr" in stored):
                raise InputError(f"{source} holds {', '.join(stored)}, not ids and vectors. {_SAVE_NPZ}")
            ids = stored["ids"].astype(str)
            metric = str(stored["metric"]) if "metric" in stored else None
            vectors = stored["vectors"] if "vectors" in stored else sparse.csr_array(sparse.load_npz(source.path))
        vectors = vectors.astype(np.float32, casting="same_kind", copy=False)
        if isinstance(vectors, sparse.csr_array):
            vectors.check_format()
            vectors.sum_duplicates()
    except (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source} cannot be read: {str(error).rstrip('.')}. {_SAVE_NPZ}") from error
    if vectors.ndim != 2 or ids.shape != vectors.shape[:1]:
        raise InputError(f"{source} has ids of shape {ids.shape} and vectors of {vectors.shape}. Give one row per id.")
    return VectorFile(ids.tolist(), vectors, metric)


def _read_parquet(source: InputFile) -> tuple[list[str], Dense]:
    """The columns `id` and `vector`."""
    from pyarrow import parquet

    try:
        with source.binary() as stream:
            file = parquet.ParquetFile(pa.BufferReader(stream.read()))
        if not {"id", "vector"} <= set(file.schema_arrow.names):
            raise InputError(f"{source} has the columns {', '.join(file.schema_arrow.names)}, not id and vector.")
        groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
        values = sum(group.column(column).num_values for group in groups for column in range(group.num_columns))
        check_expansion(source, source.size, max(4 * values, sum(group.total_byte_size for group in groups)))
        table = file.read(["id", "vector"])
        lists = table["vector"].combine_chunks()
        dim = len(lists[0]) if len(lists) and lists[0].is_valid else 0
        if not dim or lists.null_count or table["id"].null_count:
            raise InputError(f"{source} has no rows, or a row without an id or a vector. Mend it.")
        numbers = lists.cast(pa.list_(pa.float32(), dim)).flatten().to_numpy(zero_copy_only=False)
        return table["id"].cast(pa.string()).to_pylist(), numbers.reshape(-1, dim)
    except (pa.ArrowException, OSError, TypeError) as error:
        raise InputError(f"{source} cannot be read: {str(error).rstrip('.')}. {FORMATS}") from error


def _read_projector(source: InputFile, metadata: InputFile) -> tuple[list[str], Dense]:
    """Vectors without ids, which stand in the same order in a second file."""
    ids = [from_text(cells[0]) for _, cells in metadata.rows("id")]
    dim = len(source.head.lstrip().partition("\n")[0].split())
    with source.text() as lines:
        entries = (
            ("", parse_vector(line.encode().split(), dim, f"{source}, line {number}"))
            for number, line in enumerate(lines, 1)
            if line.strip()
        )
        vectors = stack_vectors(entries, source)[1]
    if len(vectors) != len(ids):
        raise InputError(f"{source} has {len(vectors):,} vectors, and {metadata} {len(ids):,} ids. Export both again.")
    return ids, vectors
