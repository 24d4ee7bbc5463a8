"""Long lists in messages."""

from collections.abc import Iterable

SHOWN = 5


def first_few(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(map(repr, listed[:SHOWN])) + (" and more" if len(listed) > SHOWN else "")
