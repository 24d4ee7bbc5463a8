"""Files and folders that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ontoembed.core.errors import OutputError

StrPath = str | os.PathLike[str]
PARTIAL = ".partial-"
"""How the name of a folder starts in which something is being written."""


def check_writable(target: StrPath, *, folder: bool = False) -> None:
    """Refuse a target that cannot be written, before the long work starts."""
    path = Path(target)
    if _is_stream(path) and not folder:
        return
    if path.exists() and path.is_dir() != folder:
        raise OutputError(f"{path} is {'not ' if folder else ''}a folder. Choose another name.")
    try:
        tempfile.TemporaryDirectory(dir=next(above for above in path.resolve().parents if above.exists())).cleanup()
    except OSError as error:
        raise _unwritable(path, error) from error


def check_apart(target: StrPath, inputs: Iterable[StrPath]) -> None:
    """Refuse to write a result over one of the files that are read, or over a file in one of the folders."""
    if not os.path.isfile(target):  # noqa: PTH113 (any text may be here)
        return
    places = [Path(target), *Path(target).resolve().parents]
    for name in filter(os.path.exists, inputs):
        if any(place.samefile(name) for place in places):
            where = f", in the folder {name}" if Path(name).is_dir() else ""
            raise OutputError(
                f"{target} is also an input{where}, and would be lost. Choose another name for the result."
            )


@contextmanager
def atomic_file(target: StrPath) -> Iterator[Path]:
    """Yield a path to write, with the target's name; it replaces `target` if the block ends well.

    Files written beside that path are delivered with it.
    """
    check_writable(target)
    if _is_stream(Path(target)):
        yield Path(target)
        return
    path = Path(target).resolve()
    with _workspace(path) as space:
        yield space / path.name
        for written in sorted(space.iterdir(), key=lambda written: written.name == path.name):
            written.replace(path.with_name(written.name))


@contextmanager
def atomic_folder(target: StrPath, replaceable: frozenset[str] = frozenset()) -> Iterator[Path]:
    """Yield an empty folder to fill; it replaces `target` if the block ends well.

    Of what `target` held, the names in `replaceable` and those written anew go. The rest is kept.
    """
    check_writable(target, folder=True)
    path = Path(target).resolve()
    with _workspace(path) as space:
        new, old = space / "new", space / "old"
        new.mkdir()
        yield new
        if path.exists():
            gone = replaceable | {entry.name for entry in new.iterdir()}
            shutil.copytree(
                path, new, symlinks=True, dirs_exist_ok=True, ignore=lambda at, _: gone if Path(at) == path else ()
            )
        try:
            if path.exists():
                path.rename(old)
            new.rename(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)


@contextmanager
def _workspace(path: Path) -> Iterator[Path]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=path.parent, ignore_cleanup_errors=True) as space:
            yield Path(space)
    except OSError as error:
        if error.filename and PARTIAL not in str(error.filename):
            raise  # about some other file, which the block was reading
        raise _unwritable(path, error) from error


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo() or str(path) in ("/dev/stdout", "/dev/stderr")


def _unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(f"Cannot write {path}: {error.strerror or error}. Choose another place, or make room there.")
