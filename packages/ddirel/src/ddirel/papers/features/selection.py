"""Rules that call a candidate unrelated without asking the model."""

import itertools
import re

import numpy as np
from numpy.typing import NDArray

from ddirel.pairs.candidates import Candidates
from ddirel.papers.features.tokens import Tokens
from ddirel.papers.features.vocabulary import keys
from ddirel.papers.settings import Selection
from ontoembed.core.arrays import Ints

Flags = NDArray[np.bool_]

_LONGEST_JOINER = 12  # in tokens
# These match the tokens between two neighbouring mentions, written without spaces.
_JOINER = re.compile(
    r"(?:[)\]*]|\(0\))*(?:(?P<comma>[,;])|(?P<last>[,;]?and)|[,;]?(?:and/)?or)"  # after any footnote marks
    r"|[(\[/]|[,(\[]?(?:suchas|including|e\.g\.?,?|i\.e\.?,?)"
)
_OTHER_ITEMS = re.compile(r"[)\]*]*(?P<comma>[,;]).*[,;](?P<last>and)?")
"""Items of a list that are no mentions."""


def near(candidates: Candidates, settings: Selection) -> Flags:
    """For each pair, whether few enough characters and mentions part it. Only types that can be related count."""
    mentions = candidates.mentions
    first, second = np.sort(candidates.pairs, axis=1).T
    kept = np.ones(len(first), bool)
    if settings.max_between is not None:
        relatable = set(itertools.chain(*candidates.schema.type_pairs))
        before = np.cumsum([0, *(mention.type in relatable for mention in mentions)])
        kept &= before[second] - before[first + 1] <= settings.max_between
    if settings.max_characters is not None:
        starts, ends = np.array([(m.start, m.end) for m in mentions], np.int64).reshape(-1, 2).T
        kept &= starts[second] - ends[first] <= settings.max_characters
    return kept


def plain_negatives(tokens: Tokens, pairs: Ints) -> Flags:
    """Negative-instance filtering: whether two mentions have one name, are in one list, or one explains the other."""
    names = keys(mention.name for mention in tokens.mentions)[pairs]
    lists = _lists(tokens)[tokens.of_mention[pairs]]
    ruled_out: Flags = (names[:, 0] == names[:, 1]) | (lists[:, 0] == lists[:, 1])
    return ruled_out


def _lists(tokens: Tokens) -> Ints:
    """A number for each token, which the mentions of a list share.

    "A and B" and "A, B" are no lists: "giving A and B raises..." and "with A, B rises" tell of interactions.
    """
    numbers = np.arange(len(tokens))
    places = np.unique(tokens.of_mention)
    sentences = dict(zip(places.tolist(), tokens.sentence(places).tolist(), strict=True))
    members: list[int] = []
    has_comma = False
    for a, b in itertools.pairwise(sentences):
        close = b - a <= _LONGEST_JOINER and sentences[a] == sentences[b]
        between = "".join(tokens.normal[a + 1 : b]) if close else ""
        joiner = _JOINER.fullmatch(between) or (_OTHER_ITEMS.fullmatch(between) if len(members) > 2 else None)
        if not joiner or (joiner["last"] and not has_comma):
            members, has_comma = [], False
            continue
        members += [b] if members else [a, b]
        has_comma = has_comma or bool(joiner["comma"])
        if len(members) > 2 or not joiner["comma"]:
            numbers[members[-2:]] = members[0]
        if joiner["last"]:
            members, has_comma = [], False
    return numbers
