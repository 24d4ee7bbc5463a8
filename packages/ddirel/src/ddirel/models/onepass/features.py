"""What an encoder cannot see once names are hidden, or sees poorly: repeats, lists, distances."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ddirel.data.document import Mention
from ddirel.data.schema import Schema
from ontoembed.core.arrays import Ints

_STEPS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128])
VALUES = len(_STEPS) + 1
"""Every feature but a mention's type is a whole number below this."""
_NO_SUBJECT, _OTHER, _NAMES_SUBJECT, _CLASS_OF_SUBJECT, _IMPLIES_SUBJECT = range(SUBJECT_ROLES := 5)


def pair_feature_count(schema: Schema) -> int:
    """The columns of `pair_features` and, for relations between concepts, those of `entity_features`."""
    mentions = [Mention(name, ((0, 0),), "", name) for name in "ab"]
    pairs, zeros = np.array([[0, 1]]), np.zeros(2, dtype=np.int64)
    count: int = pair_features(mentions, pairs, zeros, zeros, zeros).shape[1]
    if schema.scope == "document":
        count += entity_features(mentions, pairs, zeros[:1], zeros).shape[1]
    return count


def mention_features(mentions: Sequence[Mention], schema: Schema, has_subject: bool) -> Ints:
    """Each mention's type, whether the passage names the same thing before and after it, and its subject role."""
    before, after = _repeats(_referents(mentions))
    types = [schema.entity_types.index(mention.type) for mention in mentions]
    roles = [_subject_role(mention) if has_subject else _NO_SUBJECT for mention in mentions]
    return np.stack([types, (before >= 0) + 2 * (after < len(mentions)), roles], axis=1)


def _subject_role(mention: Mention) -> int:
    if mention.start == mention.end:
        return _IMPLIES_SUBJECT
    return {"same": _NAMES_SUBJECT, "class": _CLASS_OF_SUBJECT, None: _OTHER}[mention.to_subject]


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


def entity_features(mentions: Sequence[Mention], pairs: Ints, groups: Ints, sentences: Ints) -> Ints:
    """Describe how prominent each pair's two concepts are in the document, and how often they meet.

    `groups` says which pairs join the same two concepts.
    """
    referent = _referents(mentions)
    _, firsts, times = np.unique(referent, return_index=True, return_counts=True)
    lasts = np.zeros(len(times), dtype=np.int64)
    np.maximum.at(lasts, referent, sentences)
    types = np.array([mentions[first].type for first in firsts])
    rivals, commoner = np.zeros_like(times), np.zeros_like(times)
    for name in np.unique(types):
        of_type = types == name
        rivals[of_type] = of_type.sum()
        commoner[of_type] = np.searchsorted(np.sort(-times[of_type]), -times[of_type])
    apart = np.abs(sentences[pairs[:, 0]] - sentences[pairs[:, 1]])
    closest = np.full(groups.max() + 1, apart.max())
    np.minimum.at(closest, groups, apart)
    of_concepts = (sentences[firsts], sentences[-1] - lasts, rivals, commoner)
    counts = [
        *(values[referent[pairs[:, side]]] for values in of_concepts for side in (0, 1)),
        sentences[pairs].min(axis=1),
        sentences[-1] - sentences[pairs].max(axis=1),
        closest[groups],
        apart - closest[groups],
        np.bincount(groups, apart == 0)[groups],
        np.bincount(groups)[groups],
    ]
    return np.searchsorted(_STEPS, counts, side="right").T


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
