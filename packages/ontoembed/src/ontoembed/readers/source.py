"""One input of a reader: a file, which may be compressed, or a folder."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from ontoembed.support.errors import InputError

HEAD_BYTES = 1 << 16


@dataclass(frozen=True)
class Source:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, decompressed."""
        try:
            with self.path.open("rb") as file:
                yield gzip.open(file) if file.peek(2).startswith(b"\x1f\x8b") else file  # type: ignore[misc]
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self} is truncated or damaged ({error}). Download it again.") from error

    @contextmanager
    def text(self, errors: str = "strict") -> Iterator[IO[str]]:
        """The content as UTF-8, with every kind of line end as a line feed."""
        try:
            with self.binary() as stream:
                yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors)
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 30, 0) : error.end + 10]
            raise InputError(f"{self} is not UTF-8 text, near {near!r}. Save it as UTF-8.") from error

    def lines(self) -> list[str]:
        """The lines that are not blank, stripped: for lists of ids or names."""
        with self.text() as stream:
            return [line.strip() for line in stream if line.strip()]

    @cached_property
    def head(self) -> str:
        """The start of the content, to recognise the format by. Empty for a folder."""
        if self.path.is_dir():
            return ""
        with self.binary() as stream:
            return stream.read(HEAD_BYTES).decode("utf-8-sig", "replace")

    def sha256(self) -> str:
        digest = hashlib.sha256()
        for path in sorted(self.path.iterdir()) if self.path.is_dir() else [self.path]:
            if path.is_file():
                with path.open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
        return digest.hexdigest()
