"""Writes documents or their relations, in any registered format."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ddirel import hooks
from ddirel.document import Document
from ddirel.sentences import with_sentences
from ontoembed import OutputError, SettingError
from ontoembed.support.atomic import StrPath, atomic_file, atomic_folder
from ontoembed.support.registry import Code, resolve
from ontoembed.support.shell import output


def write_corpus(documents: Iterable[Document], path: StrPath | None, format: str | None = None) -> None:
    """Write a file, a folder or a zip, whole or not at all; or to standard output if `path` is None.

    Without `format`, the suffix chooses it, or else it is jsonl.
    """
    writers = {name: item for name, item in hooks.formats().items() if item.write or item.files}
    suffix = Path(path or "").suffix.lower()
    format = format or next((name for name, item in writers.items() if suffix and item.suffix == suffix), "jsonl")
    if format not in writers:
        raise SettingError(f"There is no output format '{format}'. Choose from: {', '.join(writers)}.")
    documents = map(with_sentences, documents)
    write, files = writers[format].write, writers[format].files
    if path and suffix == ".zip":
        with atomic_file(path) as staged, zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED) as archive:
            if write:
                with zipfile.Path(archive, staged.stem + (writers[format].suffix or f".{format}")).open(
                    "w", encoding="utf-8", newline=""
                ) as stream:
                    resolve(write)(documents, stream)
            elif files:
                for name, content in _named(documents, files):
                    archive.writestr(name, content)
    elif write:
        with output(path) as text:
            resolve(write)(documents, text)
    elif files:
        if path is None:
            raise SettingError(f"{format} has files for each document. Name a folder or a zip with -o.")
        if Path(path).is_dir() and any(Path(path).iterdir()):
            raise OutputError(f"{path} holds files, which could be overwritten. Name a new folder.")
        with atomic_folder(path) as folder:
            for name, content in _named(documents, files):
                (folder / name).write_text(content, encoding="utf-8", newline="")


def _named(documents: Iterable[Document], files: Code) -> Iterator[tuple[str, str]]:
    """Each file's name and content. Names are made from ids, and are safe and distinct on any file system."""
    taken: dict[str, int] = {}
    for document in documents:
        stem = re.sub(r"[^\w. -]|^\.", "_", document.id)[:60] or "_"
        count = taken[stem.casefold()] = taken.get(stem.casefold(), 0) + 1
        for suffix, content in resolve(files)(document).items():
            yield (f"{stem}~{count}" if count > 1 else stem) + suffix, content
