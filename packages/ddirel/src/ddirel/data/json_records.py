"""The records of a JSON file, one at a time, so that a file of any size can be read."""

import re
from collections.abc import Iterator
from typing import Any

from ontoembed import InputError
from ontoembed.io.decoding import parse_json
from ontoembed.io.input_file import InputFile


def json_items(file: InputFile, path: str) -> Iterator[Any]:
    """The values at a path, such as `results.item` for those in the array `results`, or "" for the outermost."""
    import ijson

    with file.utf8() as stream:
        try:
            yield from ijson.items(stream, path, use_float=True, multiple_values=True)
        except ijson.JSONError as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"{file} is not well-formed JSON ({cause}). Mend it or download it again.") from error


def json_records(file: InputFile, left_out_ending: str | None = None) -> Iterator[tuple[int, str, Any]]:
    """The number, place and content of each record of JSON Lines, of an array, or of indented objects.

    A line that is not JSON has an `InputError` as its content. Lines that end in `left_out_ending` are not parsed.
    """
    start = re.match(r"\s*(?:(\[)|\{[ \t]*[\r\n])", file.head)
    if start:
        for number, record in enumerate(json_items(file, "item" if start[1] else ""), 1):
            yield number, f"{file}, record {number}", record
        return
    name = str(file)
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if not line.isspace() and not (left_out_ending and line.endswith(left_out_ending)):
                place = f"{name}, line {number}"
                yield number, place, _parse(place, line)


def _parse(place: str, line: str) -> Any:
    try:
        return parse_json(line, place)
    except InputError as error:
        return error
