"""The hidden folder beside a target in which it is written, until it is whole."""

import errno
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ontoembed.core.errors import Error, OutputError

PARTIAL = ".partial-"
"""How the name of a workspace starts."""
NEW, OLD = "new", "old"
"""Where, in a workspace, a new folder is filled, and where the one that it replaces goes."""
_LOCK = ".lock"
_CONTENT = "content"
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def workspace(target: Path) -> Iterator[Path]:
    """Yield an empty, private folder on the file system of `target`, and remove it afterwards.

    A workspace is locked while its process lives, so those that a kill has left behind are known, and are removed.
    """
    import platform

    from filelock import FileLock

    host, name = _short_digest(platform.node()), _short_digest(target.name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(target.parent, host, name)
        with ExitStack() as stack:
            folder = Path(tempfile.mkdtemp(prefix=f"{PARTIAL}{host}-{name}-", dir=target.parent))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            with suppress(NotImplementedError):  # some cluster file systems have no locks
                stack.enter_context(FileLock(folder / _LOCK))
            (folder / _CONTENT).mkdir()  # only now, so that a workspace with content has had its lock
            yield folder / _CONTENT
    except Error:
        raise
    except Exception as error:
        if cause := lack_of_room(error):
            raise unwritable(target, cause) from error
        if isinstance(error, OSError) and (not error.filename or PARTIAL in str(error.filename)):
            raise unwritable(target, error.strerror or str(error)) from error
        raise


def lack_of_room(error: BaseException | None) -> str:
    """The system's words for a full disk, if that caused `error`. Compiled libraries pass them on only as text."""
    while error:
        for words in map(os.strerror, _NO_ROOM):
            if words in str(error):
                return words
        error = error.__context__
    return ""


def unwritable(target: Path, cause: str) -> OutputError:
    """The error for a target that the system refuses."""
    return OutputError(f"Cannot write {target}: {cause}. Choose another place, or make room there.")


def _remove_abandoned(parent: Path, host: str, name: str) -> None:
    """Locks may not reach across a network, so another machine's workspace goes only if it is for the same target."""
    from filelock import FileLock

    for folder in parent.glob(f"{PARTIAL}*-*-*"):
        its_host, its_name = folder.name.removeprefix(PARTIAL).split("-")[:2]
        with suppress(OSError, NotImplementedError):  # filelock's Timeout is an OSError
            content = folder / _CONTENT
            has_only_copy = (content / OLD).is_dir() and (content / NEW).is_dir()  # killed between two renames
            if (its_host == host or its_name == name) and content.is_dir() and not has_only_copy:
                FileLock(folder / _LOCK).acquire(timeout=0).lock.release()
                shutil.rmtree(folder)


def _short_digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:6]
