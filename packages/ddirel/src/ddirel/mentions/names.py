"""Names that are mentions because somebody says so: `--names`, and a document's subject."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ddirel.data.document import Document, Mention
from ddirel.mentions.words import split_words
from ontoembed import InputError, SettingError
from ontoembed.io.atomic import StrPath
from ontoembed.io.decoding import decoded

NO_MENTION = "-"
"""The type of a name that is never a mention."""
Names = StrPath | Mapping[str, str] | Iterable[str]
"""A file of names; the entity type of each name; or names alone."""
_LONGEST_ACRONYM = 5


def read_names(names: Names) -> dict[str, str]:
    """The entity type of each name, or "" where none is given. A file has a name a line, and after a tab its type."""
    if isinstance(names, Mapping):
        return dict(names)
    if not isinstance(names, str) and isinstance(names, Iterable):
        return dict.fromkeys(names, "")
    try:
        with decoded(Path(names).open("rb"), str(names)) as stream:
            lines = stream.read().splitlines()
    except OSError as error:
        raise InputError(f"The names cannot be read from {names}: {error.strerror}.") from error
    types = {}
    for number, line in enumerate(lines, 1):
        name, *rest = (cell.strip() for cell in line.rstrip().split("\t"))
        if len(rest) > 1:
            raise InputError(f"{names}, line {number}: give a name, or a name, a tab and its entity type.")
        if name and not name.startswith("#"):
            types[name] = rest[0] if rest else ""
    if not types:
        raise InputError(f"{names} has no names. Write one a line.")
    return types


class NameList:
    """Finds names as whole words. Case counts only in short names that are all capitals."""

    def __init__(self, types: Mapping[str, str]) -> None:
        self._types = {_key(split_words(name)[0], _is_acronym(name)): type for name, type in types.items()}
        self._types.pop((), None)
        self._longest: dict[str, int] = {}
        for words in self._types:
            first = words[0].casefold()
            self._longest[first] = max(self._longest.get(first, 0), len(words))

    @classmethod
    def for_types(cls, names: Names, entity_types: Sequence[str]) -> "NameList":
        """With the types spelt as in `entity_types`, the first of which is that of a name without one."""
        spellings = {name.casefold(): name for name in entity_types} | {"": entity_types[0], NO_MENTION: NO_MENTION}
        types = read_names(names)
        for name, type in types.items():
            if not type and re.split("[,;]", name)[-1].strip().casefold() in spellings.keys() - {name.casefold()}:
                raise SettingError(f"In '{name}', a comma or semicolon parts the name from its type. Use a tab.")
            if type.casefold() not in spellings:
                raise SettingError(
                    f"The name {name} has the type '{type}', and the model knows {', '.join(entity_types)}. Use one of "
                    f"those, none, or {NO_MENTION} for a name that is no mention."
                )
        return cls({name: spellings[type.casefold()] for name, type in types.items()})

    def find(self, text: str) -> Iterator[Mention]:
        """The longest name at each place, without overlaps and without ids."""
        words, offsets = split_words(text)
        free_from = 0
        for first in [index for index, word in enumerate(words) if word.casefold() in self._longest]:
            longest = min(self._longest[words[first].casefold()], len(words) - first)
            for stop in range(first + longest, first, -1) if first >= free_from else ():
                name = words[first:stop]
                type = self._types.get(_key(name, True)) or self._types.get(_key(name, False))
                if type:
                    start, end = int(offsets[first, 0]), int(offsets[stop - 1, 1])
                    yield Mention("", ((start, end),), type, text[start:end])
                    free_from = stop
                    break

    def overrule(self, document: Document) -> Document:
        """The document with these names as mentions. Only a longer mention that holds a name stays as it is."""
        named = list(self.find(document.text))
        if not named:
            return document
        kept = [m for m in document.mentions or () if all(_holds(m, name) for name in named if overlap(m, name))]
        return add_mentions(replace(document, mentions=tuple(kept)), [m for m in named if m.type != NO_MENTION])


def add_mentions(document: Document, mentions: Iterable[Mention]) -> Document:
    """The document with those of the mentions that overlap none before them, each under a new id."""
    kept = list(document.mentions or ())
    taken = bytearray(len(document.text))
    for mention in kept:
        taken[mention.start : mention.end] = b"\x01" * (mention.end - mention.start)
    for mention in mentions:
        if not any(taken[mention.start : mention.end]):
            taken[mention.start : mention.end] = b"\x01" * (mention.end - mention.start)
            kept.append(mention)
    used = {mention.id for mention in document.mentions or ()}
    free_ids = (id for number in range(1, 2 * len(kept) + 1) if (id := f"T{number}") not in used)
    return replace(document, mentions=tuple(m if m.id else replace(m, id=next(free_ids)) for m in kept))


def overlap(first: Mention, second: Mention) -> bool:
    return first.start < second.end and second.start < first.end


def _holds(outer: Mention, inner: Mention) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and outer.spans != inner.spans


def _is_acronym(name: str) -> bool:
    return name.isupper() and len(name) <= _LONGEST_ACRONYM


def _key(words: Sequence[str], keep_case: bool) -> tuple[str, ...]:
    return tuple(words if keep_case else map(str.casefold, words))
