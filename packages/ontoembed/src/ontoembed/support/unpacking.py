"""Compressed files, known by their content, for the readers of both packages."""

import importlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from ontoembed.support.errors import InputError

MAX_EXPANSION = 300
"""How many times its size a compressed file may grow, once it is past `ALWAYS_ALLOWED_BYTES`."""
ALWAYS_ALLOWED_BYTES = 64 << 20
SUFFIXES = (".gz", ".bz2", ".xz")
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh9": "bz2", b"\xfd7zXZ": "lzma"}


def unpacked(
    stream: Any, name: str, taken: Callable[[], int], watch: Callable[[int], None] | None = None, buffer: int = 1 << 18
) -> IO[bytes]:
    """The content of a buffered stream, decompressed if need be.

    `taken` says how many bytes of the file on disk have been used. `watch` is told how many have come out.
    """
    for magic, module in _COMPRESSIONS.items():
        if stream.peek(8).startswith(magic):
            stream = importlib.import_module(module).open(stream)
    return io.BufferedReader(_Metered(stream, name, taken, watch), buffer)


def unzipped(archive: zipfile.ZipFile, member: str | zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # a password, or a method that Python lacks
        raise InputError(f"{archive.filename} cannot be opened: {error}. Unpack it first.") from error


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
    def __init__(self, stream: Any, name: str, taken: Callable[[], int], watch: Callable[[int], None] | None) -> None:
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
