"""Reads a corpus: files, folders and zips, in any registered format."""

import logging
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from ddirel import hooks
from ddirel.document import Document
from ddirel.formats.file import File
from ddirel.formats.parts import parts_of, wanted_parts
from ontoembed import InputError, SettingError
from ontoembed.support.atomic import StrPath
from ontoembed.support.registry import resolve
from ontoembed.support.settings import build_settings, names_of

log = logging.getLogger(__name__)

Corpus = StrPath | Iterable[StrPath | Document]
"""A file, a folder or a zip; several of them; or documents."""

_NOT_DATA = re.compile(
    r"(^|/)(\.|__MACOSX/)|\.(conf|dtd|key)$|(^|/)(readme|licen[cs]e|disclaimer|copying)(\.\w+)?$", re.IGNORECASE
)


def read_corpus(
    corpus: Corpus, part: str = "all", on_error: Callable[[InputError], None] | None = None, **options: Any
) -> Iterator[Document]:
    """Yield the documents of a corpus, one at a time.

    `part` is train, dev, test or all; "training" (all but the test part); or "evaluation" (the test part, if any).
    A faulty document or file raises `InputError`, unless `on_error` takes it. `options` go to the readers.
    """
    known = {name for format in hooks.formats().values() for name in names_of(format.settings)}
    if unknown := options.keys() - known:
        raise SettingError(f"No reader has the option {', '.join(sorted(unknown))}.")
    for item in [corpus] if isinstance(corpus, str) or not isinstance(corpus, Iterable) else corpus:
        if isinstance(item, Document):
            yield item
            continue
        with _files(Path(item)) as files:
            for result in _read_files(Path(item), files, part, options):
                if isinstance(result, Document):
                    yield result
                elif on_error:
                    on_error(result)
                else:
                    raise result


@contextmanager
def _files(path: Path) -> Iterator[dict[PurePosixPath, File]]:
    """The files of a corpus by their paths inside it."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        inside = {PurePosixPath(x.relative_to(path).as_posix()): x for x in sorted(path.rglob("*")) if x.is_file()}
        yield {name: File(x) for name, x in inside.items() if not _NOT_DATA.search(str(name))}
    elif not path.is_file():
        raise InputError(f"{path} is a pipe or a device, which cannot be read twice. Save its content as a file.")
    elif path.suffix.lower() == ".zip":
        if not zipfile.is_zipfile(path):
            raise InputError(f"{path} is truncated or not a zip. Download it again.")
        with zipfile.ZipFile(path) as archive:
            root = zipfile.Path(archive)
            names = sorted(name for name in archive.namelist() if name[-1] != "/" and not _NOT_DATA.search(name))
            yield {PurePosixPath(name): File(root / name) for name in names}
    else:
        yield {PurePosixPath(path.name): File(path, named=True)}


def _read_files(
    corpus: Path, files: dict[PurePosixPath, File], purpose: str, options: Mapping[str, Any]
) -> Iterator[Document | InputError]:
    parts = parts_of(list(files))
    wanted = wanted_parts(purpose, set(parts))
    if not wanted:
        what = f"no part for '{purpose}'" if files else "no files"
        raise InputError(f"{corpus} has {what}. Name the files or the folder to read.")
    if wanted != set(parts):
        left = sum(part not in wanted for part in parts)
        names = " and ".join(sorted(wanted, reverse=True)) or "that is not for testing"
        log.info(f"{corpus}: reading the part {names}; {left:,} other files are left unread.")
    chosen = [name for name, part in zip(files, parts, strict=True) if part in wanted]
    folders = Counter(name.parent.name for name in chosen)
    unknown = []
    for name in chosen:
        file = files.pop(name)  # or the heads of all files would stay in memory
        source = name.parent.name if len(folders) > 1 else ""
        try:
            format = next((f for f in hooks.formats().values() if f.recognises and resolve(f.recognises)(file)), None)
            if format is None or format.read is None:
                unknown.append(str(file))
                continue
            own = {key: options.get(key) for key in names_of(format.settings)}
            if file.named and (idle := [key for key, value in options.items() if value and key not in own]):
                log.warning(f"{file} is read as {format.name}, to which {', '.join(idle)} does not apply.")
            for result in resolve(format.read)(file, build_settings(format.settings, own, format.name)):
                yield replace(result, source=result.source or source) if isinstance(result, Document) else result
        except InputError as error:
            yield error
    if unknown:
        readable = ", ".join(name for name, format in hooks.formats().items() if format.read)
        more = f" (like {len(unknown) - 1:,} more)" if len(unknown) > 1 else ""
        message = f"{unknown[0]}{more} is not UTF-8 in a known format: {readable}."
        if len(unknown) == len(chosen):
            yield InputError(f"{message} Convert it to one of them.")
        else:
            log.warning(f"{message} It is left out.")
