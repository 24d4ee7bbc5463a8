"""Writes documents or their relations, in any registered format."""

import io
import logging
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ddirel import hooks
from ddirel.data.document import Document, Mention, Relation
from ddirel.data.sentences import with_sentences
from ddirel.hooks import Format
from ontoembed import OutputError, SettingError
from ontoembed.core.registry import Code, resolve
from ontoembed.io.atomic import StrPath, atomic_file, atomic_folder, check_writable, output
from ontoembed.io.packing import SUFFIXES, format_suffix
from ontoembed.io.protection import protect_inputs

if TYPE_CHECKING:
    from ddirel.knowledge.combined import Knowledge

log = logging.getLogger(__name__)
_DEFAULT_SUFFIX = ".jsonl"
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".sqlite", ".db")
"""Suffixes that promise a content which is not text. Only a format that declares one may have it."""
_RESERVED_NAME = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)  # on Windows


@protect_inputs()
def write_corpus(
    documents: Iterable[Document], path: StrPath | None, format: str | None = None, knowledge: "Knowledge | None" = None
) -> None:
    """Write documents or their relations, whole or not at all.

    Args:
        documents: The documents.
        path: A file, a folder or a zip, or None for standard output. A name that ends in .gz, .bz2 or .xz is
            compressed.
        format: The name of the writer. By default the suffix chooses it; without a suffix it is jsonl.
        knowledge: That of the model which made the predictions, for a format that uses it, as html does for classes.

    Raises:
        SettingError: The suffix belongs to no format, or to another than `format`.
        OutputError: The path cannot be written, or is an input.
    """
    chosen = output_format(path, format)
    check_output(path, chosen)
    documents = _fit(documents, chosen)
    more = [knowledge] if chosen.takes_knowledge else []
    if path and _is_zip(path):
        with atomic_file(path) as staged, zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED) as archive:
            if chosen.write:
                name = Path(path).stem + ("" if _content_suffix(path) else _suffixes(chosen, f".{chosen.name}")[0])
                with _open_member(archive, name, chosen.binary) as member:
                    resolve(chosen.write)(documents, member, *more)
            elif chosen.files:
                for name, content in _name_files(documents, chosen.files):
                    archive.writestr(name, content)
    elif chosen.write:
        with output(path) as stream:
            resolve(chosen.write)(documents, stream.buffer if chosen.binary else stream, *more)
    elif path and chosen.files:
        with atomic_folder(path) as folder:
            for name, content in _name_files(documents, chosen.files):
                (folder / name).write_bytes(content.encode())


def output_format(path: StrPath | None, name: str | None) -> Format:
    """The format of that name, or else the one that the path's suffix stands for. The two must agree."""
    writers = {format.name: format for format in hooks.formats().values() if format.write or format.files}
    by_suffix = {format.suffix: format for format in reversed(writers.values()) if format.suffix}
    suffix = _content_suffix(path)
    if name is None:
        if suffix and suffix not in by_suffix:
            raise SettingError(
                f"No format has the suffix {suffix}. Use {', '.join(sorted(by_suffix))}, or name one with --format."
            )
        return by_suffix[suffix or _DEFAULT_SUFFIX]
    if name not in writers:
        raise SettingError(f"There is no output format '{name}'. Choose from: {', '.join(writers)}.")
    format = writers[name]
    is_foreign = suffix not in _suffixes(format) and (suffix in by_suffix or suffix in _NOT_WRITTEN)
    if is_foreign and (_suffixes(format) or format.files):
        fitting = " or ".join(_suffixes(format)) or "no suffix, as it is a folder, or .zip"
        raise SettingError(f"The format {name} does not go with the suffix {suffix}. Give the output {fitting}.")
    return format


def check_output(path: StrPath | None, format: Format) -> None:
    """Refuse a place where `format` cannot be written, before the long work starts."""
    is_folder = not format.write and not _is_zip(path)
    if path is None or path == "-":
        if is_folder:
            raise SettingError(f"{format.name} has files for each document. Name a folder or a zip with -o.")
        return
    if is_folder and Path(path).suffix.lower() in SUFFIXES:
        raise SettingError(f"{format.name} has files for each document. To compress them, name a zip with -o.")
    check_writable(path, folder=is_folder)
    if is_folder and Path(path).is_dir() and any(Path(path).iterdir()):
        raise OutputError(f"{path} holds files, which could be overwritten. Name a new folder.")


def _suffixes(format: Format, *more: str) -> list[str]:
    return [suffix for suffix in (format.suffix, *format.other_suffixes, *more) if suffix]


def _content_suffix(path: StrPath | None) -> str:
    """In lower case, and less that of a compression or a zip."""
    return format_suffix(Path(path or "").stem if _is_zip(path) else Path(path or ""))


def _is_zip(path: StrPath | None) -> bool:
    return Path(path or "").suffix.lower() == ".zip"


def _open_member(archive: zipfile.ZipFile, name: str, binary: bool) -> IO[Any]:
    member = archive.open(name, "w", force_zip64=True)
    return member if binary else io.TextIOWrapper(member, encoding="utf-8", newline="")


def _fit(documents: Iterable[Document], format: Format) -> Iterator[Document]:
    """The documents with sentences, and without the relations that the format would show wrongly."""
    left_out = 0
    for document in documents:
        count = len(document.relations or ())
        if not format.writes_negated and len(document.affirmed) < count:
            document = replace(document, relations=document.affirmed)
        if not format.writes_implied and any(mention.implied for mention in document.mentions or ()):
            document = _without_implied(document)
        left_out += count - len(document.relations or ())
        yield with_sentences(document)
    if left_out:
        log.warning(
            f"{format.name} cannot show that a relation is negated, or has an end that the text does not name. "
            f"{left_out:,} such are left out; --format documents keeps them."
        )


def _without_implied(document: Document) -> Document:
    """An implied mention becomes the words that refer to it, such as "the drug", or goes if there are none."""
    plain: dict[Any, Mention] = {}
    for mention in document.mentions or ():
        if mention.start < mention.end:
            words = " ".join(document.text[start:end] for start, end in mention.spans)
            plain[mention] = replace(mention, text=words, implied=False)
    relations: list[Relation] = []
    for relation in document.relations or ():
        if (anchors := relation.anchors) and anchors[0] in plain and anchors[1] in plain:
            head, tail = (plain.get(end, end) for end in (relation.head, relation.tail))
            relations.append(replace(relation, head=head, tail=tail, evidence=(plain[anchors[0]], plain[anchors[1]])))
    kept = None if document.relations is None else tuple(relations)
    return replace(document, mentions=tuple(plain.values()), relations=kept)


class FileNames:
    """Turns ids into names that are safe and distinct on any file system."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}
        self._uses: Counter[str] = Counter()

    def __call__(self, id: str) -> str:
        stem = re.sub(r"[^\w. -]|^\.", "_", id)[:60] or "_"
        stem = f"_{stem}" if _RESERVED_NAME.fullmatch(stem) else stem
        name = stem
        while name.casefold() in self._taken:
            self._uses[stem.casefold()] += 1
            name = f"{stem}~{self._uses[stem.casefold()] + 1}"
        self._taken.add(name.casefold())
        return name


def _name_files(documents: Iterable[Document], files: Code) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    names, contents = FileNames(), resolve(files)
    for document in documents:
        stem = names(document.id)
        yield from ((stem + suffix, content) for suffix, content in contents(document).items())
