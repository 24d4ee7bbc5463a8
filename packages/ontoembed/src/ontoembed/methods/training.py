"""`train`: reads the ontology, runs a method, and records how the vectors were made."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ontoembed import hooks
from ontoembed.embedding.model import Embedding
from ontoembed.methods.builtin import DEFAULT_METHOD
from ontoembed.ontology.model import Ontology
from ontoembed.readers.builtin import LoadSettings
from ontoembed.readers.loading import load_ontology
from ontoembed.support.atomic import StrPath
from ontoembed.support.errors import Error, SettingError
from ontoembed.support.folders import library_versions
from ontoembed.support.registry import resolve
from ontoembed.support.settings import build_settings, names_of


def train(ontology: Ontology | StrPath | Sequence[StrPath], method: str = DEFAULT_METHOD, **options: Any) -> Embedding:
    """Embed an ontology, or the files that hold one.

    `options` are the method's settings (`dim`, `seed` and its own) and those of the files' readers.
    """
    chosen: hooks.Method = hooks.registry.get("ontoembed_methods", method, "method")
    classes = [LoadSettings, *(reader.settings for reader in hooks.readers().values())]
    of_readers = {name for settings in classes for name in names_of(settings)}
    reading = {name: options.pop(name) for name in of_readers - set(names_of(chosen.settings)) if name in options}
    settings: Any = build_settings(chosen.settings, options, f"The method {method}")
    if not isinstance(ontology, Ontology):
        inputs = ontology if isinstance(ontology, list | tuple) else [ontology]
        ontology = load_ontology(*inputs, **reading)
    elif given := [name for name, value in reading.items() if value is not None]:
        raise SettingError(f"{', '.join(given)} applies to reading. Pass it to load_ontology.")
    embedding: Embedding = resolve(chosen.fit)(ontology, settings)
    vectors = embedding.vectors
    if not np.isfinite((vectors.data if isinstance(vectors, sparse.csr_array) else vectors).sum()):
        raise Error(f"The method {method} gave vectors that are not finite. Try another seed or method.")
    versions = library_versions("ontoembed", "numpy", "scipy", "torch", "gensim")
    info = {**embedding.info, "method": method, "settings": dataclasses.asdict(settings), "versions": versions}
    return dataclasses.replace(embedding, info=info)
