"""Writes documents or their relations, in any registered format."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ddirel import hooks
from ddirel.data.document import Document
from ddirel.data.sentences import with_sentences
from ontoembed import OutputError, SettingError
from ontoembed.core.registry import Code, resolve
from ontoembed.io.atomic import StrPath, atomic_file, atomic_folder, check_writable
from ontoembed.io.shell import output

if TYPE_CHECKING:
    from ddirel.knowledge.combined import Knowledge


def output_format(path: StrPath | None, format: str | None) -> hooks.Format:
    """The format of that name; or else the one that the suffix stands for, or jsonl."""
    writers = {name: item for name, item in hooks.formats().items() if item.write or item.files}
    suffix = Path(str(path or "").removesuffix(".gz")).suffix.lower()
    format = format or next((name for name, item in writers.items() if suffix and item.suffix == suffix), "jsonl")
    if format not in writers:
        raise SettingError(f"There is no output format '{format}'. Choose from: {', '.join(writers)}.")
    return writers[format]


def check_output(path: StrPath | None, format: hooks.Format) -> None:
    """Refuse a place where `format` cannot be written, before the long work starts."""
    is_folder = not format.write and not _is_zip(path)
    if path is None or path == "-":
        if is_folder:
            raise SettingError(f"{format.name} has files for each document. Name a folder or a zip with -o.")
        return
    check_writable(path, folder=is_folder)
    if is_folder and Path(path).is_dir() and any(Path(path).iterdir()):
        raise OutputError(f"{path} holds files, which could be overwritten. Name a new folder.")


def _is_zip(path: StrPath | None) -> bool:
    return Path(path or "").suffix.lower() == ".zip"


def write_corpus(
    documents: Iterable[Document], path: StrPath | None, format: str | None = None, knowledge: "Knowledge | None" = None
) -> None:
    """Write a file, a folder or a zip, whole or not at all; or to standard output if `path` is None.

    Without `format`, the suffix chooses it, or else it is jsonl. A file whose name ends in .gz is gzipped.
    """
    chosen = output_format(path, format)
    check_output(path, chosen)
    documents = map(with_sentences, documents)
    more = [knowledge] if chosen.takes_knowledge else []
    if path and _is_zip(path):
        with atomic_file(path) as staged, zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED) as archive:
            if chosen.write:
                member = archive.open(staged.stem + (chosen.suffix or f".{chosen.name}"), "w", force_zip64=True)
                with member if chosen.binary else io.TextIOWrapper(member, encoding="utf-8", newline="") as stream:
                    resolve(chosen.write)(documents, stream, *more)
            elif chosen.files:
                for name, content in _named(documents, chosen.files):
                    archive.writestr(name, content)
    elif chosen.write:
        with output(path) as text:
            resolve(chosen.write)(documents, text.buffer if chosen.binary else text, *more)
    elif path and chosen.files:
        with atomic_folder(path) as folder:
            for name, content in _named(documents, chosen.files):
                (folder / name).write_bytes(content.encode())


class FileNames:
    """Turns ids into names that are safe and distinct on any file system."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()

    def __call__(self, id: str) -> str:
        stem = re.sub(r"[^\w. -]|^\.", "_", id)[:60] or "_"
        self._taken[stem.casefold()] += 1
        return stem if (count := self._taken[stem.casefold()]) == 1 else f"{stem}~{count}"


def _named(documents: Iterable[Document], files: Code) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    names, contents = FileNames(), resolve(files)
    for document in documents:
        stem = names(document.id)
        yield from ((stem + suffix, content) for suffix, content in contents(document).items())
