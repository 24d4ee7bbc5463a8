"""Lists the files of a corpus that are to be read, each with its format."""

import logging
import os
import posixpath
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ddirel import hooks
from ddirel.corpus import shards
from ddirel.corpus.inputs import Input
from ddirel.corpus.parts import parts_of, wanted_parts
from ddirel.hooks import Format
from ontoembed import InputError
from ontoembed.core.registry import BUILT_IN, resolve
from ontoembed.io.input_file import InputFile
from ontoembed.io.protection import note_input

log = logging.getLogger(__name__)
_NOT_DATA = re.compile(
    r"(^|/)(\.|__MACOSX/)|(\.(conf|dtd|key|md5|jpe?g|png|gif|tiff?)|_stats\.html)$"
    r"|(^|/)(readme|licen[cs]e|disclaimer|copying)(\.\w+)?$",
    re.IGNORECASE,
)


def list_inputs(corpus: Path, part: str, format: Format | None, encoding: str | None) -> Iterator[Input | InputError]:
    """The files of a file, folder or zip, in order.

    Args:
        corpus: The file, folder or zip.
        part: Chooses among its parts: see `wanted_parts`.
        format: That of all its files, or None to recognise each.
        encoding: That of all its files, or None for UTF-8.
    """
    note_input(corpus)
    if shards.is_shard_folder(corpus):
        yield from shards.list_shards(corpus)
        return
    files: dict[PurePosixPath, InputFile] = {}
    for inner_path, file in _list_files(corpus, encoding):
        if isinstance(file, InputError):
            yield file
        else:
            files[PurePosixPath(inner_path)] = file
    names = _choose_part(corpus, list(files), part)
    # The folder that a zip stands for says nothing of where its one document comes from.
    sources = {name: "" if name.parent.suffix.lower() == ".zip" else name.parent.name for name in names}
    has_sources = len(set(sources.values())) > 1
    order = _order_of_asking()
    companions: set[Path] = set()
    unread: list[tuple[InputFile, InputError | None]] = []
    for name in names:
        file = files[name]
        if file.path in companions:
            continue
        try:
            item = _recognise(file, str(name), format, order)
        except InputError as error:
            unread.append((file, error))
            continue
        if item:
            companions.update(companion.path for companion in item.companions)
            yield replace(item, source=sources[name]) if has_sources else item
        else:
            unread.append((file, None))
    # A file that cannot be read alone may be the companion of a later one.
    unread = [(file, fault) for file, fault in unread if file.path not in companions]
    yield from (fault for _, fault in unread if fault)
    if unknown := [file for file, fault in unread if not fault]:
        readable = ", ".join(name for name in order if hooks.formats()[name].read)
        more = f" (like {len(unknown) - 1:,} more)" if len(unknown) > 1 else ""
        message = f"{unknown[0]}{more} is not in a known format: {readable}."
        if len(unknown) == len(names):
            yield InputError(f"{message} Convert it to one of them, or name one with --input-format.")
        else:
            log.warning(f"{message} It is left out.")


def _order_of_asking() -> list[str]:
    """The names of the formats. Of the fallbacks, the built-in ones come last, as they take the most."""
    entries = hooks.registry.entries(Format)
    return sorted(entries, key=lambda name: entries[name].item.fallback and entries[name].plugin == BUILT_IN)


def _recognise(file: InputFile, name: str, format: Format | None, order: list[str]) -> Input | None:
    probe = copy(file)  # a file keeps its head once that is read, and there may be millions
    format = format or hooks.registry.recognising(Format, probe, order)
    if format is None or format.read is None:
        return None
    if not format.may_be_empty and not probe.head:
        raise InputError(f"{file} is empty. Export or download it again.")
    companions = resolve(format.companions)(probe) if format.companions else ()
    return Input(file, name, format, tuple(map(copy, companions)))


def drop_companions(inputs: list[Input]) -> list[Input]:
    """The inputs, less those that another reads with it. Of two that are each other's companion, the first stays."""
    readers: dict[Path, int] = {}
    for number, item in enumerate(inputs):
        for companion in item.companions:
            readers.setdefault(companion.path, number)

    def is_read_with_another(number: int, item: Input) -> bool:
        reader = readers.get(item.file.path) if readers else None
        if reader is None:
            return False
        is_mutual = inputs[reader].file.path in [companion.path for companion in item.companions]
        return reader < number or not is_mutual

    return [item for number, item in enumerate(inputs) if not is_read_with_another(number, item)]


def add_prefixes(inputs: list[Input]) -> list[Input]:
    """The inputs, with the folders in front of the names that occur more than once, as in `patient1/note`."""
    namesakes: dict[str, list[int]] = {}
    for number, item in enumerate(inputs):
        if item.format.ids_from_file_name:
            namesakes.setdefault(item.file.stem, []).append(number)
    for group in (group for group in namesakes.values() if len(group) > 1):
        parents = {number: Path(os.path.normpath(inputs[number].file.path.absolute().parent)) for number in group}
        shared = len(Path(os.path.commonpath(list(parents.values()))).parts)
        for number, parent in parents.items():
            inputs[number] = replace(inputs[number], prefix="".join(f"{name}/" for name in parent.parts[shared:]))
    return inputs


def _list_files(corpus: Path, encoding: str | None) -> Iterator[tuple[str, InputFile | InputError]]:
    """Each file with its path inside the corpus, sorted."""
    if not corpus.exists():
        raise InputError(f"{corpus} does not exist. Check the path.")
    if corpus.is_dir():
        for name in _walk(str(corpus), "", {corpus.resolve()}):
            yield from _unzip(name, InputFile(corpus / name, encoding=encoding))
    elif not corpus.is_file():
        raise InputError(f"{corpus} is a pipe or a device, which cannot be read twice. Save its content as a file.")
    elif (file := InputFile(corpus, named=True, encoding=encoding)).is_zip:
        for member in file.files:
            yield from _unzip(posixpath.normpath(member.member), member)
    else:
        yield corpus.name, file


def _unzip(name: str, file: InputFile) -> Iterator[tuple[str, InputFile | InputError]]:
    """The file, or what it holds if it is a zip."""
    if _NOT_DATA.search(name):
        return
    try:
        members = copy(file).files if name.lower().endswith(".zip") else []
    except InputError as error:
        yield name, error
        return
    for member in members:
        yield from _unzip(f"{name}/{posixpath.normpath(member.member).lstrip('/')}", member)
    if not members:
        yield name, file


def _walk(folder: str, prefix: str, seen: set[Path]) -> Iterator[str]:
    """Follows links, to each folder once. Shards that were written into the corpus are no part of it."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_file():
            yield prefix + entry.name
        elif entry.is_dir() and entry.name[0] != ".":
            real = Path(entry).resolve()
            if real not in seen and not shards.is_shard_folder(real):
                seen.add(real)
                yield from _walk(entry.path, f"{prefix}{entry.name}/", seen)


def _choose_part(corpus: Path, names: list[PurePosixPath], purpose: str) -> list[PurePosixPath]:
    if not names:
        raise InputError(f"{corpus} has no files to read. Name the files or the folder.")
    if purpose == "all":
        return names
    parts = parts_of(names)
    wanted = wanted_parts(purpose, set(parts))
    if not wanted:
        raise InputError(f"{corpus} has no part for '{purpose}'. Name the files or the folder to read.")
    unread = [(name, part) for name, part in zip(names, parts, strict=True) if part not in wanted]
    if unread:
        what = " and ".join(sorted(filter(None, wanted), reverse=True)) or "that is not for testing"
        log.info(f"{corpus}: reading the part {what}; {len(unread):,} other files are left unread.")
    if "train" in wanted and (strays := [name for name, part in unread if not part]):
        log.warning(f"{corpus}: {len(strays):,} files, such as {strays[0]}, are in no part. Name them to use them too.")
    return [name for name, part in zip(names, parts, strict=True) if part in wanted]
