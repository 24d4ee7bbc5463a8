"""Reads a corpus: files, folders and zips, in any registered format."""

import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from ddirel import hooks
from ddirel.corpus import revisions, shards
from ddirel.corpus.discovery import Input, list_inputs, told_apart
from ddirel.data.document import Document
from ddirel.formats import pubmed
from ontoembed import InputError, SettingError
from ontoembed.core.progress import track
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, names_of
from ontoembed.io.atomic import StrPath

log = logging.getLogger(__name__)

Corpus = StrPath | Iterable[StrPath | Document]
"""A file, a folder or a zip; several of them; or documents."""
OnError = Callable[[InputError], None] | None


def read_corpus(
    corpus: Corpus, part: str = "all", on_error: OnError = None, related: bool = False, **options: Any
) -> Iterator[Document]:
    """Yield the documents of a corpus, one at a time.

    `part` is train, dev, test or all; "training" (all but the test part); or "evaluation" (the test part, if any).
    A faulty document or file raises `InputError`, unless `on_error` takes it. `related` keeps only the documents that
    have a relation, which is quick for predictions. `options` go to the readers.
    """
    check_options(options)
    items = [corpus] if isinstance(corpus, str) or not isinstance(corpus, Iterable) else corpus
    run: Any
    for are_documents, run in itertools.groupby(items, lambda item: isinstance(item, Document)):
        if not are_documents:
            inputs = find_inputs(run, part, on_error)
            run = read_inputs(inputs, options, on_error, related)
        yield from (document for document in run if document.relations or not related)


def check_options(options: Mapping[str, Any]) -> None:
    known = {name for format in hooks.formats().values() for name in names_of(format.settings)}
    if unknown := options.keys() - known:
        raise SettingError(f"No reader has the option {', '.join(sorted(unknown))}.")


def find_inputs(paths: Iterable[StrPath], part: str, on_error: OnError) -> list[Input]:
    return told_apart(list(_handled((item for path in paths for item in list_inputs(Path(path), part)), on_error)))


def ledger_of(item: Input) -> revisions.Ledger:
    """The PubMed records that a file gives or deletes."""
    if item.is_shard:
        return shards.ledger(item.file.path)
    return pubmed.ledger(item.file) if item.format == "pubmed" else revisions.EMPTY


def read_inputs(
    inputs: Sequence[Input],
    options: Mapping[str, Any],
    on_error: OnError,
    related: bool = False,
    ledgers: Sequence[revisions.Ledger] | None = None,
) -> Iterator[Document]:
    """The documents of the inputs, less those that another record of PubMed revises or deletes."""
    if ledgers is None:
        slow = any(item.format == "pubmed" for item in inputs)
        ledgers = list(map(ledger_of, track(inputs, "Looking for revised citations", len(inputs)) if slow else inputs))
    reader = cache(partial(_reader, options=options, related=related))
    for item, outdated in zip(inputs, revisions.outdated(ledgers), strict=True):
        own = names_of(hooks.formats()[item.format].settings) if item.file.named else options
        if idle := [key for key, value in options.items() if value and key not in own]:
            log.warning(f"{item.file} is read as {item.format}, to which {', '.join(idle)} does not apply.")
        seen: Counter[str] = Counter()
        for document in _handled(_results(reader(item.format), item), on_error):
            if document.id in outdated:
                seen[document.id] += 1
                if seen[document.id] in outdated[document.id]:
                    continue
            if item.prefix and item.file.stem in (document.id, document.id.rpartition(":")[0]):
                document = replace(document, id=item.prefix + document.id)
            yield replace(document, source=item.source) if item.source and not document.source else document


def _reader(name: str, options: Mapping[str, Any], related: bool) -> Callable[..., Iterator[Document | InputError]]:
    format = hooks.formats()[name]
    settings: Any = build_settings(format.settings, {key: options.get(key) for key in names_of(format.settings)}, name)
    read, shortcut = resolve(format.read or ""), [related] if name == "documents" else []
    return lambda file: read(file, settings, *shortcut)


def _results(read: Callable[..., Iterator[Document | InputError]], item: Input) -> Iterator[Document | InputError]:
    try:
        yield from read(replace(item.file))  # a copy, or all heads stay in memory
    except InputError as error:
        yield error


def _handled(results: Iterable[Any], on_error: OnError) -> Iterator[Any]:
    for result in results:
        if not isinstance(result, InputError):
            yield result
        elif on_error:
            on_error(result)
        else:
            raise result
