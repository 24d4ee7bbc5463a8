"""Opens the text that is to be matched, and reads the mentions that are to be linked."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, NamedTuple

from ontoembed.core.errors import InputError
from ontoembed.io.decoding import decoded, parse_json
from ontoembed.io.input_file import InputFile
from ontoembed.io.packing import format_suffix
from ontoembed.matching.index.name_index import LONGEST_NAME

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
LONGEST_LINE = 1 << 24
"""Of a mention with its document, in characters."""


class MentionLine(NamedTuple):
    line: int
    mention: str
    document: str


def check_text(name: str) -> None:
    """Refuse what is no file, before the long work starts."""
    try:
        is_file = name == "-" or (Path(name).exists() and not Path(name).is_dir())
    except OSError:  # too long for a file's name
        is_file = False
    if not is_file:
        raise InputError(f"'{name[:200]}' is not a file. Name text files, or pipe the text to standard input.")


def open_text(name: str, encoding: str | None = None) -> AbstractContextManager[IO[str]]:
    """A file, which may be compressed; a pipe; or `-` for standard input."""
    check_text(name)
    if name == "-":
        return decoded(nullcontext(sys.stdin.buffer), "Standard input", encoding=encoding)
    if Path(name).is_file():
        return InputFile(Path(name), encoding=encoding).text()
    return decoded(Path(name).open("rb"), name, encoding=encoding)


def read_mentions(stream: IO[str], name: str) -> Iterator[MentionLine]:
    """Each line that is not blank. A file is JSON Lines if its suffix says so, or if it starts with an object."""
    is_json = format_suffix(name) in JSON_SUFFIXES
    is_first = True
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
        place = f"{'Standard input' if name == '-' else name}, line {number}"
        if len(line) > LONGEST_LINE:
            raise InputError(f"{place} is over the limit of {LONGEST_LINE:,} characters. Shorten it.")
        if not (line := line.strip()):
            continue
        if is_first and line[0] in "{[" and line.lstrip("{[ ").startswith('"'):
            is_json = True
        is_first = False
        mention, document = _parse_record(line, place) if is_json else (line, "")
        if len(mention) > LONGEST_NAME:
            raise InputError(
                f"{place}: a mention has at most {LONGEST_NAME} characters. For running text, leave out --mentions."
            )
        if "\t" in mention and not is_json:
            raise InputError(f"{place} has several columns. Give only the mentions, one a line, or JSON Lines.")
        yield MentionLine(number, mention, document)


def _parse_record(line: str, place: str) -> tuple[str, str]:
    if line.startswith("["):
        raise InputError(f"{place} starts a JSON array. Give JSON Lines: one object a line, without the brackets.")
    record = parse_json(line, place)
    if isinstance(record, dict):
        mention, document = record.get("mention"), record.get("document")
        if isinstance(mention, str) and isinstance(document, str | None):
            return mention.strip(), document or ""
    raise InputError(f'{place} is not like {{"mention": "text", "document": "text"}}. The document is optional.')
