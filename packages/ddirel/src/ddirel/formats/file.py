"""One input of a reader: a file on disk or in a zip, which may be gzipped."""

from __future__ import annotations

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ontoembed import InputError
from ontoembed.support.decoding import decoded

HEAD_BYTES = 1 << 14


@dataclass(frozen=True)
class File:
    path: Path | zipfile.Path
    named: bool = False
    """Whether the user gave this very file, and not the folder or zip that holds it."""

    def __str__(self) -> str:
        return str(self.path)

    @property
    def stem(self) -> str:
        return Path(self.path.name.removesuffix(".gz")).stem

    @property
    def suffix(self) -> str:
        return Path(self.path.name.removesuffix(".gz")).suffix.lower()

    def beside(self, name: str, folder: str = "") -> File | None:
        """The file of that name in the same folder, or in a `folder` beside that, if there is one."""
        here: Any = self.path.parent
        path = (here.parent / folder if folder else here) / name
        return File(path) if path.is_file() else None

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, decompressed."""
        try:
            with self.path.open("rb") as file:
                yield gzip.open(file) if self.path.name.endswith(".gz") else file  # type: ignore[misc]  # noqa: SIM115
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise InputError(f"{self} is truncated or damaged ({error}). Download it again.") from error

    def text(self, newline: str | None = None) -> AbstractContextManager[IO[str]]:
        """The content as UTF-8. `newline` is as for `open`."""
        return decoded(self.binary(), str(self), newline=newline)

    def content(self) -> str:
        """The whole text, with its line ends as they are."""
        with self.text(newline="") as stream:
            return stream.read()

    @cached_property
    def head(self) -> str:
        """The start of the content, to recognise the format by."""
        with self.binary() as stream:
            return stream.read(HEAD_BYTES).decode("utf-8-sig", "replace")

    @cached_property
    def root(self) -> str:
        """The name of the root element, if this is XML."""
        found = re.match(r"(?:\s|<\?.*?\?>|<!--.*?-->|<![^>]*>)*+<([\w:]+)", self.head, re.DOTALL)
        return found[1] if found else ""

    def elements(self, *tags: str) -> Iterator[Element]:
        """Each complete XML element of these names. It is forgotten afterwards, so any size can be read."""
        try:
            with self.binary() as stream:
                events = ElementTree.iterparse(stream, ("start", "end"))
                _, root = next(events)
                for event, element in events:
                    if event == "end" and element.tag in tags:
                        yield element
                        root.clear()
        except ElementTree.ParseError as error:
            raise InputError(f"{self} is not well-formed XML: {error}. Mend it or download it again.") from error
