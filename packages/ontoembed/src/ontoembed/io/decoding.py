"""Bytes to text, for the readers of both packages."""

import io
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO

from ontoembed.core.errors import InputError

_XML_ROOT = re.compile(
    r"""(?:\s++ | <\?.*?\?> | <!--.*?-->
        | <!DOCTYPE [^\[>]*+ (?:\[ (?:<!--.*?(?:-->|\Z) | "[^"]*+" | '[^']*+' | [^\]])*+ \])? \s*+>
    )*+ <([\w.:-]++) (?:\s|/>|>(?!\s*<\w+://))""",
    re.VERBOSE | re.DOTALL,
)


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


def xml_root(head: str) -> str:
    """The name of the first element in the start of a text; empty if it is not XML."""
    found = _XML_ROOT.match(head)
    return found[1] if found else ""
