"""Builds the drug ontology from its vocabularies, gives it vectors, and keeps it in the cache."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

import ontoembed
from ddirel.data.logic import logic_digest
from ddirel.data.provenance import digest
from ddirel.knowledge.builtin import DrugSettings
from ddirel.knowledge.cache import cached_embedding
from ddirel.knowledge.drugs import curated, drugbank, mesh
from ddirel.knowledge.drugs.catalogue import TYPES, Catalogue
from ddirel.knowledge.drugs.files import CLASSES, DESCRIPTORS, DRUGBANK, FILES, SUPPLEMENTS, VocabularyFile
from ddirel.knowledge.drugs.source import DrugOntology
from ontoembed import Embedding, InputError, Ontology
from ontoembed.io.input_file import InputFile

_HIERARCHY_DIM = 24


def open_drugs(argument: str, settings: DrugSettings) -> DrugOntology:
    """`argument` is a data folder, or empty to download the vocabularies."""
    folder = Path(argument).expanduser() if argument else None
    inputs = {file: file.locate(folder) for file in FILES}
    name_tables = [InputFile(Path(path).expanduser()) for path in settings.names]
    if missing := [table for table in name_tables if not table.path.is_file()]:
        raise InputError(f"{missing[0]} is not a file. Check the path after names=.")
    hashes = [source.sha256() for source in (*inputs.values(), *name_tables)]
    key = digest(hashes, list(map(curated.read_table, curated.TABLES)), logic_digest(__name__))
    embedding = cached_embedding(key, "the drug ontology", lambda: _embed(_merge(inputs, name_tables)))
    return DrugOntology(embedding, key)


def _merge(inputs: Mapping[VocabularyFile, InputFile], name_tables: Sequence[InputFile]) -> Ontology:
    catalogue = Catalogue()
    drugbank.add_drugs(catalogue, inputs[DRUGBANK])
    mesh.add_descriptors(catalogue, inputs[DESCRIPTORS])
    drugbank.add_classes(catalogue, inputs[CLASSES])
    mesh.add_supplements(catalogue, inputs[SUPPLEMENTS])
    curated.add_curated(catalogue)
    for table in name_tables:
        _add_user_names(catalogue, table)
    terms = dict.fromkeys(f"{file.title} ({file.licence})" for file in FILES)
    licence = "; ".join([*terms, "ddirel's model-written brands and classes"])
    return catalogue.to_ontology([{"name": "The drug ontology", "format": "drugs", "licence": licence}])


def _add_user_names(catalogue: Catalogue, table: InputFile) -> None:
    for line, (name, drug) in table.rows("name", "drug"):
        concept = catalogue.with_id(drug) or catalogue.named(drug)
        if not name or concept is None:
            raise InputError(f"{table}, line {line}: a row needs a name, and a drug that is known, unlike '{drug}'.")
        catalogue.claim(concept, [name])


def _embed(ontology: Ontology) -> Embedding:
    """A column for each of `TYPES`, and then the concept's ancestors, reduced to a unit vector."""
    types = np.zeros((len(ontology), len(TYPES)), np.float32)
    types[ontology.types["concept"].to_numpy(), list(map(TYPES.index, ontology.types["text"].to_pylist()))] = 1
    hierarchy = ontoembed.train(ontology, "civ", dim=_HIERARCHY_DIM).rows(np.arange(len(ontology)))
    hierarchy /= np.maximum(np.linalg.norm(hierarchy, axis=1, keepdims=True), 1e-6)
    return Embedding(ontology, np.hstack([types, hierarchy]), info={"method": "type and hierarchy"})
