"""The built-in exporters. Vectors go out block by block, so a sparse embedding is never dense as a whole."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.core.errors import OutputError
from ontoembed.core.extras import import_extra
from ontoembed.core.matrices import Dense
from ontoembed.embedding.faiss_process import write_flat_index
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.identity import npz_parts
from ontoembed.io.spreadsheets import as_text
from ontoembed.ontology.columns import texts

log = logging.getLogger(__name__)
_BLOCK_VALUES = 1 << 21
MAX_DENSIFIED_VALUES = 1 << 28


def write_npz(embedding: Embedding, path: Path) -> None:
    """The arrays `ids` and `vectors`, or `ids` beside SciPy's arrays of a sparse matrix."""
    vectors = embedding.vectors
    arrays = npz_parts(vectors) if isinstance(vectors, sparse.csr_array) else {"vectors": vectors}
    if embedding.metric != "cosine":  # so that `import` and `evaluate` compare them rightly
        arrays["metric"] = np.array(embedding.metric)
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, ids=np.array(embedding.ids), **arrays)


def write_word2vec(embedding: Embedding, path: Path) -> None:
    """A header of count and dimension, and a line for each id."""
    keys = _keys(embedding)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"{len(embedding)} {embedding.dim}\n")
        for rows, block in _blocks(embedding):
            file.writelines(f"{key} {line}\n" for key, line in zip(keys[rows], number_lines(block, " "), strict=True))


def write_word2vec_binary(embedding: Embedding, path: Path) -> None:
    """As the text, with little-endian floats."""
    keys = _keys(embedding)
    with path.open("wb") as file:
        file.write(f"{len(embedding)} {embedding.dim}\n".encode())
        for rows, block in _blocks(embedding):
            pairs = zip(keys[rows], block.astype("<f4"), strict=True)
            file.writelines(b"%b %b\n" % (key.encode(), vector.tobytes()) for key, vector in pairs)


def write_gensim(embedding: Embedding, path: Path) -> None:
    """A pickled `KeyedVectors`, or `PoincareKeyedVectors`."""
    models = import_extra("gensim.models", "The format gensim")
    if embedding.metric == "poincare":
        keyed = import_extra("gensim.models.poincare", "The format gensim").PoincareKeyedVectors(embedding.dim, 0)
    else:
        keyed = models.KeyedVectors(embedding.dim, 0)
    keyed.vectors = np.concatenate([block for _, block in _blocks(embedding)])
    keyed.index_to_key = embedding.ids
    keyed.key_to_index = {key: row for row, key in enumerate(embedding.ids)}
    with path.open("wb") as file:  # given an open file, gensim writes no others beside it
        keyed.save(file)


def write_parquet(embedding: Embedding, path: Path) -> None:
    """A row for each concept; a sparse vector as `indices` and `values`."""
    from pyarrow import parquet

    table, vectors = embedding.ontology.concepts.select(["id", "label"]), embedding.vectors
    if isinstance(vectors, sparse.csr_array):
        for name, values in (("indices", vectors.indices), ("values", vectors.data)):
            table = table.append_column(name, pa.LargeListArray.from_arrays(vectors.indptr, values))
    else:
        table = table.append_column("vector", pa.FixedSizeListArray.from_arrays(vectors.ravel(), embedding.dim))
    with path.open("wb") as file:
        parquet.write_table(table, file, row_group_size=1 << 15, use_dictionary=False)


def write_tsv(embedding: Embedding, path: Path) -> None:
    """Bare vectors, and their labels and ids in a second file."""
    with path.open("w", encoding="utf-8", newline="") as file:
        for _, block in _blocks(embedding):
            file.writelines(f"{line}\n" for line in number_lines(block, "\t"))
    with path.with_suffix(".metadata.tsv").open("w", encoding="utf-8", newline="") as file:
        file.write("label\tid\n")  # the projector shows the first column
        for concept, label in zip(embedding.ids, embedding.ontology.labels, strict=True):
            file.write(f"{as_text(label or concept)}\t{as_text(concept)}\n")


def write_faiss(embedding: Embedding, path: Path) -> None:
    """An exact index, and the id of each of its rows in a second file."""
    metric = metric_named(embedding.metric)
    if not metric.faiss_measure:
        raise OutputError(f"FAISS has no {metric.name} distance, and would find wrong neighbours. Export to .npz.")
    write_flat_index((block for _, block in _blocks(embedding)), embedding.dim, metric, path)
    path.with_suffix(".ids.txt").write_text("".join(f"{key}\n" for key in embedding.ids), encoding="utf-8")


def _blocks(embedding: Embedding) -> Iterator[tuple[slice, Dense]]:
    if sparse.issparse(embedding.vectors) and len(embedding) * embedding.dim > MAX_DENSIFIED_VALUES:
        raise OutputError(
            f"This format is dense, and would hold {len(embedding) * embedding.dim:,} numbers. "
            "Export to .npz or .parquet, which stay sparse, choose fewer concepts, or train with --dim."
        )
    step = max(_BLOCK_VALUES // embedding.dim, 1)
    for start in range(0, len(embedding), step):
        yield slice(start, start + step), embedding.rows(np.arange(start, min(start + step, len(embedding))))


def number_lines(block: Dense, separator: str) -> list[str]:
    """Each number in the shortest form that reads back the same."""
    numbers = pa.array(block.ravel()).cast(pa.string())
    rows = pa.ListArray.from_arrays(np.arange(0, block.size + 1, block.shape[1], dtype=np.int32), numbers)
    return list(texts(pc.binary_join(rows, separator)).to_pylist())


def _keys(embedding: Embedding) -> list[str]:
    """word2vec ends a key at white space, so that becomes an underscore."""
    keys = [re.sub(r"\s", "_", key) for key in embedding.ids]
    if len(set(keys)) < len(keys):
        raise OutputError("Some ids differ only by white space, which word2vec files cannot hold. Export to .npz.")
    if changed := [key for key, concept in zip(keys, embedding.ids, strict=True) if key != concept]:
        log.warning(f"word2vec ends an id at a space, so {len(changed):,} ids get underscores, such as {changed[0]}.")
    return keys
