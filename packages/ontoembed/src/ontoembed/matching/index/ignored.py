"""Remembers short phrases that turned out to be no name, so that a scan drops them without a Python step each."""

import numpy as np

from ontoembed.ontology.columns import Indices, Mask

_WIDTH, _BITS = 8, 16
_MIX = 0x9E3779B97F4A7C15
_MASKS = np.array([*((1 << 8 * size) - 1 for size in range(_WIDTH + 1)), 0], np.uint64)


class Ignored:
    """A cache of ASCII phrases of up to 8 characters, each packed into one integer. It is exact, but may forget."""

    def __init__(self) -> None:
        self._slots = np.ones(1 << _BITS, np.uint64)

    def add(self, phrase: str) -> None:
        if len(phrase) <= _WIDTH and phrase.isascii() and "?" not in phrase:
            packed = int.from_bytes(phrase.encode(), "little")
            self._slots[(packed * _MIX % 2**64) >> (64 - _BITS)] = packed

    def holds(self, text: str, starts: Indices, ends: Indices) -> Mask:
        raw = text.encode("ascii", "replace") + bytes(_WIDTH)
        windows = np.ndarray((len(text),), "<u8", raw, strides=(1,))
        packed = windows[starts] & _MASKS.take(ends - starts, mode="clip")
        slots = (packed * np.uint64(_MIX)) >> np.uint64(64 - _BITS)
        return np.asarray(self._slots.take(slots.astype(np.intp)) == packed)
