"""Bytes to text. The encoding is UTF-8 or the one that the user names; it is never guessed."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO, Any, cast

from ontoembed.core.errors import InputError, SettingError

_BINARY_KINDS = {
    rb"%PDF-": "a PDF. Save its text as a plain file",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "an Office document or a zip. Save it as CSV or plain text, or unpack it",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]": "a tar, zstd, 7z or rar archive. Unpack it first",
}
_BINARY_KIND = re.compile(b"|".join(b"(%b)" % magic for magic in _BINARY_KINDS))
_MAX_SHARE_OF_NULS = 0.02
_ADVICE = (
    "Save it as UTF-8, or name its encoding, such as --encoding cp1252 for Windows-1252 (Excel's CSV) or "
    "--encoding utf-16."
)
_XML_ROOT = re.compile(
    r"""(?:\s++ | <\?.*?\?> | <!--.*?-->
        | <!DOCTYPE [^\[>]*+ (?:\[ (?:<!--.*?(?:-->|\Z) | "[^"]*+" | '[^']*+' | [^\]])*+ \])? \s*+>
    )*+ <([\w.:-]++) (?:\s|/>|>(?!\s*<\w+://))""",
    re.VERBOSE | re.DOTALL,
)


def codec_name(encoding: str | None) -> str:
    """Python's name for an encoding of text. None means UTF-8."""
    if not encoding:
        return "utf-8"
    try:
        "".encode(encoding)  # unlike `lookup`, this refuses codecs that are not for text
    except (LookupError, ValueError):
        raise SettingError(f"There is no encoding '{encoding}'. Use a name such as cp1252 or utf-16.") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


@contextmanager
def decoded(
    binary: AbstractContextManager[IO[bytes]],
    name: str,
    errors: str = "strict",
    newline: str | None = None,
    encoding: str | None = None,
) -> Iterator[IO[str]]:
    """Open a stream as text, less a byte order mark. Bytes that do not fit are an error that names `--encoding`.

    Args:
        binary: Gives the stream, such as `nullcontext(sys.stdin.buffer)`.
        name: What to call it in messages.
        errors: As for `open`.
        newline: As for `open`.
        encoding: None means UTF-8.
    """
    codec = codec_name(encoding)
    with binary as raw:
        stream = cast(io.BufferedReader, raw if hasattr(raw, "peek") else io.BufferedReader(cast(Any, raw)))
        start = stream.peek(1024)[:1024]
        check_start(start, name, codec)
        mark = "\ufeff".encode(codec, "ignore")
        if start.startswith(mark):
            stream.read(len(mark))
        try:
            yield io.TextIOWrapper(stream, encoding=codec, errors=errors, newline=newline)
        except UnicodeDecodeError as error:
            raise undecodable(name, codec, error) from error


def check_start(start: bytes, name: str, codec: str) -> None:
    """Refuse what would decode without an error, and yet is not text in this encoding."""
    if kind := _BINARY_KIND.match(start):
        raise InputError(f"{name} is not text: it is {list(_BINARY_KINDS.values())[(kind.lastindex or 1) - 1]}.")
    has_utf16_mark = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if codec != "utf-8" and start.startswith(codecs.BOM_UTF8):
        raise InputError(f"{name} is marked as UTF-8, and is not {codec}. Leave out --encoding.")
    if codec == "utf-16" and start and not has_utf16_mark:
        raise InputError(f"{name} lacks UTF-16's byte order mark. If it is UTF-16, use --encoding utf-16-le or -be.")
    if codec.startswith(("utf-16", "utf-32")):
        return
    if has_utf16_mark:
        raise InputError(f"{name} is not {codec.upper()} text, but UTF-16. Save it as UTF-8, or use --encoding utf-16.")
    if start.count(0) > max(1, _MAX_SHARE_OF_NULS * len(start)):
        raise InputError(
            f"{name} is not {codec.upper()} text: it is binary, or UTF-16 without a byte order mark. "
            "Save it as UTF-8, or use --encoding utf-16-le."
        )


def undecodable(name: str, codec: str, error: UnicodeDecodeError) -> InputError:
    """The error for bytes that are not in the encoding."""
    near = error.object[max(error.start - 30, 0) : error.end + 10]
    return InputError(f"{name} is not {codec.upper()} text, near {near!r}. {_ADVICE}")


class BlockStream(io.RawIOBase):
    """Blocks of bytes as a stream, for parsers that take nothing else."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._pending = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._pending = self._pending or memoryview(next(self._blocks, b""))
        count = min(len(buffer), len(self._pending))
        buffer[:count], self._pending = self._pending[:count], self._pending[count:]
        return count


def parse_json(text: str | bytes, place: str) -> Any:
    """The value of a JSON text. Every way in which it can fail is an `InputError` that starts with `place`."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f", line {error.lineno}" if "\n" in error.doc.strip() else ""
        raise InputError(
            f"{place}{line}: the JSON is truncated or damaged ({error.msg}). Mend it, or download it again."
        ) from error
    except RecursionError:
        raise InputError(f"{place}: the JSON nests over the limit on depth. Mend it.") from None
    except UnicodeDecodeError as error:
        raise undecodable(place, "utf-8", error) from error
    except ValueError as error:
        raise InputError(f"{place}: the JSON has a number over the limit of digits. Mend it.") from error


def xml_root(head: str) -> str:
    """The name of the first element in the start of a text; empty if it is not XML."""
    root = _XML_ROOT.match(head)
    return root[1] if root else ""
