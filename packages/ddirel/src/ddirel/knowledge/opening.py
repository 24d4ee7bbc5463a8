"""Opens an ontology file or a saved embedding as a knowledge source."""

import hashlib
import os
from pathlib import Path
from typing import Any

import numpy as np

import ontoembed
from ddirel.data.logic import logic_digest, module_of
from ddirel.data.provenance import digest, files_digest
from ddirel.knowledge.builtin import OntologySettings
from ddirel.knowledge.cache import cached_embedding
from ddirel.knowledge.embedded import EmbeddedOntology
from ontoembed import Embedding, Ontology, SettingError, hooks
from ontoembed.core.settings import build_settings, names_of
from ontoembed.embedding.folder import FORMAT
from ontoembed.methods.builtin import DEFAULT_METHOD, Settings
from ontoembed.ontology import storage


def training_settings() -> list[type]:
    """The settings of ontoembed's readers and methods."""
    return [*ontoembed.reader_settings().values(), *ontoembed.method_settings().values()]


def open_embedding(argument: str, settings: OntologySettings, **training: Any) -> EmbeddedOntology:
    """Open a saved embedding, or embed an ontology file. `training` has settings of readers and of the method."""
    if FORMAT.holds(path := Path(argument).expanduser()):
        embedding, key = _load_saved(path, settings, training), files_digest([path])
    else:
        ontology, fitting, content = _read(argument, settings, training)
        method = settings.method or DEFAULT_METHOD
        key = digest(content, _method_key(method, fitting))
        embedding = cached_embedding(key, argument, lambda: ontoembed.train(ontology, method, **fitting))
    return EmbeddedOntology(embedding, digest(key, settings.linking), settings.linking)


def open_random(argument: str, settings: OntologySettings, **training: Any) -> EmbeddedOntology:
    """The ontology's concepts with vectors that say nothing but which concept it is."""
    if FORMAT.holds(path := Path(argument).expanduser()):
        saved = _load_saved(path, settings, training)
        ontology, fitting, content = saved.ontology, {"dim": saved.dim}, files_digest([path])
    else:
        ontology, fitting, content = _read(argument, settings, training)
    drawn = build_settings(Settings, {name: fitting.get(name) for name in names_of(Settings)}, "The control")
    vectors = np.random.default_rng(drawn.seed).standard_normal((len(ontology), drawn.dim), np.float32)
    embedding = Embedding(ontology, vectors, info={"method": "random"})
    return EmbeddedOntology(embedding, digest(content, drawn, settings.linking), settings.linking)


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
    arrays, facts = storage.pack(ontology)
    return digest({name: hashlib.sha256(array.tobytes()).hexdigest() for name, array in arrays.items()}, facts)


def _method_key(method: str, fitting: dict[str, Any]) -> str:
    """All that decides what a method makes of an ontology: its code, its settings, and the files that they name."""
    plugin = hooks.registry.get(hooks.Method, method)
    settings = build_settings(plugin.settings, fitting, f"The method {method}")
    values = [value for given in fitting.values() for value in (given if isinstance(given, tuple) else [given])]
    files = [Path(value) for value in values if isinstance(value, str) and Path(value).is_file()]
    return digest(method, settings, files_digest(files), logic_digest(module_of(plugin.fit)))
