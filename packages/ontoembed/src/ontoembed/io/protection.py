"""Keeps a command from writing over what it reads.

`InputFile` and `FolderFormat` note what is read, and everything that writes a result asks here first. The clash is
found whichever comes first, the reading or the naming of the output.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from ontoembed.core.errors import OutputError

StrPath = str | os.PathLike[str]
_FileId = tuple[int, int, int, int]


@dataclass
class Run:
    """The files of one command, or of one call of a public function."""

    input_files: set[_FileId] = field(default_factory=set)
    input_folders: set[Path] = field(default_factory=set)
    outputs: dict[_FileId, Path] = field(default_factory=dict)
    """The existing files that results are to replace."""
    origins: dict[Path, str] = field(default_factory=dict)
    """For each model that is to be saved, a digest of what it is made from."""


_run: ContextVar[Run | None] = ContextVar("run", default=None)


def current_run() -> Run:
    """The run of the enclosing `protect_inputs`. Outside of one, nothing is remembered."""
    return _run.get() or Run()


@contextmanager
def protect_inputs() -> Iterator[None]:
    """Within the block, no result may replace a file that is read in it. Also a decorator: `@protect_inputs()`.

    Every command runs in such a block. A block inside another shares the outer one's record.
    """
    token = _run.set(current_run())
    try:
        yield
    finally:
        _run.reset(token)


def note_input(path: StrPath) -> None:
    """Record that a file, or all that a folder holds, is read. Needed only where `InputFile` does not open it.

    Args:
        path: A file or a folder. Anything else, such as a name on a model hub, is ignored.

    Raises:
        OutputError: If a result is to replace it.
    """
    run = _run.get()
    if run is None:
        return
    if file_id := _file_id(path):
        run.input_files.add(file_id)
        if file_id in run.outputs:
            raise _input_would_be_lost(run.outputs[file_id])
    elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        run.input_folders.add(Path(path).resolve())
        for file_id, target in list(run.outputs.items()):
            if _file_id(target) == file_id:
                note_output(target)


def note_output(target: StrPath) -> None:
    """Record that a result is to replace `target`, and refuse if that is an input."""
    run, path = current_run(), Path(target)
    file_id = _file_id(path)
    if file_id is None:
        return
    if file_id in run.input_files:
        raise _input_would_be_lost(path)
    for folder in path.resolve().parents:
        if folder in run.input_folders:
            raise _input_would_be_lost(path, f", in the folder {folder}")
    run.outputs[file_id] = path


def _file_id(path: StrPath) -> _FileId | None:
    """The same for every name and link of a regular file. Time and size tell apart files that reuse an inode."""
    try:
        status = os.stat(path)  # noqa: PTH116 (an empty name must not become ".")
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size


def _input_would_be_lost(target: Path, where: str = "") -> OutputError:
    return OutputError(f"{target} is also an input{where}, and would be lost. Choose another name for the result.")
