"""Compressed files and zips, known by their content, and the limit on how far they may expand."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ontoembed.core.errors import InputError

MAX_EXPANSION = 300
"""How many times its size a compressed file may grow, once it is past `ALWAYS_ALLOWED_BYTES`."""
ALWAYS_ALLOWED_BYTES = 64 << 20
MAX_ZIP_DEPTH = 3
_BUFFER_BYTES = 1 << 16
_FEW_MEMBERS = 100
ZIP_MAGIC = b"PK\x03\x04"
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def check_expansion(name: object, stored_bytes: float, expanded_bytes: int) -> None:
    """Refuse a file that grows past the limit: it is likelier to fill the memory than to be real data."""
    if expanded_bytes > ALWAYS_ALLOWED_BYTES and expanded_bytes > MAX_EXPANSION * stored_bytes:
        raise InputError(
            f"{name} expands to over {MAX_EXPANSION} times its size, the limit for compressed files. "
            "If you trust it, unpack it first."
        )


class Archive:
    """A zip, shared by all its members. It can be sent to another process, which opens it anew.

    Args:
        path: The zip; for one inside another, as if that were a folder.
        outer: The zip that holds it, if any.
        name_in_outer: Its name there.
    """

    def __init__(self, path: Path, outer: "Archive | None" = None, name_in_outer: str = "") -> None:
        self.path, self._outer, self._name_in_outer = path, outer, name_in_outer
        self.disk_path: Path = outer.disk_path if outer else path
        self.depth: int = outer.depth + 1 if outer else 1
        self._expanded: dict[str, int] = {}
        """For each member, the most bytes that are known to come out of it."""
        self._total_expanded = 0
        self._kept_open: zipfile.ZipFile | None = None

    def __reduce__(self) -> tuple[type, tuple[Path, "Archive | None", str]]:
        return Archive, (self.path, self._outer, self._name_in_outer)

    def _zip(self) -> zipfile.ZipFile:
        """One of few members is opened each time, so that a folder of many zips uses up no file descriptors."""
        with report_damage(self.path):
            if self._outer:
                return _open_inner_zip(self._outer, self._name_in_outer)
            opened = self._kept_open or zipfile.ZipFile(self.path)
        if len(opened.filelist) > _FEW_MEMBERS:
            self._kept_open = opened
        return opened

    @cached_property
    def _stored_bytes(self) -> int:
        return self.disk_path.stat().st_size

    @cached_property
    def members(self) -> dict[str, zipfile.ZipInfo]:
        """Its files by name. zipfile gives no more of a member than its stated size, so those are counted at once."""
        members = {info.filename: info for info in self._zip().infolist() if not info.filename.endswith("/")}
        for name, info in members.items():
            self.count_expansion(name, info.file_size)
        return members

    def open(self, name: str) -> Any:
        """A member's bytes, as a stream."""
        if name not in self.members:
            raise InputError(f"{self.path} has no file {name}. Check the name.")
        try:
            return self._zip().open(name)
        except RuntimeError as error:  # a password, or a method that Python lacks
            raise InputError(f"{self.path} cannot be opened: {error}. Unpack it first.") from error

    def count_expansion(self, name: str, expanded_bytes: int) -> None:
        """Hold the outermost zip to the limit, now that this much is known to come out of a member."""
        growth = expanded_bytes - self._expanded.get(name, 0)
        if growth > 0:
            self._expanded[name] = expanded_bytes
            self._total_expanded += growth
        if self._outer:
            self._outer.count_expansion(self._name_in_outer, self._total_expanded)
        else:
            check_expansion(self.path, self._stored_bytes, self._total_expanded)


@lru_cache(maxsize=MAX_ZIP_DEPTH)
def _open_inner_zip(outer: Archive, name: str) -> zipfile.ZipFile:
    """In memory, because a zip is read by seeking. Only the last few are kept: one zip may hold thousands."""
    with outer.open(name) as member:
        return zipfile.ZipFile(io.BytesIO(member.read()))


def decompress(file: Any, on_read: Callable[[int], None]) -> io.BufferedReader:
    """The content of an open file, decompressed if need be. `on_read` is told how many bytes have come out so far."""
    stream = file
    for magic, open_compressed in _DECOMPRESSORS.items():
        if re.match(magic, stream.peek(8)):
            stream = open_compressed(stream)
    return io.BufferedReader(_Metered(stream, on_read), _BUFFER_BYTES)


@contextmanager
def report_damage(name: object) -> Iterator[None]:
    """Turn the failures of decompression into an error that names the file."""
    try:
        yield
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # gzip and bz2 report damage without a number
            raise
        raise InputError(f"{name} is truncated or damaged ({error}). Download it again.") from error


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, on_read: Callable[[int], None]) -> None:
        self._stream, self._on_read = stream, on_read
        self._total = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._total += count
        self._on_read(self._total)
        return count
