"""Tells the head of a relation from its tail by the names of their roles."""

import re

Argument = tuple[str, str]
"""A role, and the id of what has it."""

_HEADS = frozenset({"head", "agent", "cause", "subject", "subj", "source", "from", "governor", "precipitant"})
_TAILS = frozenset({"tail", "theme", "target", "object", "obj", "to", "dependent"})
_NUMBERED = re.compile(r"(.*?)(\d{1,9})")


def head_first(first: Argument, second: Argument) -> tuple[Argument, Argument] | None:
    """The head and the tail, or None if their roles do not say which is which."""
    roles = [first[0].lower(), second[0].lower()]
    one, other = (_NUMBERED.fullmatch(role) for role in roles)
    if one and other and one[1] == other[1]:
        ranks = [int(one[2]), int(other[2])]
    else:
        ranks = [(role in _TAILS) - (role in _HEADS) for role in roles]
    if ranks[0] == ranks[1]:
        return None
    return (first, second) if ranks[0] < ranks[1] else (second, first)
