"""Reads a corpus: files, folders and zips, in any registered format."""

import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ddirel import hooks
from ddirel.corpus.discovery import add_prefixes, drop_companions, list_inputs
from ddirel.corpus.inputs import Input
from ddirel.corpus.public import identify
from ddirel.corpus.repeats import check_repeats
from ddirel.corpus.revisions import Records, find_outdated
from ddirel.data.document import Document
from ddirel.data.unused import Unused
from ontoembed import InputError, SettingError
from ontoembed.core.progress import track
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, names_of
from ontoembed.io.atomic import StrPath
from ontoembed.io.decoding import codec_name

log = logging.getLogger(__name__)
T = TypeVar("T")

Corpus = StrPath | Iterable[StrPath | Document]
"""A file, a folder or a zip; several of them; or documents."""
OnError = Callable[[InputError], None] | None
_MOST_UNUSED_LISTED = 20


def read_corpus(
    corpus: Corpus,
    part: str = "all",
    on_error: OnError = None,
    related: bool = False,
    *,
    input_format: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Iterator[Document]:
    """Yield the documents of a corpus, one at a time.

    Args:
        corpus: A file, a folder or a zip; several of them; or documents, which are passed on.
        part: train, dev, test or all; "training" (all but the test part); or "evaluation" (the test part, if any).
        on_error: Takes the error of each faulty document or file. Without it, the first is raised.
        related: Keep only the documents that have a relation, which is quick for predictions.
        input_format: The name of the reader; by default each file's content chooses it.
        encoding: Of the files, if it is not UTF-8 or the one that XML states.
        **options: The readers' settings, such as `text_column`.

    Raises:
        InputError: A document or file is faulty, and there is no `on_error`.
    """
    reader = Reader(part, input_format, encoding, options)
    items = [corpus] if isinstance(corpus, str) or not isinstance(corpus, Iterable) else corpus
    run: Any
    for are_documents, run in itertools.groupby(items, lambda item: isinstance(item, Document)):
        if not are_documents:
            run = check_repeats(reader.read(reader.find(run, on_error), on_error, related), drop=False)
        yield from (document for document in run if document.relations or not related)


@dataclass(frozen=True)
class Reader:
    """Finds and reads inputs. Its fields are the arguments of `read_corpus`."""

    part: str = "all"
    input_format: str | None = None
    encoding: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        codec_name(self.encoding)
        readable = {name: format for name, format in hooks.formats().items() if format.read}
        if self.input_format and self.input_format not in readable:
            raise SettingError(f"There is no input format '{self.input_format}'. Choose from: {', '.join(readable)}.")
        known = {name for format in hooks.formats().values() for name in names_of(format.settings)}
        if unknown := self.options.keys() - known:
            raise SettingError(f"No reader has the option {', '.join(sorted(unknown))}.")

    def find(self, paths: Iterable[StrPath], on_error: OnError) -> list[Input]:
        """The inputs that the files, folders or zips hold, in order."""
        format = hooks.formats()[self.input_format] if self.input_format else None
        listed = (item for path in paths for item in list_inputs(Path(path), self.part, format, self.encoding))
        return add_prefixes(drop_companions(list(_handle_errors(listed, on_error))))

    def read(
        self,
        inputs: Sequence[Input],
        on_error: OnError,
        related: bool = False,
        records: Sequence[Records] | None = None,
    ) -> Iterator[Document]:
        """The documents of the inputs, less those that another record revises or deletes.

        `records` are those of each input, if the caller has them already.
        """
        unused = Unused()
        first_places: dict[str, str] = {}
        settings_of = cache(self._settings)
        for item, outdated in zip(inputs, _outdated(inputs, records), strict=True):
            self._warn_of_idle_options(item)
            read = resolve((related and item.format.read_related) or item.format.read or "")
            results = _read_file(read, item, settings_of(item.format.settings, item.format.name))
            documents = _take_unused(_handle_errors(results, on_error), unused, first_places, item)
            yield from _complete(_without(outdated, documents) if outdated else documents, item)
        for what, count in unused.most_common(_MOST_UNUSED_LISTED):
            log.warning(f"Left unused, first in {first_places[what]}: {what} ({count:,}).")

    def _settings(self, settings: type, format_name: str) -> Any:
        return build_settings(settings, {name: self.options.get(name) for name in names_of(settings)}, format_name)

    def _warn_of_idle_options(self, item: Input) -> None:
        if item.file.named:
            applying = names_of(item.format.settings)
            if idle := [name for name, value in self.options.items() if value and name not in applying]:
                log.warning(f"{item.file} is read as {item.format.name}, to which {', '.join(idle)} does not apply.")


def _outdated(inputs: Sequence[Input], records: Sequence[Records] | None) -> list[dict[str, set[int]]]:
    """For each input, the occurrences of ids to leave out. The records of one format do not revise another's."""
    outdated: list[dict[str, set[int]]] = [{} for _ in inputs]
    for name in {item.format.name for item in inputs if item.format.revisions}:
        numbers = [number for number, item in enumerate(inputs) if item.format.name == name]
        tracked = track(numbers, "Looking for revised records", len(numbers))
        files = [inputs[number].records() if records is None else records[number] for number in tracked]
        for number, ids in zip(numbers, find_outdated(files), strict=True):
            outdated[number] = ids
    return outdated


def _read_file(read: Callable[..., Iterator[Any]], item: Input, settings: object) -> Iterator[Any]:
    try:
        yield from read(copy(item.file), settings)  # a file keeps its head once that is read, so use a copy
    except InputError as error:
        yield error


def _handle_errors(results: Iterable[T | InputError], on_error: OnError) -> Iterator[T]:
    for result in results:
        if not isinstance(result, InputError):
            yield result
        elif on_error:
            on_error(result)
        else:
            raise result


def _take_unused(
    results: Iterable[Document | Unused], total: Unused, first_places: dict[str, str], item: Input
) -> Iterator[Document]:
    for result in results:
        if not isinstance(result, Unused):
            yield result
            continue
        for what, count in result.items():
            if count:
                total[what] += count
                first_places.setdefault(what, str(item.file))


def _without(outdated: dict[str, set[int]], documents: Iterable[Document]) -> Iterator[Document]:
    occurrences: Counter[str] = Counter()
    for document in documents:
        if document.id in outdated:
            occurrences[document.id] += 1
            if occurrences[document.id] in outdated[document.id]:
                continue
        yield document


def _complete(documents: Iterable[Document], item: Input) -> Iterator[Document]:
    """The documents with what their file's place and hash say of them."""
    public_file, is_identified = None, False
    for document in documents:
        if item.prefix and item.file.stem in (document.id, document.id.rpartition(":")[0]):
            document = replace(document, id=item.prefix + document.id)
        if item.source and not document.source:
            document = replace(document, source=item.source)
        if document.relations is not None and not is_identified:
            public_file, is_identified = identify(item, document.text), True
        yield public_file.describe(document) if public_file else document
