"""What an encoder cannot see once names are hidden, or sees poorly: repeats, lists, distances."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ddirel.candidates import Ints
from ddirel.document import Mention
from ddirel.schema import Schema

_STEPS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128])
VALUES = len(_STEPS) + 1
"""Every feature but a mention's type is a whole number below this."""

PAIR_FEATURES = 12


def mention_features(mentions: Sequence[Mention], schema: Schema) -> Ints:
    """Each mention's type, and whether the passage names the same thing before and after it."""
    before, after = _repeats(_referents(mentions))
    types = [schema.entity_types.index(mention.type) for mention in mentions]
    return np.stack([types, (before >= 0) + 2 * (after < len(mentions))], axis=1)


def pair_features(mentions: Sequence[Mention], pairs: Ints, positions: Ints, content: Ints, sentences: Ints) -> Ints:
    """Describe pairs of a passage's mentions.

    For each mention, `positions` counts the tokens before it, `content` those that are neither
    markers, punctuation nor conjunctions, and `sentences` the sentences.
    """
    left, right = pairs.min(axis=1), pairs.max(axis=1)
    referent = _referents(mentions)
    before, after = _repeats(referent)
    times = np.bincount(referent)[referent]
    # Mentions with no content between them form a list.
    _, in_list, list_size = np.unique(content, return_inverse=True, return_counts=True)
    counts = [
        positions[right] - positions[left],
        content[right] - content[left],
        sentences[right] - sentences[left],
        right - left - 1,
        in_list[right] - in_list[left],
        list_size[in_list[left]],
        list_size[in_list[right]],
        times[pairs[:, 0]],
        times[pairs[:, 1]],
    ]
    flags = [
        referent[left] == referent[right],
        (after[left] < right) + 2 * (before[right] > left),
        pairs[:, 0] > pairs[:, 1],
    ]
    return np.stack([*np.searchsorted(_STEPS, counts, side="right"), *flags], axis=1)


def _referents(mentions: Sequence[Mention]) -> Ints:
    numbers: dict[object, int] = {}
    keys = [mention.concepts or mention.name.removesuffix("s") for mention in mentions]
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)


def _repeats(referent: Ints) -> tuple[Ints, Ints]:
    """The previous and the next mention of the same thing; out of range where there is none."""
    order = np.argsort(referent, kind="stable")
    same = referent[order[1:]] == referent[order[:-1]]
    before, after = np.full(len(referent), -1), np.full(len(referent), len(referent))
    before[order[1:][same]] = order[:-1][same]
    after[order[:-1][same]] = order[1:][same]
    return before, after
