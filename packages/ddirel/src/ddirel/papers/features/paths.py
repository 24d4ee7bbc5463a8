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
    found: dict[str, list[list[int]]] = {"path": [], "first": [], "second": []}
    for a, b in places.tolist():
        shared = len(set(climbs[a]).intersection(climbs[b]))
        first, second = (climbs[x][: len(climbs[x]) - shared + 1] for x in (a, b))
        whole = first + second[::-1][bool(shared) :]
        for paths, path in zip(found.values(), (whole, first, second), strict=True):
            paths.append(
                [t for token in path for t in (*(n for n in negations.get(token, ()) if n not in path), token)]
            )
    return {name: Sequences.of(paths) for name, paths in found.items()}


def _climb(token: int, heads: Sequence[int]) -> list[int]:
    path = [token]
    while heads[path[-1]] != path[-1]:
        path.append(heads[path[-1]])
    return path
