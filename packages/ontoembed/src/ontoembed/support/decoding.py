"""Bytes to text, for the readers of both packages."""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO

from ontoembed.support.errors import InputError


@contextmanager
def decoded(
    binary: AbstractContextManager[IO[bytes]], name: str, errors: str = "strict", newline: str | None = None
) -> Iterator[IO[str]]:
    """Open `binary` as UTF-8, less a byte order mark. Other bytes are an error that names the file."""
    try:
        with binary as stream:
            yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors, newline=newline)
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 30, 0) : error.end + 10]
        raise InputError(f"{name} is not UTF-8 text, near {near!r}. Save it as UTF-8.") from error
