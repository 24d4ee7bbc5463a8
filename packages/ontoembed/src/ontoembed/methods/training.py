"""`train`: reads the ontology, runs a method, and records how the vectors were made."""

import dataclasses
from typing import Any

import numpy as np
from scipy import sparse

from ontoembed import hooks
from ontoembed.core.errors import Error, SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, names_of
from ontoembed.embedding.model import Embedding
from ontoembed.io.folders import library_versions
from ontoembed.methods.builtin import DEFAULT_METHOD
from ontoembed.ontology.model import Ontology
from ontoembed.readers.builtin import reader_settings
from ontoembed.readers.loading import load_ontology


def train(ontology: Any, method: str = DEFAULT_METHOD, **options: Any) -> Embedding:
    """Embed an `Ontology`, or what `load_ontology` takes: a file or another library's object, or a list of them.

    `options` are the method's settings (`dim`, `seed` and its own) and those of the files' readers.
    """
    chosen: hooks.Method = hooks.registry.get("ontoembed_methods", method, "method")
    of_readers = {name for settings in reader_settings().values() for name in names_of(settings)}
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
