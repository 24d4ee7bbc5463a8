"""One input of a reader: a file, which may be compressed or in a zip, or a folder or zip of files."""

from __future__ import annotations

import codecs
import hashlib
import io
import posixpath
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO, Any

from ontoembed.core.errors import InputError
from ontoembed.core.progress import progress
from ontoembed.io import decoding, tables
from ontoembed.io.packing import unpacked_name
from ontoembed.io.protection import note_input
from ontoembed.io.unpacking import MAX_ZIP_DEPTH, ZIP_MAGIC, Archive, check_expansion, decompress, report_damage

HEAD_BYTES = 1 << 18
MAX_BYTES = 64 << 30
MAX_JSON_CHARACTERS = 1 << 31
_PROGRESS_FROM_BYTES = 32 << 20
_OFFICE_MEMBERS = ("[Content_Types].xml", "META-INF/manifest.xml")
Element = Any
"""Of lxml, which has no type stubs."""


@dataclass(unsafe_hash=True)
class InputFile:
    """What a reader is given: a file, which may be compressed or in a zip, or a folder or zip of files.

    `InputFile(path)` opens nothing yet, and `InputFile(zip_path, member)` is a file in a zip. It can be pickled.
    """

    path: Path
    """For a member of a zip, as if that were a folder."""
    member: str = ""
    """The file's name within its zip, if it is in one."""
    named: bool = field(default=False, kw_only=True)
    """Whether the user gave this very file, and not the folder or zip that holds it."""
    encoding: str | None = field(default=None, kw_only=True)
    """Of its text, and that of the files in it or beside it. None means UTF-8."""
    archive: Archive | None = field(default=None, kw_only=True, compare=False, repr=False)
    """The zip that holds it, shared by all members."""
    _was_read_whole: bool = field(default=False, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.path, Path):
            self.path = Path(self.path)
        if self.member and not self.archive:
            self.archive = Archive(self.path)
            self.path = self.path / self.member.lstrip("/")

    def __str__(self) -> str:
        return str(self.path)

    def __getstate__(self) -> dict[str, Any]:
        """What has been read stays behind, so `copy.copy` also gives a file that holds no memory."""
        return {name: getattr(self, name) for name in ("path", "member", "named", "encoding", "archive")}

    @property
    def name(self) -> str:
        """The file's own name, for messages."""
        return self.path.name or self.path.absolute().name

    @property
    def stem(self) -> str:
        """The name less its suffix, and less that of a compression."""
        return self._unpacked_name.stem

    @property
    def suffix(self) -> str:
        """In lower case, and less that of a compression."""
        return self._unpacked_name.suffix.lower()

    @cached_property
    def _unpacked_name(self) -> PurePath:
        name = unpacked_name(self.name)
        return self.path if name == self.path.name else PurePath(name)

    @property
    def size(self) -> int:
        """In bytes, as stored."""
        return self.archive.members[self.member].file_size if self.archive else self.path.stat().st_size

    @property
    def disk_path(self) -> Path:
        """The file on disk: for a member of a zip, the zip."""
        return self.archive.disk_path if self.archive else self.path

    @cached_property
    def is_folder(self) -> bool:
        """Whether this is a folder on disk."""
        return not self.archive and self.path.is_dir()

    @cached_property
    def is_zip(self) -> bool:
        """By its content. An Office document does not count."""
        if self.is_folder or not (self.archive or self.path.is_file()):  # opening a pipe would use it up
            return False
        with report_damage(self), self._open_stored() as stored:
            return self._starts_zip(stored)

    def _starts_zip(self, stored: Any) -> bool:
        if not stored.peek(len(ZIP_MAGIC)).startswith(ZIP_MAGIC) or not self.size:  # a pipe has no size
            return False
        if self.archive and self.archive.depth >= MAX_ZIP_DEPTH:
            return False
        return not any(name in self._as_archive.members for name in _OFFICE_MEMBERS)

    @cached_property
    def _as_archive(self) -> Archive:
        return Archive(self.path, self.archive, self.member)

    @cached_property
    def files(self) -> list[InputFile]:
        """What a folder holds, or a zip in all its folders, less hidden files. Empty for any other file."""
        if self.is_folder:
            paths = [path for path in sorted(self.path.iterdir()) if path.is_file() or path.is_dir()]
            files = [InputFile(path, encoding=self.encoding) for path in paths]
        elif self.is_zip:
            files = [self._in_zip(self._as_archive, name) for name in sorted(self._as_archive.members)]
        else:
            files = []
        return [file for file in files if not file.name.startswith(".")]

    def beside(self, name: str, folder: str = "") -> InputFile | None:
        """The file of that name in the same folder, if there is one. It counts as an input from now on.

        Args:
            name: The other file's name.
            folder: Look in the folder of this name beside this file's folder instead.
        """
        if self.archive:
            member = posixpath.normpath(posixpath.join(self.member, f"../../{folder}" if folder else "..", name))
            member = f"./{member}" if self.member.startswith("./") else member
            return self._in_zip(self.archive, member) if member in self.archive.members else None
        path = (self.path.absolute().parent.parent / folder if folder else self.path.parent) / name
        if not path.is_file():
            return None
        note_input(path)
        return InputFile(path, encoding=self.encoding)

    def _in_zip(self, archive: Archive, member: str) -> InputFile:
        return InputFile(archive.path / member.lstrip("/"), member, encoding=self.encoding, archive=archive)

    def _open_stored(self) -> Any:
        note_input(self.disk_path)
        try:
            return self.archive.open(self.member) if self.archive else self.path.open("rb")
        except FileNotFoundError:
            raise InputError(f"{self.disk_path} does not exist. Check the path.") from None
        except IsADirectoryError:
            raise InputError(f"{self} is a folder. Name a file.") from None

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, decompressed. A zip of one file stands for that file."""
        with report_damage(self), self._open_stored() as stored, ExitStack() as stack:
            if self._starts_zip(stored) and len(self.files) == 1:
                yield stack.enter_context(self.files[0].binary())
                self._was_read_whole |= self.files[0]._was_read_whole
                return
            size, position = self.size, 0
            advance = None
            if size > _PROGRESS_FROM_BYTES:
                advance = stack.enter_context(progress(f"Reading {self.name}", size))

            def on_read(expanded_bytes: int) -> None:
                nonlocal position
                if max(size, expanded_bytes) > MAX_BYTES:
                    raise InputError(f"{self} is over the limit of {MAX_BYTES >> 30} GB. Give a part of it.")
                before, position = position, stored.tell() if size else expanded_bytes  # a pipe has no position
                if self.archive:
                    self.archive.count_expansion(self.member, expanded_bytes)
                else:
                    check_expansion(self, position, expanded_bytes)
                if advance:
                    advance(position - before)

            yield decompress(stored, on_read)
            self._was_read_whole |= position == size

    def text(self, errors: str = "strict", newline: str | None = None) -> AbstractContextManager[IO[str]]:
        """The content as text.

        Args:
            errors: As for `open`.
            newline: As for `open`: by default, every kind of line end becomes a line feed.
        """
        return decoding.decoded(self.binary(), str(self), errors, newline, self.encoding)

    @contextmanager
    def utf8(self) -> Iterator[IO[bytes]]:
        """The content in UTF-8 without a byte order mark, whatever its encoding, for parsers that take bytes."""
        with self.text(newline="") as text:
            yield io.BufferedReader(decoding.BlockStream(iter(lambda: text.read(HEAD_BYTES).encode(), b"")))

    def content(self) -> str:
        """The whole text, with its line ends as they are."""
        with self.text(newline="") as stream:
            return stream.read()

    def lines(self) -> list[str]:
        """The lines that are not blank, stripped: for lists of ids or names."""
        with self.text() as stream:
            return [line.strip() for line in stream if line.strip()]

    def json(self) -> Any:
        """The value of a JSON file, which is parsed whole."""
        blocks, length = [], 0
        with self.text() as stream:
            while block := stream.read(1 << 24):
                blocks.append(block)
                length += len(block)
                if length > MAX_JSON_CHARACTERS:
                    raise InputError(f"{self} is over the limit of 2 GB for JSON. Give it in another format.")
        text = "".join(blocks)
        blocks.clear()
        return decoding.parse_json(text, str(self))

    def elements(self, *tags: str) -> Iterator[Element]:
        """Each complete XML element of these names. It is forgotten afterwards, so any size can be read.

        Args:
            tags: Their names, with any namespace in front as `{uri}name`, or `{*}name` for any.
        """
        from lxml import etree

        try:
            with self.utf8() if self.encoding else self.binary() as stream:
                for _, element in etree.iterparse(
                    stream,
                    tag=tags,
                    encoding="utf-8" if self.encoding else None,
                    remove_comments=True,
                    remove_pis=True,
                    resolve_entities="internal",
                    huge_tree=True,  # allows texts of over 10 MB; libxml2 still limits how far entities expand
                ):
                    yield element
                    element.clear()
                    while element.getparent() is not None and element.getprevious() is not None:
                        del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
                raise InputError(f"{self} is not in the encoding that it states. Name it with --encoding.") from error
            raise InputError(f"{self} is not well-formed XML: {error.msg}. Mend it or download it again.") from error

    def has_columns(self, *columns: str | tables.Column) -> bool:
        """Whether this is a table with these columns. A column may list several spellings: `child|subject`.

        Args:
            columns: Those that its header must name. Case, spaces and punctuation do not matter.
        """
        return tables.has_columns(self, columns)

    def rows(
        self, *columns: str | tables.Column, optional: Sequence[str | tables.Column] = ()
    ) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells, as text, of each row of a table.

        Args:
            columns: Those that the header must name.
            optional: Further ones, whose cells follow. They are empty if the header lacks the column.
        """
        yield from tables.Table(self, *columns).rows(*columns, optional=optional)

    @cached_property
    def head(self) -> str:
        """The start of the content, to recognise the format by. Empty for a folder, or a zip of several files."""
        start = b"" if self.is_folder else self._read_start()
        if start.startswith(ZIP_MAGIC) and self.is_zip:
            return ""
        return start.decode(decoding.codec_name(self.encoding), "replace").removeprefix("\ufeff")

    def _read_start(self) -> bytes:
        with self.binary() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def root(self) -> str:
        """The name of the first element; empty if this is not XML."""
        return decoding.xml_root(self.head)

    def check_text(self) -> None:
        """If the start is not text in this encoding, raise the `InputError` that says what it is instead."""
        start, codec = self._read_start(), decoding.codec_name(self.encoding)
        decoding.check_start(start[:1024], str(self), codec)
        try:
            codecs.getincrementaldecoder(codec)().decode(start)
        except UnicodeDecodeError as error:
            raise decoding.undecodable(str(self), codec, error) from error

    def sha256(self) -> str:
        """Of the bytes as stored, in hexadecimal. For a folder, of the files in it that have been read."""
        digest = hashlib.sha256()
        for file in self._files_read() if self.is_folder else [self]:
            with report_damage(file), file._open_stored() as stored:
                hashlib.file_digest(stored, lambda: digest)
        return digest.hexdigest()

    def _files_read(self) -> list[InputFile]:
        if self.is_folder:
            listed = vars(self).get("files", ())  # only if a reader has asked for them
            return [inner for file in listed for inner in file._files_read()]
        return [self] if self._was_read_whole else []


Source = InputFile
"""The name under which readers of ontologies know it."""


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """Yield `path`, or a temporary copy if it is a pipe: readers look at the start of a file before they read it."""
    if path.is_file() or path.is_dir() or not path.exists():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        with path.open("rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy
