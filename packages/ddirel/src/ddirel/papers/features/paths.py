"""Shortest dependency paths."""

from collections.abc import Sequence

from ddirel.papers.features.sequences import Sequences
from ontoembed.core.arrays import Ints

_NEGATIONS = {"no", "not", "cannot", "never", "neither", "nor", "none", "without"}


def dependency_paths(places: Ints, heads: Sequence[int], words: Sequence[str] = ()) -> dict[str, Sequences]:
    """For each pair of tokens, the `path` between them, and its halves up from the `first` and from the `second`.

    Tokens of different sentences are joined through their roots. If `words` are given, each token on a path is preceded
    by the negations that depend on it.
    """
    negations: dict[int, list[int]] = {}
    for token, word in enumerate(words):
        if word in _NEGATIONS:
            negations.setdefault(heads[token], []).append(token)
    climbs = {token: _climb(token, heads) for token in set(places.ravel().tolist())}
    paths: dict[str, list[list[int]]] = {"path": [], "first": [], "second": []}
    for a, b in places.tolist():
        shared = len(set(climbs[a]).intersection(climbs[b]))
        first, second = (climbs[token][: len(climbs[token]) - shared + 1] for token in (a, b))
        descent = second[-2::-1] if shared else second[::-1]  # the common head only once
        for name, path in (("path", first + descent), ("first", first), ("second", second)):
            paths[name].append(_with_negations(path, negations))
    return {name: Sequences.of(lists) for name, lists in paths.items()}


def _with_negations(path: list[int], negations: dict[int, list[int]]) -> list[int]:
    tokens = []
    for token in path:
        tokens += [negation for negation in negations.get(token, ()) if negation not in path]
        tokens.append(token)
    return tokens


def _climb(token: int, heads: Sequence[int]) -> list[int]:
    path = [token]
    while heads[path[-1]] != path[-1]:
        path.append(heads[path[-1]])
    return path
