"""Parts of speech and dependency heads from spaCy. A sentence is parsed once, and kept in the cache folder."""

import json
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ddirel.data.provenance import digest, files_digest
from ddirel.papers.features.pairs import Pairs
from ontoembed import ResourceError
from ontoembed.core.progress import track
from ontoembed.io.downloads import cache_folder

# General parsers misread names of drugs, so each mention is shown to them as this noun.
_STAND_IN = "substance"
_UNUSED = ["ner", "lemmatizer", "attribute_ruler", "senter"]
_WAY_OUT = (
    "Install it with `pip install spacy` and `python -m spacy download en_core_web_sm` (conda-forge has it as "
    "spacy-model-en_core_web_sm), or give a pipeline's folder as --parser. zhang needs none with --path none --no-tags."
)


@dataclass(frozen=True)
class Parse:
    """For each token. A root is its own head, and so is a token of a sentence that was not needed."""

    tags: list[str]
    heads: list[int]


class Parser:
    def __init__(self, name: str) -> None:
        """`name` is a pipeline's folder or its package. spaCy itself is loaded only for a sentence that is new."""
        package = find_spec(name) if name.isidentifier() else None
        places = [Path(name), *map(Path, (package and package.submodule_search_locations) or ())]
        found = [path for place in places for pattern in ("config.cfg", "*/config.cfg") for path in place.glob(pattern)]
        if not found:
            raise ResourceError(f"The spaCy pipeline {name} is not on this machine. {_WAY_OUT}")
        self.folder = found[0].parent
        self._fingerprint = files_digest([self.folder])

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder)

    def parse(self, pairs: Pairs) -> Parse:
        """Parse the sentences that the pairs touch."""
        tokens, around = pairs.tokens, pairs.segments["sentence"]
        words = [_STAND_IN if type else word for word, type in zip(tokens.words, tokens.types, strict=True)]
        reaches = set(zip(*(tokens.sentence(x).tolist() for x in (around.starts, around.stops - 1)), strict=True))
        needed = sorted({number for first, last in reaches for number in range(first, last + 1)})
        spans = [slice(*tokens.bounds[number : number + 2].tolist()) for number in needed]
        parse = Parse([""] * len(words), list(range(len(words))))
        for span, (tags, heads) in zip(spans, self._cached([words[span] for span in spans]), strict=True):
            parse.tags[span], parse.heads[span] = tags, np.add(heads, span.start).tolist()
        return parse

    def _cached(self, sentences: Sequence[list[str]]) -> list[Any]:
        hashes = [digest(self._fingerprint, words) for words in sentences]
        known: dict[str, str] = {}
        # A cache that cannot be read or written costs only time.
        with suppress(OSError, sqlite3.Error), closing(_cache()) as cache:
            for own in hashes:
                known.update(cache.execute("SELECT hash, parse FROM parses WHERE hash = ?", (own,)))
        if new := {own: words for own, words in zip(hashes, sentences, strict=True) if own not in known}:
            known.update(zip(new, track(self._parsed(list(new.values())), "Parsing", len(new)), strict=True))
            with suppress(OSError, sqlite3.Error), closing(_cache()) as cache, cache:
                cache.executemany("INSERT OR IGNORE INTO parses VALUES (?, ?)", ((own, known[own]) for own in new))
        return [json.loads(known[own]) for own in hashes]

    def _parsed(self, sentences: Sequence[list[str]]) -> Iterator[str]:
        pipeline = self._pipeline
        from spacy.tokens import Doc

        whole = (Doc(pipeline.vocab, own, sent_starts=[n == 0 for n in range(len(own))]) for own in sentences)
        for parsed in pipeline.pipe(whole, batch_size=64):
            if not parsed.has_annotation("DEP"):
                raise ResourceError(f"The spaCy pipeline {self.folder} has no parser. Give one that has as --parser.")
            yield json.dumps([[token.tag_ for token in parsed], [token.head.i for token in parsed]])

    @cached_property
    def _pipeline(self) -> Any:
        try:
            import spacy

            return spacy.load(self.folder, exclude=_UNUSED)
        except (ImportError, OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise ResourceError(f"The spaCy pipeline {self.folder} cannot be loaded: {cause}. {_WAY_OUT}") from error


def _cache() -> sqlite3.Connection:
    cache_folder().mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(cache_folder() / "parses.sqlite")
    connection.execute("CREATE TABLE IF NOT EXISTS parses (hash TEXT PRIMARY KEY, parse TEXT)")
    return connection
