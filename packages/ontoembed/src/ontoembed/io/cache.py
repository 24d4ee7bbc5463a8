"""The one disk cache of both packages. It holds only what can be fetched or computed again, up to a bound."""

import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ontoembed.core.errors import SettingError

DEFAULT_LIMIT_GB = 20
_IN_USE_SECONDS = 3600
_STAMPS = ".last-used"
"""Has an empty file for each entry. It dates the last use, and tells entries from any files of the user's."""


@dataclass(frozen=True)
class CacheEntry:
    """A file or folder in the cache."""

    kind: str
    path: Path
    size: int
    """In bytes."""
    last_used: float
    """In seconds since the epoch."""


def cache_folder() -> Path:
    """`$ONTOEMBED_CACHE`, or else `ontoembed` in the system's cache folder for this user."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("ONTOEMBED_CACHE") or user_cache_path("ontoembed", appauthor=False))


def cache_limit() -> int:
    """In bytes: `$ONTOEMBED_CACHE_GB`, or else the default."""
    gigabytes = os.environ.get("ONTOEMBED_CACHE_GB") or DEFAULT_LIMIT_GB
    try:
        return int(float(gigabytes) * 1e9)
    except (ValueError, OverflowError):
        raise SettingError(f"ONTOEMBED_CACHE_GB must be a number, not {gigabytes!r}.") from None


def cache_path(kind: str, name: str) -> Path:
    """Where to keep a file or folder. Use it if it exists; if not, write it with `replace_file` or `atomic_folder`.

    The entry counts as used now. Before a new one is added, the least recently used go until the rest are within
    the limit. Those used in the last hour stay, since a running job may need them.

    Args:
        kind: What such entries are, as `ontoembed cache` lists them: "downloads", "embeddings".
        name: A file name that tells this entry from all others of its kind, such as a digest of its inputs.
    """
    path, stamp = cache_folder() / kind / name, cache_folder() / _STAMPS / kind / name
    with suppress(OSError):  # a cache that cannot be written can still be read
        if not path.exists():
            _trim()
        path.parent.mkdir(parents=True, exist_ok=True)
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch()
    return path


def list_cache() -> list[CacheEntry]:
    """The entries, the least recently used first."""
    root = cache_folder()
    entries = []
    for stamp in (root / _STAMPS).glob("*/*"):
        path = root / stamp.parent.name / stamp.name
        with suppress(FileNotFoundError):  # not written yet, or just removed by another process
            files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
            size = sum(file.stat().st_size for file in files)
            entries.append(CacheEntry(stamp.parent.name, path, size, stamp.stat().st_mtime))
    return sorted(entries, key=lambda entry: entry.last_used)


def clear_cache(kinds: Collection[str] = ()) -> list[CacheEntry]:
    """Remove the entries of these kinds, or all, and return them."""
    entries = [entry for entry in list_cache() if not kinds or entry.kind in kinds]
    for entry in entries:
        _remove(entry)
    return entries


def _trim() -> None:
    entries = list_cache()
    excess = sum(entry.size for entry in entries) - cache_limit()
    for entry in entries:
        if excess <= 0 or entry.last_used > time.time() - _IN_USE_SECONDS:
            break
        _remove(entry)
        excess -= entry.size


def _remove(entry: CacheEntry) -> None:
    if entry.path.is_dir() and not entry.path.is_symlink():
        shutil.rmtree(entry.path)
    else:
        entry.path.unlink(missing_ok=True)
    (cache_folder() / _STAMPS / entry.kind / entry.path.name).unlink(missing_ok=True)
