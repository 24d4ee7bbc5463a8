"""Opens an ontology file or a saved embedding as a knowledge source."""

import hashlib
import os
from pathlib import Path
from typing import Any

import numpy as np

import ontoembed
from ddirel.data.logic import logic_digest
from ddirel.data.provenance import digest, files_digest
from ddirel.knowledge.builtin import OntologySettings
from ddirel.knowledge.cache import cached_embedding
from ddirel.knowledge.embedded import EmbeddedOntology
from ontoembed import Embedding, Ontology, SettingError
from ontoembed.core.settings import names_of


def training_settings() -> list[type]:
    """The settings of ontoembed's readers and methods."""
    return [*ontoembed.reader_settings().values(), *ontoembed.method_settings().values()]


def open_embedding(argument: str, settings: OntologySettings, **training: Any) -> EmbeddedOntology:
    """Open a saved embedding, or embed an ontology file. `training` has settings of readers and of the method."""
    if _is_saved(path := Path(argument).expanduser()):
        embedding, key = _load_saved(path, settings, training), files_digest([path])
    else:
        ontology, fitting, content = _read(argument, settings, training)
        if settings.method:
            fitting["method"] = settings.method
        key = digest(content, _fitting_digest(fitting))
        embedding = cached_embedding(key, argument, lambda: ontoembed.train(ontology, **fitting))
    return EmbeddedOntology(embedding, digest(key, settings.linking), settings.linking)


def open_random(argument: str, settings: OntologySettings, **training: Any) -> EmbeddedOntology:
    """The ontology's concepts with vectors that say nothing but which concept it is."""
    if _is_saved(path := Path(argument).expanduser()):
        saved = _load_saved(path, settings, training)
        ontology, fitting, content = saved.ontology, {"dim": saved.dim}, files_digest([path])
    else:
        ontology, fitting, content = _read(argument, settings, training)
    dim, seed = fitting.get("dim", ontoembed.TextGraphSettings.dim), fitting.get("seed", 0)
    vectors = np.random.default_rng(seed).standard_normal((len(ontology), dim), np.float32)
    embedding = Embedding(ontology, vectors, info={"method": "random"})
    return EmbeddedOntology(embedding, digest(content, dim, seed, settings.linking), settings.linking)


def _is_saved(path: Path) -> bool:
    return (path / "ontoembed.json").is_file()


def _load_saved(path: Path, settings: OntologySettings, training: dict[str, Any]) -> Embedding:
    if training or settings.with_ or settings.method:
        raise SettingError(
            f"{path} is embedded already, and takes no option but linking. Give the ontology file instead."
        )
    return ontoembed.load(path)


def _read(argument: str, settings: OntologySettings, training: dict[str, Any]) -> tuple[Ontology, dict[str, Any], str]:
    """The ontology, the settings that are left for the method, and a hash of what was read."""
    of_readers = {name for reader in ontoembed.reader_settings().values() for name in names_of(reader)}
    reading = {name: value for name, value in training.items() if name in of_readers}
    fitting = {name: value for name, value in training.items() if name not in of_readers}
    ontology = ontoembed.load_ontology(*map(os.path.expanduser, (argument, *settings.with_)), **reading)
    return ontology, fitting, _content_digest(ontology)


def _content_digest(ontology: Ontology) -> str:
    content = hashlib.sha256(ontology.edges.tobytes())
    for table in (ontology.concepts, ontology.synonyms, ontology.aliases, ontology.xrefs, ontology.types):
        for batch in table.to_batches():
            content.update(batch.serialize())
    return digest(content.hexdigest(), ontology.relations, ontology.info)


def _fitting_digest(fitting: dict[str, Any]) -> str:
    """A hash of what decides the vectors of an ontology: the settings, the files that they name, the methods' code."""
    values = [value for given in fitting.values() for value in (given if isinstance(given, tuple) else [given])]
    files = [Path(value) for value in values if isinstance(value, str) and Path(value).is_file()]
    modules = [settings.__module__ for settings in ontoembed.method_settings().values()]
    return digest(fitting, files_digest(files), logic_digest(*modules))
