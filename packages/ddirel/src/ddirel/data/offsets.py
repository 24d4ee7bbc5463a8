"""Offsets as other tools count them: in bytes, in UTF-16 units, or with other line ends."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ddirel.data.document import Span

UNITS = ("utf-32-le", "utf-8", "utf-16-le")
"""The encodings whose units offsets may count: code points as here, bytes as in BioC, and a browser's."""


def length_in(unit: str, text: str) -> int:
    """The length of a text in one of `UNITS`."""
    return len(text.encode(unit)) // len(" ".encode(unit))


def matches(text: str, spans: Sequence[Span], written: str | None) -> bool:
    """Whether the spans lie in the text and hold `written`, apart from spacing."""
    if len(spans) == 1 and written:
        [(start, end)] = spans
        if start >= 0 and end - start == len(written) and text.startswith(written, start):
            return True
    if not spans or not all(0 <= start < end <= len(text) for start, end in spans):
        return False
    covered = "".join([text[start:end] for start, end in spans])
    return written is None or covered == written or _letters(covered) == _letters(written)


def count_matches(text: str, spans: Sequence[Sequence[Span]], written: Sequence[str | None]) -> int:
    """How many mentions hold their written text."""
    return sum(matches(text, *mention) for mention in zip(spans, written, strict=True))


def recount(text: str, spans: Sequence[Sequence[Span]], written: Sequence[str | None]) -> Sequence[Sequence[Span]]:
    """The spans of a text's mentions in code points, by the way of counting that gives most of their written texts."""
    best, most = spans, count_matches(text, spans, written)
    if most == len(spans):
        return spans
    for widths in _other_widths(text):
        offsets = np.concatenate([[0], np.cumsum(widths)])  # at which each character starts, in that way of counting
        converted = [[(_position(offsets, start), _position(offsets, end)) for start, end in parts] for parts in spans]
        if (count := count_matches(text, converted, written)) > most:
            best, most = converted, count
    return best


def _position(offsets: NDArray[np.int64], offset: int) -> int:
    return int(offsets.searchsorted(offset)) if offset >= 0 else offset


def _other_widths(text: str) -> Iterator[NDArray[np.int64]]:
    """For each way of counting, how much each character counts. Line ends are often converted after annotating."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    ones = np.ones(len(codes), np.int64)
    utf8 = ones + (codes > 0x7F) + (codes > 0x7FF) + (codes > 0xFFFF)
    utf16 = ones + (codes > 0xFFFF)
    for widths in (ones, utf8, utf16):
        yield widths
        yield widths - (codes == ord("\r")) if "\r\n" in text else widths + (codes == ord("\n"))


def _letters(text: str) -> str:
    # PubTator's tools write a quotation mark in the text as a space.
    return "".join(text.replace('"', " ").split())
