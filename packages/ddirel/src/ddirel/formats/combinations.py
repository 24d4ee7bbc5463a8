"""The JSON Lines of the corpus of drug combinations (Tiktinsky, Viswanathan and others, 2022)."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from ddirel.data.annotations import Annotations, attempt
from ddirel.data.document import Document, Sentence
from ddirel.data.json_records import json_records
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_KEYS = ('"doc_id"', '"sentence"', '"spans"', '"rels"')
# The sentences are tokenised. A model would tell them from other text by these spaces.
_ADDED_SPACE = re.compile(r" (?=[,.;:)\]%]|'s\b)|(?<=[(\[]) ")


def recognises(file: InputFile) -> bool:
    first_line = file.head.lstrip().partition("\n")[0]
    return first_line.startswith("{") and all(key in first_line for key in _KEYS)


def read(file: InputFile, settings: object) -> Iterator[Document | InputError]:
    for _, place, row in json_records(file):
        yield row if isinstance(row, InputError) else attempt(place, _document, place, row)


def _document(place: str, row: dict[str, Any]) -> Document:
    """A combination of several drugs becomes a relation for each two of them."""
    removed = [space.start() for space in _ADDED_SPACE.finditer(row["sentence"])]
    annotations = Annotations(_ADDED_SPACE.sub("", row["sentence"]))
    for span in row["spans"]:  # its "text" is wrong in a few rows, where the offsets are right
        start, end = (offset - bisect_left(removed, offset) for offset in (span["start"], span["end"]))
        annotations.mention(place, f"T{span['span_id']}", "drug", [(start, end)], None)
    pairs = {
        pair: combination["class"]
        for combination in row["rels"]
        for pair in itertools.combinations(sorted(combination["spans"]), 2)
    }
    for number, ((head, tail), label) in enumerate(pairs.items(), 1):
        annotations.relation(place, f"R{number}", label, f"T{head}", f"T{tail}", symmetric=True)
    return annotations.document(row["doc_id"], [Sentence("s1", 0, len(annotations.text))])
