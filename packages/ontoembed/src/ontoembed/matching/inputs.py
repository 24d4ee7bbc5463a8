"""Opens the text that is to be matched."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from ontoembed.core.errors import InputError
from ontoembed.io.decoding import decoded
from ontoembed.io.input_file import Source


def check_text(name: str) -> None:
    """Refuse what is no file, before the long work starts."""
    try:
        fine = name == "-" or (Path(name).exists() and not Path(name).is_dir())
    except OSError:  # too long for a file's name
        fine = False
    if not fine:
        raise InputError(f"'{name[:200]}' is not a file. Name text files, or pipe the text to standard input.")


def open_text(name: str) -> AbstractContextManager[IO[str]]:
    """A file, which may be compressed; a pipe; or `-` for standard input."""
    check_text(name)
    if name != "-" and Path(name).is_file():
        return Source(Path(name)).text()
    if name == "-":
        return decoded(nullcontext(sys.stdin.buffer), "Standard input")
    return decoded(Path(name).open("rb"), name)
