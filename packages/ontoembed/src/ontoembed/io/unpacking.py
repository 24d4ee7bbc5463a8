"""Compressed files, known by their content, for the readers of both packages."""

import importlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from ontoembed.core.errors import InputError

MAX_EXPANSION = 300
"""How many times its size a compressed file may grow, once it is past `ALWAYS_ALLOWED_BYTES`."""
ALWAYS_ALLOWED_BYTES = 64 << 20
SUFFIXES = (".gz", ".bz2", ".xz")
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh9": "bz2", b"\xfd7zXZ": "lzma"}


class Archive:
    """A zip that is opened once for all its members. It can be sent to another process, which opens it anew."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Archive, (self.path,)

    @cached_property
    def _zip(self) -> zipfile.ZipFile:
        with damage_reported(self.path):
            return zipfile.ZipFile(self.path)

    @cached_property
    def members(self) -> dict[str, zipfile.ZipInfo]:
        """Its files by name."""
        return {info.filename: info for info in self._zip.infolist() if not info.filename.endswith("/")}

    def open(self, name: str) -> Any:
        try:
            return self._zip.open(self.members[name])
        except RuntimeError as error:  # a password, or a method that Python lacks
            raise InputError(f"{self.path} cannot be opened: {error}. Unpack it first.") from error

    def shrinkage(self, name: str) -> float:
        return self.members[name].compress_size / max(self.members[name].file_size, 1)


def unpacked(
    file: Any, name: str, shrinkage: float = 1, watch: Callable[[int], None] | None = None, buffer: int = 1 << 18
) -> IO[bytes]:
    """The content of an open file, decompressed if need be.

    `shrinkage` is that of a zip's member. `watch` is told, as reading goes on, how many bytes have come out.
    """
    stream = file
    for magic, module in _COMPRESSIONS.items():
        if stream.peek(8).startswith(magic):
            stream = importlib.import_module(module).open(stream)
    return io.BufferedReader(_Metered(stream, name, lambda: file.tell() * shrinkage, watch), buffer)


@contextmanager
def damage_reported(name: object) -> Iterator[None]:
    """Turn the failures of decompression into an error that names the file."""
    try:
        yield
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # gzip and bz2 report damage without a number
            raise
        raise InputError(f"{name} is truncated or damaged ({error}). Download it again.") from error


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, name: str, taken: Callable[[], float], watch: Callable[[int], None] | None) -> None:
        self._stream, self._name, self._taken, self._watch = stream, name, taken, watch
        self._given = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._given += count
        if self._given > ALWAYS_ALLOWED_BYTES and self._given > MAX_EXPANSION * self._taken():
            raise InputError(
                f"{self._name} expands to over {MAX_EXPANSION} times its size, the limit for compressed files. "
                "If you trust it, unpack it first."
            )
        if self._watch:
            self._watch(self._given)
        return count
