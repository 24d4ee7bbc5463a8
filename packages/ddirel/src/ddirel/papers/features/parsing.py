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
from ontoembed.io.cache import cache_path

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
        configs = [
            path for place in places for pattern in ("config.cfg", "*/config.cfg") for path in place.glob(pattern)
        ]
        if not configs:
            raise ResourceError(f"The spaCy pipeline {name} is not on this machine. {_WAY_OUT}")
        self.folder = configs[0].parent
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
        for span, (tags, heads) in zip(spans, self._parse_once([words[span] for span in spans]), strict=True):
            parse.tags[span], parse.heads[span] = tags, np.add(heads, span.start).tolist()
        return parse

    def _parse_once(self, sentences: Sequence[list[str]]) -> list[Any]:
        sentence_keys = [digest(words) for words in sentences]
        words_by_key = dict(zip(sentence_keys, sentences, strict=True))
        parses: dict[str, str] = {}
        # A cache that cannot be read or written costs only time.
        with suppress(OSError, sqlite3.Error), closing(self._open_cache()) as cache:
            for key in words_by_key:
                parses.update(cache.execute("SELECT hash, parse FROM parses WHERE hash = ?", (key,)))
        if new := [key for key in words_by_key if key not in parses]:
            parsed = self._run_pipeline([words_by_key[key] for key in new])
            parses.update(zip(new, track(parsed, "Parsing", len(new)), strict=True))
            with suppress(OSError, sqlite3.Error), closing(self._open_cache()) as cache, cache:
                cache.executemany("INSERT OR IGNORE INTO parses VALUES (?, ?)", ((key, parses[key]) for key in new))
        return [json.loads(parses[key]) for key in sentence_keys]

    def _open_cache(self) -> sqlite3.Connection:
        connection = sqlite3.connect(cache_path("parses", f"{self._fingerprint}.sqlite"))
        connection.execute("CREATE TABLE IF NOT EXISTS parses (hash TEXT PRIMARY KEY, parse TEXT)")
        return connection

    def _run_pipeline(self, sentences: Sequence[list[str]]) -> Iterator[str]:
        pipeline = self._pipeline
        from spacy.tokens import Doc

        unsplit = (Doc(pipeline.vocab, words, sent_starts=[True, *[False] * (len(words) - 1)]) for words in sentences)
        for parsed in pipeline.pipe(unsplit, batch_size=64):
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
