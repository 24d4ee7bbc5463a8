"""One input of a reader: a file on disk or in a zip, which may be compressed."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from ontoembed import InputError
from ontoembed.io.decoding import decoded, xml_root
from ontoembed.io.unpacking import SUFFIXES, Archive, damage_reported, unpacked

HEAD_BYTES = 1 << 14
Element = Any
"""Of lxml, which has no type stubs."""


@dataclass(frozen=True)
class File:
    """What a format's reader is given: a file on disk or in a zip, which may be compressed."""

    path: Path
    """For a member of a zip, as if that were a folder."""
    named: bool = False
    """Whether the user gave this very file, and not the folder or zip that holds it."""
    archive: Archive | None = None
    member: str = ""

    def __str__(self) -> str:
        return str(self.path)

    @property
    def stem(self) -> str:
        return self._unpacked_name.stem

    @property
    def suffix(self) -> str:
        """In lower case, and less that of a compression."""
        return self._unpacked_name.suffix.lower()

    @property
    def size(self) -> int:
        """In bytes, as stored."""
        return self.archive.members[self.member].file_size if self.archive else self.path.stat().st_size

    @cached_property
    def _unpacked_name(self) -> Path:
        return Path(self.path.stem) if self.path.suffix.lower() in SUFFIXES else self.path

    def beside(self, name: str, folder: str = "") -> File | None:
        """The file of that name in the same folder, or in a `folder` beside that, if there is one."""
        if self.archive:
            member = posixpath.normpath(posixpath.join(self.member, f"../../{folder}" if folder else "..", name))
            member = f"./{member}" if self.member.startswith("./") else member
            return in_zip(self.archive, member) if member in self.archive.members else None
        path = (self.path.absolute().parent.parent / folder if folder else self.path.parent) / name
        return File(path) if path.is_file() else None

    def sha256(self) -> bytes:
        """Of the bytes as they are, compressed or not."""
        with damage_reported(self), self._stored() as file:
            return hashlib.file_digest(file, "sha256").digest()

    def _stored(self) -> Any:
        return self.archive.open(self.member) if self.archive else self.path.open("rb")

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, decompressed."""
        with damage_reported(self), self._stored() as file:
            shrinkage = self.archive.shrinkage(self.member) if self.archive else 1
            yield unpacked(file, str(self), shrinkage, buffer=HEAD_BYTES)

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
        return xml_root(self.head)

    def elements(self, *tags: str) -> Iterator[Element]:
        """Each complete XML element of these names. It is forgotten afterwards, so any size can be read."""
        from lxml import etree

        try:
            with self.binary() as stream:
                # huge_tree allows texts of over 10 MB. libxml2 still limits how far entities may expand.
                for _, element in etree.iterparse(
                    stream, tag=tags, remove_comments=True, remove_pis=True, resolve_entities="internal", huge_tree=True
                ):
                    yield element
                    element.clear()
                    while element.getparent() is not None and element.getprevious() is not None:
                        del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(f"{self} is not well-formed XML: {error.msg}. Mend it or download it again.") from error


def in_zip(archive: Archive, member: str) -> File:
    return File(archive.path / member.lstrip("/"), archive=archive, member=member)
