"""Reads word2vec's formats, text and binary, and GloVe's text without a header."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

import numpy as np

from ontoembed.core.errors import InputError
from ontoembed.core.matrices import Dense
from ontoembed.io.input_file import InputFile

FORMATS = "Give an .npz of `ids` and `vectors`, a word2vec file, or a .tsv or .parquet that `export` wrote."
_BLOCK_BYTES = 1 << 20
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_NUMBER = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_LONG_FRACTION = re.compile(rb"[+-]?\d*\.\d{3,}([eE][+-]?\d+)?")


def read_word2vec(source: InputFile, limit: int | None = None) -> tuple[list[str], Dense]:
    """The keys and their vectors, or only the first `limit`. Text and binary are told apart by the content."""
    header, _, rest = source.head.partition("\n")
    count, dim = _parse_header(header)
    if count and dim and _is_binary(rest, dim):
        with source.binary() as stream:
            stream.readline()
            return stack_vectors(islice(_binary_entries(stream, count, dim, source), limit), source)
    with source.text() as lines:
        keys, vectors = stack_vectors(islice(_text_entries(lines, source), limit), source)
    if not dim and all(_NUMBER.fullmatch(key.encode()) for key in keys) and not all(map(str.isdecimal, keys)):
        raise InputError(
            f"{source} has only numbers, and no ids. Put each id in front of its vector, or put the ids beside it in "
            f"{source.stem}.metadata.tsv, under the header id."
        )
    return keys, vectors


def stack_vectors(entries: Iterable[tuple[str, Dense]], source: InputFile) -> tuple[list[str], Dense]:
    """One buffer grows in place, so that the vectors are in memory only once."""
    keys, numbers = [], bytearray()
    for key, vector in entries:
        keys.append(key)
        numbers += vector.data
    if not keys:
        raise InputError(f"{source} holds no vectors. {FORMATS}")
    return keys, np.frombuffer(numbers, np.float32).reshape(len(keys), -1)


def parse_vector(numbers: list[bytes], dim: int, place: str) -> Dense:
    """A vector of exactly `dim` numbers, or an error that starts with `place`."""
    try:
        vector = np.array(numbers, np.float32)
    except ValueError as error:
        raise InputError(f"{place}: {str(error)[:80]}. {FORMATS}") from error
    if len(vector) != dim or not dim:
        raise InputError(f"{place}: {len(vector)} numbers, not {dim or 'a vector'}. {FORMATS}")
    return vector


def _is_binary(after_header: str, dim: int) -> bool:
    """Floats show as control characters, or as bytes that are not text where the first vector stands."""
    first_vector = after_header.partition(" ")[2][: 4 * dim]
    return bool(_CONTROL.search(after_header)) or "\N{REPLACEMENT CHARACTER}" in first_vector


def _parse_header(line: str) -> tuple[int, int]:
    """The count and the dimension; zeros for any other line."""
    words = line.split()
    return (int(words[0]), int(words[1])) if len(words) == 2 and all(map(str.isdecimal, words)) else (0, 0)


def _text_entries(lines: Iterable[str], source: InputFile) -> Iterator[tuple[str, Dense]]:
    """A key may hold spaces, so the numbers are counted from the right. Without a header, the first line sets `dim`."""
    filled: Iterator[tuple[int, str]] = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    first = next(filled, None)
    if first is None:
        return
    count, dim = _parse_header(first[1])
    has_header = dim > 0
    if not has_header:
        filled, dim = chain([first], filled), len(first[1].encode().split()) - 1
    entries = keys_ending_in_number = 0
    for number, line in filled:
        key, *numbers = line.encode().strip().rsplit(None, dim)  # as bytes, a no-break space does not separate
        _, *later_words = key.split()
        if later_words and _NUMBER.fullmatch(later_words[-1]):  # "interleukin 6", or one number too many
            keys_ending_in_number += 1
            if not has_header or _LONG_FRACTION.fullmatch(later_words[-1]):
                raise InputError(f"{source}, line {number}: more than {dim} numbers. {FORMATS}")
        entries += 1
        yield key.decode(), parse_vector(numbers, dim, f"{source}, line {number}")
    if count and entries != count:
        raise InputError(f"{source} announces {count:,} vectors and has {entries:,}. Copy it again, or mend line 1.")
    if keys_ending_in_number == entries > 0:
        raise InputError(f"{source} announces {dim} dimensions, and every line has more numbers. Mend line 1.")


def _binary_entries(stream: IO[bytes], count: int, dim: int, source: InputFile) -> Iterator[tuple[str, Dense]]:
    data, start = b"", 0
    for entry in range(1, count + 1):
        while (space := data.find(b" ", start)) < 0 or space + 1 + 4 * dim > len(data):
            more = stream.read(max(_BLOCK_BYTES, 2 * (len(data) - start)))
            if not more:
                raise InputError(f"{source} ends within vector {entry:,} of {count:,}. Copy the whole file again.")
            data, start = data[start:] + more, 0
        try:
            yield data[start:space].strip().decode(), np.frombuffer(data, "<f4", dim, space + 1)
        except UnicodeDecodeError as error:
            raise InputError(
                f"{source}: the id of vector {entry:,} is not UTF-8. If it is text, use --encoding. {FORMATS}"
            ) from error
        start = space + 1 + 4 * dim
    if (data[start:] + stream.read(_BLOCK_BYTES)).strip():
        raise InputError(f"{source} goes on after the {count:,} vectors of {dim} numbers that it announces. {FORMATS}")
