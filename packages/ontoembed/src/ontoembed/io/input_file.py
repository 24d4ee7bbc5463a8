"""One input of a reader: a file, which may be compressed, or a folder or zip of files."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from ontoembed.core.errors import InputError
from ontoembed.core.progress import progress
from ontoembed.io import tables
from ontoembed.io.decoding import decoded, xml_root
from ontoembed.io.unpacking import Archive, damage_reported, unpacked

HEAD_BYTES = 1 << 18
MAX_BYTES = 64 << 30
_PROGRESS_FROM_BYTES = 32 << 20


@dataclass(eq=False)
class Source:
    """What a reader is given: a file, which may be compressed, or a folder or zip of files."""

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
        with self.path.open("rb") as file:
            if self.member or file.read(4) != b"PK\x03\x04":
                return []
        members = [Source(self.path, name) for name in sorted(self._archive.members)]
        for member in members:
            member._archive = self._archive
        return [member for member in members if not member.name.startswith(".")]

    @cached_property
    def _archive(self) -> Archive:
        return Archive(self.path)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, decompressed. A zip of one file stands for that file."""
        member = self.member or (self.files[0].member if len(self.files) == 1 else "")
        size, taken = self._archive.members[member].file_size if member else self.path.stat().st_size, 0
        with damage_reported(self), ExitStack() as stack:
            file = stack.enter_context(self._archive.open(member) if member else self.path.open("rb"))
            shown = stack.enter_context(progress(f"Reading {self.name}", size)) if size > _PROGRESS_FROM_BYTES else None

            def watch(given: int) -> None:
                nonlocal taken
                if max(size, given) > MAX_BYTES:
                    raise InputError(f"{self} is over the limit of {MAX_BYTES >> 30} GB. Give a part of it.")
                before, taken = taken, file.tell()
                if shown:
                    shown(taken - before)

            yield unpacked(file, str(self), self._archive.shrinkage(member) if member else 1, watch)
            self._read_whole |= file.tell() == size

    def text(self, errors: str = "strict") -> AbstractContextManager[IO[str]]:
        """The content as UTF-8, with every kind of line end as a line feed."""
        return decoded(self.binary(), str(self), errors=errors)

    def lines(self) -> list[str]:
        """The lines that are not blank, stripped: for lists of ids or names."""
        with self.text() as stream:
            return [line.strip() for line in stream if line.strip()]

    def has_columns(self, *columns: str) -> bool:
        """Whether this is a table with these columns. A column may list several spellings: `child|subject`."""
        return tables.find_header(self.head, columns) is not None

    def rows(self, *columns: str, optional: Sequence[str] = ()) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells, as text, of each row of a table. A missing optional column is empty."""
        if not (header := tables.find_header(self.head, columns)):
            raise InputError(f"{self} has no header with the columns {', '.join(columns)}. Add one.")
        with self.text() as stream:
            yield from tables.rows(stream, str(self), header, columns, optional)

    @cached_property
    def head(self) -> str:
        """The start of the content, to recognise the format by. Empty for a folder, or a zip of several files."""
        if self.path.is_dir() or len(self.files) > 1:
            return ""
        with self.binary() as stream:
            return stream.read(HEAD_BYTES).decode("utf-8-sig", "replace")

    @property
    def root(self) -> str:
        """The name of the first element; empty if this is not XML."""
        return xml_root(self.head)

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
