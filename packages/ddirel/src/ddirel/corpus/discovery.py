"""Lists the files of a corpus that are to be read, each with its format."""

import logging
import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ddirel import hooks
from ddirel.corpus import shards
from ddirel.corpus.parts import parts_of, wanted_parts
from ddirel.formats.file import File, in_zip
from ontoembed import InputError
from ontoembed.io.unpacking import Archive

log = logging.getLogger(__name__)
_NAMED_BY_FILE = ("text", "table", "documents")
_NOT_DATA = re.compile(
    r"(^|/)(\.|__MACOSX/)|(\.(conf|dtd|key|md5)|_stats\.html)$|(^|/)(readme|licen[cs]e|disclaimer|copying)(\.\w+)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Input:
    file: File
    name: str
    """The file's path within its corpus."""
    format: str
    source: str = ""
    """The name of its folder, in a corpus that has several."""
    is_shard: bool = False
    prefix: str = ""
    """For the ids that are made of the file's name, if a file in another folder has the same."""


def list_inputs(corpus: Path, purpose: str) -> Iterator[Input | InputError]:
    """The files of a file, folder or zip, in order. `purpose` chooses among its parts: see `wanted_parts`."""
    if shards.holds(corpus):
        yield from (Input(File(path), path.name, "documents", is_shard=True) for path in shards.finished(corpus))
        return
    files = _files(corpus)
    chosen = _chosen(corpus, list(map(PurePosixPath, files)), purpose)
    several = len({name.parent.name for name in chosen}) > 1
    unknown = []
    for name in chosen:
        file = files[str(name)]
        probe = replace(file)  # a copy, or all heads stay in memory
        try:
            format = hooks.registry.recognising("ddirel_formats", probe)
            if format and format.name != "brat" and not probe.head:  # there, it says that nothing is annotated
                raise InputError(f"{file} is empty. Export or download it again.")
        except InputError as error:
            yield error
            continue
        if format and format.read:
            yield Input(file, str(name), format.name, name.parent.name if several else "")
        else:
            unknown.append(file)
    if unknown:
        readable = ", ".join(name for name, format in hooks.formats().items() if format.read)
        more = f" (like {len(unknown) - 1:,} more)" if len(unknown) > 1 else ""
        message = f"{unknown[0]}{more} is not UTF-8 in a known format: {readable}."
        if len(unknown) == len(chosen):
            yield InputError(f"{message} Convert it to one of them.")
        else:
            log.warning(f"{message} It is left out.")


def told_apart(inputs: list[Input]) -> list[Input]:
    """The inputs, with the folders in front of the names that occur more than once, as in `patient1/note`."""
    namesakes: dict[str, list[int]] = {}
    for number, item in enumerate(inputs):
        if item.format in _NAMED_BY_FILE:
            namesakes.setdefault(item.file.stem, []).append(number)
    for group in (group for group in namesakes.values() if len(group) > 1):
        parents = {number: inputs[number].file.path.absolute().parent for number in group}
        shared = len(Path(os.path.commonpath(list(parents.values()))).parts)
        for number, parent in parents.items():
            inputs[number] = replace(inputs[number], prefix="".join(f"{name}/" for name in parent.parts[shared:]))
    return inputs


def _files(corpus: Path) -> dict[str, File]:
    """By their paths inside the corpus, sorted."""
    if not corpus.exists():
        raise InputError(f"{corpus} does not exist. Check the path.")
    if corpus.is_dir():
        files = {name: File(corpus / name) for name in _walk(str(corpus), "", {corpus.resolve()})}
    elif not corpus.is_file():
        raise InputError(f"{corpus} is a pipe or a device, which cannot be read twice. Save its content as a file.")
    elif corpus.suffix.lower() == ".zip":
        archive = Archive(corpus)
        files = {posixpath.normpath(name): in_zip(archive, name) for name in sorted(archive.members)}
    else:
        return {corpus.name: File(corpus, named=True)}
    return {name: file for name, file in files.items() if not _NOT_DATA.search(name)}


def _walk(folder: str, prefix: str, seen: set[Path]) -> Iterator[str]:
    """Follows links, to each folder once. Predictions that were written into the corpus are no part of it."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_file():
            yield prefix + entry.name
        elif entry.is_dir() and entry.name[0] != ".":
            real = Path(entry).resolve()
            if real not in seen and not shards.holds(real):
                seen.add(real)
                yield from _walk(entry.path, f"{prefix}{entry.name}/", seen)


def _chosen(corpus: Path, names: list[PurePosixPath], purpose: str) -> list[PurePosixPath]:
    if not names:
        raise InputError(f"{corpus} has no files. Name the files or the folder to read.")
    if purpose == "all":
        return names
    parts = parts_of(names)
    wanted = wanted_parts(purpose, set(parts))
    if not wanted:
        raise InputError(f"{corpus} has no part for '{purpose}'. Name the files or the folder to read.")
    if left := sum(part not in wanted for part in parts):
        what = " and ".join(sorted(wanted, reverse=True)) or "that is not for testing"
        log.info(f"{corpus}: reading the part {what}; {left:,} other files are left unread.")
    return [name for name, part in zip(names, parts, strict=True) if part in wanted]
