"""Opens the text that is to be matched."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ontoembed.readers.source import Source
from ontoembed.support.errors import InputError


def check_text(name: str) -> None:
    """Refuse what is no file, before the long work starts."""
    try:
        fine = name == "-" or (Path(name).exists() and not Path(name).is_dir())
    except OSError:  # too long for a file's name
        fine = False
    if not fine:
        raise InputError(f"'{name[:200]}' is not a file. Name text files, or pipe the text to standard input.")


@contextmanager
def open_text(name: str) -> Iterator[IO[str]]:
    """A file, which may be compressed; a pipe; or `-` for standard input."""
    check_text(name)
    if name != "-" and Path(name).is_file():
        source = Source(Path(name))
        with source.text() as stream:
            yield stream
        return
    try:
        with io.TextIOWrapper(sys.stdin.buffer if name == "-" else Path(name).open("rb"), "utf-8-sig") as stream:
            yield stream
    except UnicodeDecodeError as error:
        shown = "Standard input" if name == "-" else name
        raise InputError(f"{shown} is not UTF-8 text. Unpack it, or convert it to UTF-8.") from error
