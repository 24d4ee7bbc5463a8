"""The knowledge source that is built on ontoembed."""

import logging
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import numpy as np

import ontoembed
from ddirel.data.document import Mention
from ddirel.data.provenance import code_digest, digest, files_digest
from ontoembed import Embedding, InputError, Ontology, OutputError, SettingError
from ontoembed.core.arrays import Floats
from ontoembed.core.settings import kind_of, names_of
from ontoembed.io.downloads import cache_folder

log = logging.getLogger(__name__)
_LOWEST_LINK_SCORE = 0.5
_LICENSED = {"umls": "the UMLS Metathesaurus, which may be shared only with holders of a UMLS licence"}

Options = Mapping[str, Sequence[str]]


class EmbeddedOntology:
    """An embedding, with a matcher for its names. See `Source` for the methods."""

    def __init__(self, embedding: Embedding, fingerprint: str = "") -> None:
        self.embedding, self.fingerprint = embedding, fingerprint
        self._ancestors: dict[str, list[str]] = {}

    @property
    def dim(self) -> int:
        return self.embedding.dim

    @property
    def description(self) -> str:
        sources = self.embedding.ontology.info.get("sources", [])
        names = " + ".join(source["name"] for source in sources) or "An ontology"
        terms = [_LICENSED[source["format"]] for source in sources if source["format"] in _LICENSED]
        return (
            f"{names}: names and {self.embedding.info.get('method', 'imported')} vectors of {len(self.embedding):,} "
            f"concepts, {'from ' + terms[0] if terms else 'under the licence of the ontology'}"
        )

    @cached_property
    def _matcher(self) -> "ontoembed.Matcher":
        return ontoembed.Matcher(self.embedding.ontology)

    def link(self, mentions: Sequence[Mention], texts: Sequence[str] = ()) -> list[str | None]:
        given = sorted({concept for mention in mentions for concept in mention.concepts})
        rows = self.embedding.ontology.indices(given)
        known = {concept: self.embedding.ids[row] for concept, row in zip(given, rows, strict=True) if row >= 0}
        links = [next((known[concept] for concept in m.concepts if concept in known), None) for m in mentions]
        if rest := [row for row, found in enumerate(links) if not found]:
            around = [texts[row] for row in rest] if texts else ""
            ranked = self._matcher.link([mentions[row].text for row in rest], around, count=1)
            for row, best in zip(rest, ranked, strict=True):
                links[row] = best[0].id if best and best[0].score >= _LOWEST_LINK_SCORE else None
        return links

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        return [[(match.start, match.end, match.id) for match in found] for found in self._matcher.find_all(texts)]

    def vectors(self, concepts: Sequence[str]) -> Floats:
        return self.embedding.rows(self.embedding.ontology.indices(concepts))

    def ancestors(self, concepts: Sequence[str]) -> list[list[str]]:
        ontology = self.embedding.ontology
        parents, new = ontology.parents, [concept for concept in concepts if concept not in self._ancestors]
        for concept, row in zip(new, ontology.indices(new).tolist() if new else [], strict=True):
            queue, seen = [row], {row}
            for child in queue:
                fresh = [
                    p
                    for p in parents.indices[parents.indptr[child] : parents.indptr[child + 1]].tolist()
                    if p not in seen
                ]
                seen.update(fresh)
                queue += fresh
            self._ancestors[concept] = [ontology.ids[above] for above in queue[1:]]
        return [self._ancestors[concept] for concept in concepts]

    def save(self, folder: Path) -> None:
        self.embedding.save(folder)


def load(folder: Path) -> EmbeddedOntology:
    return EmbeddedOntology(ontoembed.load(folder))


def open_embedding(argument: str, options: Options) -> EmbeddedOntology:
    """Open a saved embedding, or embed an ontology file: once, as the result is kept in the cache folder."""
    if saved := _saved(argument, options):
        return saved
    ontology, settings, read = _read(argument, options)
    named = [Path(value) for values in options.values() for value in values if Path(value).is_file()]
    key = digest(read, settings, files_digest(named), sorted({code_digest(x.__module__) for x in _settings_classes()}))
    folder = cache_folder() / "embeddings" / key
    with suppress(InputError):
        return EmbeddedOntology(ontoembed.load(folder), key)
    log.info(f"Embedding {argument}, once.")
    embedding = ontoembed.train(ontology, **settings)
    try:
        shutil.rmtree(folder, ignore_errors=True)
        embedding.save(folder)
    except OutputError as error:
        log.warning(f"The embedding is not kept for next time. {error} ONTOEMBED_CACHE names the place.")
    return EmbeddedOntology(embedding, key)


def open_random(argument: str, options: Options) -> EmbeddedOntology:
    """The ontology's concepts with vectors that say nothing but which concept it is."""
    if saved := _saved(argument, options):
        ontology, settings, read = saved.embedding.ontology, {"dim": saved.dim}, saved.fingerprint
    else:
        ontology, settings, read = _read(argument, options)
    dim, seed = settings.get("dim", 300), settings.get("seed", 0)
    vectors = np.random.default_rng(seed).standard_normal((len(ontology), dim), np.float32)
    embedding = Embedding(ontology, vectors, info={"method": "random"})
    return EmbeddedOntology(embedding, digest(read, dim, seed))


def _saved(argument: str, options: Options) -> EmbeddedOntology | None:
    path = Path(argument).expanduser()
    if not (path / "ontoembed.json").is_file():
        return None
    if options:
        raise SettingError(f"{argument} is embedded already, and takes no options. Give the ontology file instead.")
    return EmbeddedOntology(ontoembed.load(path), files_digest([path]))


def _read(argument: str, options: Options) -> tuple[Ontology, dict[str, Any], str]:
    """The ontology, the options that are not for its readers, and a hash of all that was read, imports included."""
    settings = {name: _typed(name, values) for name, values in options.items() if name != "with"}
    of_readers = {name for own in ontoembed.reader_settings().values() for name in names_of(own)}
    reading = {name: settings.pop(name) for name in of_readers & settings.keys()}
    ontology = ontoembed.load_ontology(*map(os.path.expanduser, (argument, *options.get("with", ()))), **reading)
    return ontology, settings, digest(ontology.info["sources"], reading)


def _settings_classes() -> list[type]:
    return [*ontoembed.reader_settings().values(), *ontoembed.method_settings().values()]


def _typed(name: str, values: Sequence[str]) -> Any:
    """The value of an option, as the reader or method that has it wants it."""
    if name == "method":
        return values[-1]
    settings = next((own for own in _settings_classes() if name in names_of(own)), None)
    if settings is None:
        raise SettingError(f"--ontology has no option '{name}'. It takes those of `ontoembed train`, and 'with'.")
    kind, many = kind_of(settings, name)
    try:
        typed = [click.types.convert_type(kind)(value) for value in values]
    except click.BadParameter as error:
        raise SettingError(f"The option {name} of --ontology: {error.message}") from error
    return typed if many else typed[-1]
