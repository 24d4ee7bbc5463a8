"""`train`: reads the ontology, runs a method, and records how the vectors were made."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from ontoembed import hooks
from ontoembed.core.errors import Error, SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, merge_options, names_of
from ontoembed.embedding.model import Embedding, load
from ontoembed.io.atomic import StrPath
from ontoembed.io.folders import library_versions
from ontoembed.methods.builtin import DEFAULT_METHOD
from ontoembed.methods.releases.updating import inherit_method, inherit_options, update
from ontoembed.ontology.model import Ontology
from ontoembed.readers.builtin import reader_settings
from ontoembed.readers.loading import load_ontology

OntologyInput: TypeAlias = Ontology | StrPath | Sequence[StrPath] | object
"""The last is an object of another library that `load_ontology` reads, or a list of such."""


def train(
    ontology: OntologyInput,
    method: str | None = None,
    *,
    dim: int | None = None,
    seed: int | None = None,
    previous: Embedding | StrPath | None = None,
    settings: object = None,
    **options: Any,
) -> Embedding:
    """Embed an ontology.

    Args:
        ontology: An `Ontology`, or what `load_ontology` takes: a file or another library's object, or a list of them.
        method: The method's name. By default it is that of `previous`, or the one that `settings` is for, or else
            `text-graph`.
        dim: The length of each vector. The default is the method's, usually 300.
        seed: The same seed gives the same vectors on one machine. The default is 0.
        previous: The model of an earlier release, or its folder. Unchanged concepts keep its vectors, and its settings
            become the defaults.
        settings: The method's settings as an object, such as `TextGraphSettings(epochs=4)`.
        **options: Single settings of the method or of the files' readers. They win over `settings`.

    Returns:
        One vector for each concept.
    """
    options = merge_options(settings, {"dim": dim, "seed": seed, **options})
    name = method or method_of_settings(settings)
    if previous is not None:
        previous = previous if isinstance(previous, Embedding) else load(previous)
        name = inherit_method(previous, name)
    chosen = hooks.registry.get(hooks.Method, name or DEFAULT_METHOD)
    reader_options = take_reader_options(options, [chosen])
    if previous is not None:
        options = inherit_options(previous, chosen, options)
    checked: Any = build_settings(chosen.settings, options, f"The method {chosen.name}")
    ontology = open_ontology(ontology, reader_options)

    embedding: Embedding
    if previous is None:
        embedding = resolve(chosen.fit)(ontology, checked)
    else:
        embedding = update(previous, ontology, chosen, checked)
    values = embedding.vectors.data if isinstance(embedding.vectors, sparse.csr_array) else embedding.vectors
    if not np.isfinite(values.sum()):
        raise Error(f"The method {chosen.name} gave vectors that are not finite. Try another seed or method.")
    versions = library_versions("ontoembed", "numpy", "scipy", "torch", "gensim")
    info = {**embedding.info, "method": chosen.name, "settings": dataclasses.asdict(checked), "versions": versions}
    return dataclasses.replace(embedding, info=info)


def method_of_settings(settings: object) -> str | None:
    """The name of the one method that has this class of settings, if there is just one."""
    names = [name for name, kind in hooks.method_settings().items() if type(settings) is kind]
    return names[0] if len(names) == 1 else None


def take_reader_options(options: dict[str, Any], methods: Iterable[hooks.Method]) -> dict[str, Any]:
    """Remove and return the options that are given for reading. A method's setting of the same name comes first."""
    of_readers = {name for settings in reader_settings().values() for name in names_of(settings)}
    of_methods = {name for method in methods for name in names_of(method.settings)}
    taken = {name: options.pop(name, None) for name in sorted(of_readers - of_methods)}
    return {name: value for name, value in taken.items() if value is not None}


def open_ontology(given: OntologyInput, reader_options: dict[str, Any]) -> Ontology:
    if not isinstance(given, Ontology):
        return load_ontology(*(given if isinstance(given, list | tuple) else [given]), **reader_options)
    if reader_options:
        raise SettingError(f"{', '.join(reader_options)} applies to reading. Pass it to load_ontology.")
    return given
