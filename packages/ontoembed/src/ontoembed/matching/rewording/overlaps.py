"""Chooses among exact names and rewordings that share words. The fuller reading wins."""

from bisect import bisect_right
from collections.abc import Sequence

from ontoembed.matching.rewording.reworder import Rewording


def resolve_overlaps(names: Sequence[tuple[int, int]], rewordings: list[Rewording]) -> tuple[set[int], list[Rewording]]:
    """Which of the exact names, in order and apart, are replaced; and the rewordings that stay."""
    name_starts = [start for start, _ in names]
    users: dict[int, list[Rewording]] = {}
    replaced: set[int] = set()
    kept = []
    for rewording in sorted(rewordings, key=lambda one: (-len(one.words), -one.score, one.end - one.start)):
        rivals = [rival for word in rewording.words if word >= rewording.start for rival in users.get(word, ())]
        if any(_loses_to(rewording, rival) for rival in rivals):
            continue
        places = ((bisect_right(name_starts, word) - 1, word) for word in rewording.words if word >= rewording.start)
        touched = {at for at, word in places if at >= 0 and word < names[at][1]}
        within = {at for at in touched if _takes_in(rewording, *names[at])}
        if touched and rewording.is_negated:
            continue  # "the myopia is not severe" still reports myopia
        if any(_loses_to_name(rewording, *names[at]) for at in touched):
            continue
        kept.append(rewording)
        replaced |= within
        for word in rewording.words:
            users.setdefault(word, []).append(rewording)
    return replaced, kept


def _loses_to(rewording: Rewording, rival: Rewording) -> bool:
    """Two may share words as "small cupped ears" does, or in a coordination."""
    if set(rewording.words) <= set(rival.words):
        return True
    return not (rewording.is_coordinated or rival.is_coordinated or rewording.end == rival.end)


def _loses_to_name(rewording: Rewording, start: int, end: int) -> bool:
    if start <= rewording.start and rewording.end <= end:
        return rewording.words[0] >= start or not _takes_in(rewording, start, end)  # unless a heading adds to it
    return not (
        rewording.is_coordinated or _takes_in(rewording, start, end) or (rewording.end == end and rewording.skipped)
    )


def _takes_in(rewording: Rewording, start: int, end: int) -> bool:
    return rewording.start <= start and end <= rewording.end and not any(start <= at < end for at in rewording.skipped)
