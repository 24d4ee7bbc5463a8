"""The one way to write: files and folders appear whole or not at all, and never in place of an input."""

import io
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ontoembed.core.errors import OutputError
from ontoembed.io import packing
from ontoembed.io.protection import StrPath as StrPath
from ontoembed.io.protection import note_input, note_output, protect_inputs
from ontoembed.io.workspace import NEW, OLD, unwritable, workspace

log = logging.getLogger(__name__)
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/self/fd/\d+")


def check_writable(target: StrPath, *, folder: bool = False) -> None:
    """Refuse a target that cannot or must not be written, before the long work starts.

    Args:
        target: Where a result is to go. If it is a file that the command goes on to read, that reading fails.
        folder: Whether the result is a folder.
    """
    path = Path(target)
    if is_stream(path) and not folder:
        return
    if path.exists() and path.is_dir() != folder:
        raise OutputError(f"{path} is {'not ' if folder else ''}a folder. Choose another name.")
    if path.exists() and not os.access(path, os.W_OK):
        raise OutputError(f"{path} is read-only. Choose another name, or make it writable.")
    if not folder:
        packing.check_suffix(path)
        note_output(path)
    nearest_folder = next((above for above in path.resolve().parents if above.exists()), path)
    try:
        tempfile.TemporaryFile(dir=nearest_folder).close()
    except OSError as error:
        raise unwritable(path, error.strerror or str(error)) from error


@protect_inputs()
def check_apart(target: StrPath, inputs: Iterable[StrPath]) -> None:
    """Refuse at once to write a result over one of `inputs`, or over a file in one of them that is a folder."""
    for path in inputs:
        note_input(path)
    note_output(target)


@contextmanager
def output(target: StrPath | None) -> Iterator[TextIO]:
    """Yield a stream for a result in UTF-8 text, which replaces `target` if the block ends well.

    Args:
        target: A file, which is compressed if its name ends in .gz, .bz2, .xz or .zip. A pipe or a device is
            appended to. None and "-" mean standard output.
    """
    if target is None or str(target) in ("-", "/dev/stdout"):
        yield sys.stdout
    elif is_stream(Path(target)):
        with Path(target).open("a", encoding="utf-8", newline="") as stream:
            yield stream
    else:
        check_writable(target)
        with (
            replace_file(target) as staged,
            packing.open_packed(staged, Path(target).name) as binary,
            io.TextIOWrapper(binary, encoding="utf-8", newline="") as stream,
        ):
            yield stream
            note_output(target)


@contextmanager
def atomic_file(target: StrPath) -> Iterator[Path]:
    """Yield a path for a library to write a result to. It replaces `target` if the block ends well.

    Files written beside that path are delivered with it.

    Args:
        target: As for `output`. The yielded path has its name, less the suffix of a compression.
    """
    check_writable(target)
    path = Path(target)
    if is_stream(path):
        with _staged_for_stream(path) as staged:
            yield staged
        return
    real = path.resolve()
    with workspace(real) as folder:
        staged = folder / packing.unpacked_name(real.name)
        yield staged
        companions = [file for file in sorted(folder.iterdir()) if file != staged]
        for file in companions:
            check_writable(real.with_name(file.name))
        note_output(path)
        packed = packing.pack(staged, path.name)
        for file in companions:
            _move_over(file, real.with_name(file.name))
        _move_over(packed, real)


@contextmanager
def replace_file(target: StrPath) -> Iterator[Path]:
    """Like `atomic_file`, for the program's own files, such as a checkpoint: no compression, and it may be read too."""
    real = Path(target).resolve()
    with workspace(real) as folder:
        yield folder / real.name
        _move_over(folder / real.name, real)


@contextmanager
def atomic_folder(target: StrPath, replaceable: Collection[str] | None = None) -> Iterator[Path]:
    """Yield an empty folder to fill. It replaces `target` if the block ends well, and keeps the other files there.

    Args:
        target: The folder.
        replaceable: The relative paths of the files in `target` that are the program's, and go. Any other file that
            is in the way of a new one is renamed. If None, just the files that are written anew go.
    """
    check_writable(target, folder=True)
    path = Path(target).resolve()
    with workspace(path) as folder:
        new, old = folder / NEW, folder / OLD
        new.mkdir()
        yield new
        if path.exists():
            if replaceable is None:
                replaceable = list_files(new)
                for name in replaceable:
                    note_output(path / name)
            _carry_over(path, new, {path / name for name in replaceable})
        try:
            if path.exists():
                path.rename(old)
            new.rename(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)


def list_files(folder: Path) -> list[str]:
    """The relative paths of the files at any depth, with forward slashes, sorted."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def _carry_over(old: Path, new: Path, replaceable: set[Path]) -> None:
    """Copy the user's files from the folder `old` into `new`, and give what is new the permissions of what was."""
    for entry in sorted(old.iterdir()):
        successor = new / entry.name
        if entry.is_dir() and not entry.is_symlink() and not successor.is_file():
            successor.mkdir(exist_ok=True)
            _carry_over(entry, successor, replaceable)
            if any(entry.iterdir()) and not any(successor.iterdir()):
                successor.rmdir()
        elif entry in replaceable:
            _keep_permissions(entry, successor)
        else:
            while successor.exists() or (successor.name != entry.name and (old / successor.name).exists()):
                successor = successor.with_name(f"{successor.name}.old")
            if successor.name != entry.name:
                log.warning(f"{entry} is in the way of a new file, and is kept as {successor.name}.")
            if entry.is_dir() and not entry.is_symlink():
                shutil.copytree(entry, successor, symlinks=True)
            else:
                shutil.copy2(entry, successor, follow_symlinks=False)
    _keep_permissions(old, new)


def _move_over(new: Path, target: Path) -> None:
    _keep_permissions(target, new)
    new.replace(target)


def _keep_permissions(old: Path, new: Path) -> None:
    if not (old.exists() and new.exists()):
        return
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may give a file to a group
            os.chown(new, -1, old.stat().st_gid)
    shutil.copymode(old, new)


@contextmanager
def _staged_for_stream(stream: Path) -> Iterator[Path]:
    """Libraries empty the file that they open, and seek in it, so they get a real one."""
    with tempfile.TemporaryDirectory() as folder:
        staged = Path(folder, stream.name)
        yield staged
        if len(list(Path(folder).iterdir())) > 1:
            raise OutputError(f"This format has several files, which {stream} cannot take. Name a file.")
        with staged.open("rb") as content, stream.open("ab") as sink:
            shutil.copyfileobj(content, sink)


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device or an open descriptor, which is written to and not replaced."""
    return path.is_char_device() or path.is_fifo() or bool(_DESCRIPTOR.fullmatch(str(path)))
