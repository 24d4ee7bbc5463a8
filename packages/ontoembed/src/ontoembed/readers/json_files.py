"""JSON, which is parsed whole."""

import json
from typing import Any

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile

MAX_CHARACTERS = 1 << 31


def load_json(source: InputFile) -> Any:
    with source.text() as stream:
        blocks, size = [], 0
        while block := stream.read(1 << 24):
            blocks.append(block)
            if (size := size + len(block)) > MAX_CHARACTERS:
                raise InputError(f"{source} is over the limit of 2 GB for JSON. Give its OBO, OWL or Turtle form.")
    text, blocks = "".join(blocks), []
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source}, line {error.lineno}: the JSON is truncated or damaged ({error.msg}). Download it again."
        ) from error
    except ValueError as error:
        raise InputError(f"{source} has a number over the limit of digits. Mend it.") from error
