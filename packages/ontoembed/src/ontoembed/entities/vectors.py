"""`embed_entities`: one vector per gene, disease or patient, from the terms that annotate it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ontoembed.core.errors import SettingError
from ontoembed.core.matrices import scaled_rows
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.entities.annotation import Annotation
from ontoembed.entities.annotation_files import read_annotations
from ontoembed.entities.collecting import Filters, collect
from ontoembed.entities.likelihood import kernel_sums
from ontoembed.entities.reference import Reference
from ontoembed.entities.settings import AnnotationColumns
from ontoembed.io.input_file import InputFile, rereadable
from ontoembed.io.protection import StrPath
from ontoembed.ontology.columns import texts
from ontoembed.ontology.model import SCOPES, Ontology

WEIGHTINGS = ("mean", "ic")


def embed_entities(
    embedding: Embedding,
    annotations: StrPath | Iterable[tuple[str, str]],
    weighting: str = "mean",
    evidence: str | Iterable[str] = (),
    exclude_evidence: str | Iterable[str] = (),
    aspect: str | Iterable[str] = (),
    source: str | Iterable[str] = (),
    columns: AnnotationColumns | None = None,
) -> Embedding:
    """Make a model of annotated entities, for `rank`, `compare`, search and export.

    Args:
        embedding: The vectors of the ontology's terms.
        annotations: A GAF or HPOA file, a table, or (entity, term) pairs.
        weighting: An entity's vector is the plain `mean` of its distinct terms, or with `ic` is weighted by their
            information content.
        evidence: Use only rows with these evidence codes.
        exclude_evidence: Skip rows with these evidence codes.
        aspect: Use only rows of these aspects, such as `P`.
        source: Use only rows from these databases, such as `OMIM` or `Orphanet`.
        columns: Names a table's columns, and the file's encoding.

    Returns:
        The entities' vectors. `info["annotations"]` lists the unknown terms and the entities left without a vector.
    """
    if weighting not in WEIGHTINGS:
        raise SettingError(f"weighting must be one of {', '.join(WEIGHTINGS)}, not {weighting!r}.")
    ontology, columns = embedding.ontology, columns or AnnotationColumns()
    filters = Filters(*map(_split_codes, (evidence, exclude_evidence, aspect, source)))
    if isinstance(annotations, str | os.PathLike):
        with rereadable(Path(annotations)) as path:
            file = InputFile(path, encoding=columns.encoding)
            rows = read_annotations(file, set(ontology.ids).__contains__, columns)
            collection = collect(rows, str(annotations), ontology, filters)
    else:
        rows = (Annotation(str(entity), term) for entity, term in annotations)
        collection = collect(rows, "The list of annotations", ontology, filters)

    reference = Reference(embedding, collection.frequencies, collection.absences)
    weights = reference.frequencies.astype(bool).astype(np.float32)
    if weighting == "ic":
        # The floor leaves an entity the plain mean if everyone shares all its terms.
        weights.data = np.maximum(reference.information[weights.indices], 1e-9)
    vectors = metric_named(embedding.metric).mean(scaled_rows(weights), embedding.vectors)

    settings = {"weighting": weighting} | {name: sorted(codes) for name, codes in filters._asdict().items()}
    info = {"method": "entities", "settings": settings, "terms_from": embedding.info, "annotations": collection.report}
    state = reference.pack() | {"kernel_sums": kernel_sums(reference)}
    return Embedding(_as_ontology(collection.entities), vectors, embedding.metric, state, info)


def _as_ontology(entities: Sequence[Annotation]) -> Ontology:
    """An id without its database is an xref, so that P04637 finds UniProtKB:P04637."""
    local_ids, synonyms = [], []
    for row, entity in enumerate(entities):
        if ":" in entity.entity:
            local_ids.append((row, entity.entity.partition(":")[2]))
        synonyms += [(row, name) for name in entity.synonyms.split("|") if name and name != entity.label]
    scopes = pa.array([SCOPES.index("RELATED")] * len(synonyms), pa.int8())
    ontology = Ontology.of_ids([entity.entity for entity in entities], [entity.label for entity in entities])
    return replace(ontology, xrefs=_as_table(local_ids), synonyms=_as_table(synonyms).append_column("scope", scopes))


def _as_table(names: Sequence[tuple[int, str]]) -> pa.Table:
    rows = pa.array([row for row, _ in names], pa.int32())
    return pa.table({"concept": rows, "text": texts([name for _, name in names])})


def _split_codes(given: str | Iterable[str]) -> set[str]:
    listed = [given] if isinstance(given, str) else given
    return {code for codes in listed for code in codes.upper().replace(",", " ").split()}
