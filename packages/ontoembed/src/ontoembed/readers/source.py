"""One input of a reader: a file, which may be compressed, or a folder or zip of files."""

import hashlib
import importlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ontoembed.readers import delimited
from ontoembed.support.decoding import decoded
from ontoembed.support.errors import InputError
from ontoembed.support.progress import progress

HEAD_BYTES = 1 << 18
MAX_BYTES = 64 << 30
MAX_EXPANSION = 300
"""How many times its size a compressed file may grow, once it is past `ALWAYS_ALLOWED_BYTES`."""
ALWAYS_ALLOWED_BYTES = 64 << 20
_PROGRESS_FROM_BYTES = 32 << 20
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh9": "bz2", b"\xfd7zXZ": "lzma"}


@dataclass(eq=False)
class Source:
    path: Path
    member: str = ""
    """The file's name within `path`, if that is a zip."""
    _read_whole: bool = field(default=False, init=False, repr=False)

    def __str__(self) -> str:
        return str(self.path / self.member.lstrip("/"))

    @property
    def name(self) -> str:
        """The file's own name, for messages."""
        return PurePosixPath(self.member).name or self.path.absolute().name

    @cached_property
    def files(self) -> list["Source"]:
        """What a folder or a zip holds, less hidden files. Empty for any other file."""
        if self.path.is_dir():
            paths = [path for path in sorted(self.path.iterdir()) if path.is_file() or path.is_dir()]
            return [Source(path) for path in paths if not path.name.startswith(".")]
        with self._damage_reported(), self.path.open("rb") as file:
            if self.member or file.read(4) != b"PK\x03\x04":
                return []
            members = [Source(self.path, name) for name in sorted(zipfile.ZipFile(file).namelist()) if name[-1] != "/"]
        return [member for member in members if not member.name.startswith(".")]

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, decompressed. A zip of one file stands for that file."""
        size = self.path.stat().st_size
        with self._damage_reported(), ExitStack() as stack:
            stream: Any = stack.enter_context(self.path.open("rb"))
            shown = stack.enter_context(progress(f"Reading {self.name}", size)) if size > _PROGRESS_FROM_BYTES else None
            position = stream.tell
            if member := self.member or (self.files[0].member if len(self.files) == 1 else ""):
                stream = _unzipped(stream, member)
            for magic, module in _COMPRESSIONS.items():
                if stream.peek(8).startswith(magic):
                    stream = importlib.import_module(module).open(stream)
            yield io.BufferedReader(_Metered(stream, str(self), size, position, shown), 1 << 18)
            self._read_whole |= position() == size

    def text(self, errors: str = "strict") -> AbstractContextManager[IO[str]]:
        """The content as UTF-8, with every kind of line end as a line feed."""
        return decoded(self.binary(), str(self), errors=errors)

    def lines(self) -> list[str]:
        """The lines that are not blank, stripped: for lists of ids or names."""
        with self.text() as stream:
            return [line.strip() for line in stream if line.strip()]

    def has_columns(self, *columns: str) -> bool:
        """Whether this is a table with these columns. A column may list several spellings: `child|subject`."""
        return delimited.find_header(self.head, columns) is not None

    def rows(self, *columns: str, optional: Sequence[str] = ()) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells, as text, of each row of a table. A missing optional column is empty."""
        if not (header := delimited.find_header(self.head, columns)):
            raise InputError(f"{self} has no header with the columns {', '.join(columns)}. Add one.")
        with self.text() as stream:
            yield from delimited.rows(stream, str(self), header, columns, optional)

    @cached_property
    def head(self) -> str:
        """The start of the content, to recognise the format by. Empty for a folder, or a zip of several files."""
        if self.path.is_dir() or len(self.files) > 1:
            return ""
        with self.binary() as stream:
            return stream.read(HEAD_BYTES).decode("utf-8-sig", "replace")

    def sha256(self) -> str:
        """Of a file; for a folder, of the files in it that have been read."""
        digest = hashlib.sha256()
        for path in self._paths_read() if self.path.is_dir() else [self.path]:
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        return digest.hexdigest()

    def _paths_read(self) -> list[Path]:
        if self.path.is_dir():
            return [path for file in vars(self).get("files", ()) for path in file._paths_read()]
        return [self.path] if self._read_whole else []

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, OSError) as error:
            if isinstance(error, OSError) and error.errno:  # gzip and bz2 report damage without a number
                raise
            raise InputError(f"{self} is truncated or damaged ({error}). Download it again.") from error


def _unzipped(file: IO[bytes], member: str) -> IO[bytes]:
    try:
        return zipfile.ZipFile(file).open(member)
    except RuntimeError as error:  # a password, or a method that Python lacks
        raise InputError(f"{file.name} cannot be opened: {error}. Unpack it first.") from error


class _Metered(io.RawIOBase):
    """Counts what is read, for the limits and for progress."""

    def __init__(
        self, stream: Any, name: str, size: int, position: Callable[[], int], advance: Callable[[float], None] | None
    ) -> None:
        self._stream, self._name, self._size, self._position, self._advance = stream, name, size, position, advance
        self._given = self._taken = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._given += count
        before, self._taken = self._taken, self._position()
        if max(self._size, self._given) > MAX_BYTES:
            raise InputError(f"{self._name} is over the limit of {MAX_BYTES >> 30} GB. Give a part of it.")
        if self._given > max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * self._taken):
            raise InputError(
                f"{self._name} expands to over {MAX_EXPANSION} times its size, the limit for compressed files. "
                "If it is an ontology, unpack it first."
            )
        if self._advance:
            self._advance(self._taken - before)
        return count
