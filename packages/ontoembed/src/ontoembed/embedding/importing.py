"""Makes an `Embedding` of the vectors that another tool made."""

import logging
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.core.errors import Error, InputError
from ontoembed.embedding.metrics import Vectors, metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.vector_files import read_vectors
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.columns import Indices, Texts, texts, to_numpy
from ontoembed.ontology.ids import compact
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)
IMPORTED = "imported"


def import_vectors(
    path: StrPath, ontology: Ontology | None = None, metric: str | None = None, *, encoding: str | None = None
) -> Embedding:
    """Read the vectors that another tool, or `export`, wrote.

    Args:
        path: An .npz of `ids` and `vectors`, a word2vec or GloVe file, a Parquet table of `id` and `vector`, or a
            TSV for the TensorBoard projector with its NAME.metadata.tsv.
        ontology: Gives labels, synonyms and edges. Only its concepts are kept, and old ids are resolved.
        metric: `cosine`, `euclidean` or `poincare`. By default the one that `export` recorded, or else `cosine`.
        encoding: Of a text file that is not UTF-8.

    Returns:
        An embedding like a trained one, but that cannot embed new concepts.
    """
    source = InputFile(Path(path), encoding=encoding)
    if metric:
        metric_named(metric)
    names, vectors, recorded_metric = read_vectors(source)
    if 0 in vectors.shape:
        raise InputError(f"{source} holds no vectors. Write it again.")
    ids = compact(texts(names))
    if len(pc.unique(ids)) < len(ids):
        repeated = Counter(ids.to_pylist()).most_common(1)[0][0]
        raise InputError(f"{source} has several vectors for '{repeated}'. Keep one.")
    finite = np.isfinite(vectors.sum(axis=1, dtype=np.float64))
    if not finite.all():
        raise InputError(f"{source}: the vector of '{names[finite.argmin()]}' is not finite. Mend or remove it.")
    if ontology is None:
        ontology = Ontology.of_ids(ids)
    else:
        concepts, rows = matched(_restore_spaces(ids, ontology), ontology, str(source))
        if left := len(ids) - len(rows):
            example = names[np.setdiff1d(np.arange(len(ids)), rows)[0]]
            log.warning(f"{source}: {left:,} ids are not current concepts, and are left out, such as '{example}'.")
        ontology, vectors = ontology.subset(concepts), vectors[rows]
    vectors = vectors if sparse.issparse(vectors) else np.ascontiguousarray(vectors)
    if not (metric or recorded_metric or source.is_zip) and _fill_unit_ball(vectors):
        log.warning(
            f"{source} names no metric, so cosine is used. But its vectors fill the unit ball, as hyperbolic ones do. "
            "If they are, add --metric poincare."
        )
    info = {"method": IMPORTED, "source": {"name": source.path.name, "sha256": source.sha256()}}
    try:
        return Embedding(ontology, vectors, metric or recorded_metric or "cosine", info=info)
    except Error as error:  # of the metric
        raise InputError(f"{source}: {error}") from error


def _fill_unit_ball(vectors: Vectors) -> bool:
    """Whether the vectors differ in length, and all stay under 1."""
    if isinstance(vectors, sparse.csr_array):
        return False
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return bool(0.5 < lengths.max() < 1 and np.ptp(lengths[lengths > 0]) > 0.05)


def _restore_spaces(ids: Texts, ontology: Ontology) -> Texts:
    """word2vec files spell the spaces in an id as underscores."""
    spaced = ontology.column("id").filter(pc.match_substring(ontology.column("id"), " "))
    if not len(spaced):
        return ids
    originals = spaced.take(pc.index_in(ids, pc.replace_substring(spaced, " ", "_")))
    return pc.if_else(ontology.indices(ids) < 0, pc.coalesce(originals, ids), ids)


def matched(ids: Texts, ontology: Ontology, name: str) -> tuple[Indices, Indices]:
    """The concepts that `ids` name, and the position of each one's id. A current id wins over an old one."""
    concepts = ontology.indices(ids)
    known = np.flatnonzero(concepts >= 0)
    if not len(known):
        raise InputError(
            f"{name} has no id of this ontology: its ids look like '{ids[0]}', and the ontology's like "
            f"'{ontology.column('id')[0]}'. Give the ontology that the vectors were made from."
        )
    is_old = to_numpy(pc.not_equal(ontology.column("id").take(concepts[known]), ids.take(known)))
    known = known[np.argsort(is_old, kind="stable")]
    rows = np.sort(known[np.unique(concepts[known], return_index=True)[1]])
    return concepts[rows], rows
