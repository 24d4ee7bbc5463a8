"""Makes an `Embedding` of the vectors that another tool made."""

import logging
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.core.errors import Error, InputError
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.vector_files import read_vectors
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.columns import Indices, Texts, texts, to_numpy
from ontoembed.ontology.ids import compact
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)
IMPORTED = "imported"


def import_vectors(path: StrPath, ontology: Ontology | None = None, metric: str | None = None) -> Embedding:
    """Read an .npz of `ids` and `vectors`, or a word2vec file (text or binary).

    With an `ontology`, only its concepts are kept, with their labels, synonyms and edges; old ids are resolved.
    The `metric` is by default the one that an .npz names, or else `cosine`.
    """
    source = InputFile(Path(path))
    if metric:
        metric_named(metric)
    names, vectors, named = read_vectors(source)
    if 0 in vectors.shape:
        raise InputError(f"{source} holds no vectors. Write it again.")
    ids = compact(texts(names))
    if len(pc.unique(ids)) < len(ids):
        repeated = Counter(ids.to_pylist()).most_common(1)[0][0]
        raise InputError(f"{source} has several vectors for '{repeated}'. Keep one.")
    if not (finite := np.isfinite(vectors.sum(axis=1, dtype=np.float64))).all():
        raise InputError(f"{source}: the vector of '{names[finite.argmin()]}' is not finite. Mend or remove it.")
    if ontology is None:
        ontology = Ontology.of_ids(ids)
    else:
        concepts, rows = matched(ids, ontology, str(source))
        if left := len(ids) - len(rows):
            example = names[np.setdiff1d(np.arange(len(ids)), rows)[0]]
            log.warning(f"{source}: {left:,} ids are not current concepts, and are left out, such as '{example}'.")
        ontology, vectors = ontology.subset(concepts), vectors[rows]
    vectors = vectors if sparse.issparse(vectors) else np.ascontiguousarray(vectors)
    info = {"method": IMPORTED, "source": {"name": source.path.name, "sha256": source.sha256()}}
    try:
        return Embedding(ontology, vectors, metric or named or "cosine", info=info)
    except Error as error:  # of the metric
        raise InputError(f"{source}: {error}") from error


def matched(ids: Texts, ontology: Ontology, name: str) -> tuple[Indices, Indices]:
    """The concepts that `ids` name, and the position of each one's id. A current id wins over an old one."""
    concepts = ontology.indices(ids)
    if not len(known := np.flatnonzero(concepts >= 0)):
        raise InputError(
            f"{name} has no id of this ontology: its ids look like '{ids[0]}', and the ontology's like "
            f"'{ontology.column('id')[0]}'. Give the ontology that the vectors were made from."
        )
    is_old = to_numpy(pc.not_equal(ontology.column("id").take(concepts[known]), ids.take(known)))
    known = known[np.argsort(is_old, kind="stable")]
    rows = np.sort(known[np.unique(concepts[known], return_index=True)[1]])
    return concepts[rows], rows
