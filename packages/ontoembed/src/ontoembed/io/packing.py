"""Compresses a result as the suffix of its name says."""

import bz2
import gzip
import lzma
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, cast

from ontoembed.core.errors import OutputError

SUFFIXES = (".gz", ".bz2", ".xz")
_UNSUPPORTED = (".zst", ".zstd", ".lz4", ".lzma", ".br", ".7z", ".rar", ".tar", ".tgz", ".bgz", ".gzip", ".bzip2")
_FORMAT_SUFFIXES = (
    *(".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".yaml", ".yml", ".xml", ".graphml"),
    *(".obo", ".owl", ".ttl", ".rdf", ".nt", ".npz", ".npy", ".mtx", ".h5", ".pkl", ".pt"),
    *(".html", ".pdf", ".docx", ".png", ".svg"),
)
_GZIP_LEVEL = 4


def unpacked_name(name: str) -> str:
    """A file's name less .gz, .bz2 or .xz."""
    stem, _, suffix = name.rpartition(".")
    return stem if stem and f".{suffix.lower()}" in SUFFIXES else name


def format_suffix(path: str | PurePath) -> str:
    """The suffix that tells a file's format, in lower case: `.csv` for `Notes.CSV.gz`."""
    return PurePath(unpacked_name(PurePath(path).name)).suffix.lower()


def check_suffix(path: Path) -> None:
    """Refuse a name that promises a compression which cannot be written."""
    if format_suffix(path) in _UNSUPPORTED:
        raise OutputError(f"Cannot write {path}: {format_suffix(path)} is not supported. Use .gz, .bz2, .xz or .zip.")


def check_format(target: str | PurePath | None, format_name: str, *suffixes: str) -> None:
    """For a result that has one format: refuse a name whose suffix is known to stand for another.

    Args:
        target: The result's name; None for standard output.
        format_name: What is written, for the message.
        suffixes: Those that fit it, the usual one first.
    """
    if target and format_suffix(target) in _FORMAT_SUFFIXES and format_suffix(target) not in suffixes:
        raise OutputError(f"This writes {format_name}, which {target} is not. End the name in {suffixes[0]}.")


@contextmanager
def open_packed(path: Path, name: str) -> Iterator[IO[bytes]]:
    """Open `path` for writing, with the compression that `name` stands for. The same content gives the same bytes."""
    import zipfile

    suffix = PurePath(name).suffix.lower()
    with ExitStack() as stack:
        file = stack.enter_context(path.open("wb"))
        if suffix == ".gz":
            yield cast(IO[bytes], stack.enter_context(gzip.GzipFile(name, "wb", _GZIP_LEVEL, file, mtime=0)))
        elif suffix == ".bz2":
            yield stack.enter_context(bz2.BZ2File(file, "wb"))
        elif suffix == ".xz":
            yield stack.enter_context(lzma.LZMAFile(file, "wb"))
        elif suffix == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
            yield stack.enter_context(archive.open(PurePath(name).stem, "w", force_zip64=True))
        else:
            yield file


def pack(path: Path, name: str) -> Path:
    """A copy of `path` beside it that is compressed as `name` says, or `path` itself if there is nothing to do."""
    import zipfile

    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES and (suffix != ".zip" or zipfile.is_zipfile(path)):
        return path
    packed = path.with_name(".packed")
    with path.open("rb") as content, open_packed(packed, name) as sink:
        shutil.copyfileobj(content, sink)
    return packed
