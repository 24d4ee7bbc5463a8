"""What an RDF text passes through on its way to the parser, block by block: limits on nesting, and one repair."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO

import numpy as np

from ontoembed.core.errors import InputError
from ontoembed.readers.owl.vocabulary import MAX_DEPTH

BLOCK_BYTES = 1 << 18
_STRAY_STOP = re.compile(rb"\.(?=[ \t\r]*\n\s*\])")


def read_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Each ends in the first bytes of a line, so that a line's end is seen together with what follows it."""
    while block := stream.read(BLOCK_BYTES):
        block += stream.readline(BLOCK_BYTES)
        while (byte := stream.read(1)).isspace() and len(block) < 3 * BLOCK_BYTES:
            block += byte
        block += byte
        if block.endswith((b"\\", b'"', b"'", b"<", b")", b".")):  # these may start a longer mark
            block += stream.readline(BLOCK_BYTES)
        yield block


def drop_stray_stops(blocks: Iterable[bytes], on_drop: Callable[[], None]) -> Iterator[bytes]:
    """Remove a full stop that ends the last line within `[ ... ]`. Turtle forbids it, but the OWL 2 Primer has one."""
    quotes_before = 0
    for block in blocks:
        pieces = _STRAY_STOP.split(block)
        kept = []
        for piece in pieces[:-1]:
            quotes_before += _count_long_quotes(piece)
            is_in_literal = quotes_before % 2 == 1
            kept += [piece, b"." if is_in_literal else b" "]
            if not is_in_literal:
                on_drop()
        quotes_before += _count_long_quotes(pieces[-1])
        yield b"".join([*kept, pieces[-1]])


def _count_long_quotes(text: bytes) -> int:
    return text.count(b'"""') + text.count(b"'''")


def limit_triple_nesting(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Refuse triples within triples past the limit: they would overflow the parser's stack."""
    depth = 0
    for block in blocks:
        if depth or b"<<(" in block:
            for mark in re.findall(rb"<<\(|\)>>", block):
                depth = depth + 1 if mark == b"<<(" else max(depth - 1, 0)
                if depth > MAX_DEPTH:
                    raise InputError(f"{name} nests triples over the limit of {MAX_DEPTH} levels.")
        yield block


def limit_json_nesting(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Refuse JSON that nests past the limit: the parser's time would grow with the square of the depth."""
    depth, quotes_before, open_escape = 0, 0, b""
    for block in blocks:
        text = (open_escape + block).replace(b"\\\\", b"").replace(b'\\"', b"")
        open_escape = b"\\" if text.endswith(b"\\") else b""
        marks = np.frombuffer(text.translate(None, _NOT_JSON_MARKS), np.uint8)
        quotes = quotes_before + np.cumsum(marks == ord('"'))
        steps = np.isin(marks, list(b"[{")).astype(int) - np.isin(marks, list(b"]}"))
        depths = depth + np.cumsum(steps * (quotes % 2 == 0))
        if len(marks):
            depth, quotes_before = int(depths[-1]), int(quotes[-1])
            if depths.max() > 2 * MAX_DEPTH:  # a level may be an object within an array
                raise InputError(f"{name} nests over the limit of {2 * MAX_DEPTH} levels of JSON. Mend it.")
        yield block


_NOT_JSON_MARKS = bytes(set(range(256)) - set(b'"[]{}'))
