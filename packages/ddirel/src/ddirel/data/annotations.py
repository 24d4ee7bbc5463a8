"""Builds a document from annotations, and checks them against its text. All readers share it."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ddirel.data.document import Document, Entity, Mention, Relation, Sentence, Span
from ddirel.data.offsets import matches, recount
from ddirel.data.unused import Unused
from ontoembed import InputError

log = logging.getLogger(__name__)
_SHIFTS = (1, -1, 2, -2, 3, -3)


def attempt(place: str, build: Callable[..., Document], *arguments: Any) -> Document | InputError:
    """The document that `build` makes, or what is wrong with it, so that a reader can go on to the next."""
    try:
        return build(*arguments)
    except InputError as error:
        return error
    except KeyError as error:
        return InputError(f"{place}: {error} is missing. Add it.")
    except RecursionError:
        return InputError(f"{place} is nested too deeply. Flatten it.")
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError) as error:
        return InputError(f"{place}: a value is malformed ({str(error)[:200]}). Correct it.")


def one_line(text: str) -> str:
    """The text with a space for each tab and line end, so that its offsets hold."""
    return text if text.isprintable() else re.sub(r"[^\S ]", " ", text)


def xml_safe(text: str) -> str:
    """The text with a space for each character that XML forbids."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


class WrittenMention(NamedTuple):
    """A mention as a file gives it, before its offsets are checked."""

    place: str
    id: str
    type: str
    spans: Sequence[Span]
    written: str | None
    concepts: Sequence[str] = ()


class Annotations:
    """The mentions and relations of one text. Each `place` argument says where in a file something was found."""

    def __init__(self, text: str, unused: Unused | None = None) -> None:
        self.text = text
        self.mentions: dict[str, Mention] = {}
        self._relations: list[Relation] = []
        self.unused = Unused() if unused is None else unused

    def mention(
        self,
        place: str,
        id: str,
        type: str,
        spans: Sequence[Span],
        written: str | None,
        concepts: Iterable[str] = (),
        labels: tuple[str, ...] = (),
    ) -> None:
        """Add a mention. Offsets that miss by up to three characters are mended, with a warning."""
        if not matches(self.text, spans, written):
            spans = self._mend(place, id, spans, written)
        self._add_checked(place, id, type, spans, concepts, labels)

    def _add_checked(
        self, place: str, id: str, type: str, spans: Sequence[Span], concepts: Iterable[str], labels: tuple[str, ...]
    ) -> None:
        spans = sorted(spans)
        text = " ".join([self.text[start:end] for start, end in spans])
        self.add(place, Mention(id, tuple(spans), type, text, tuple(concepts), labels))

    def add(self, place: str, mention: Mention) -> None:
        """Add a mention as it is."""
        if mention.id in self.mentions:
            raise InputError(f"{place}: the id {mention.id} is used for two mentions. Give each its own.")
        self.mentions[mention.id] = mention

    def add_all(self, mentions: Sequence[WrittenMention]) -> None:
        """Add mentions whose offsets may all count bytes or UTF-16 units, or other line ends than the text has."""
        if all(matches(self.text, mention.spans, mention.written) for mention in mentions):
            for place, id, type, exact, _, concepts in mentions:
                self._add_checked(place, id, type, exact, concepts, ())
            return
        spans = recount(self.text, [mention.spans for mention in mentions], [mention.written for mention in mentions])
        for (place, id, type, _, written, concepts), recounted in zip(mentions, spans, strict=True):
            self.mention(place, id, type, recounted, written, concepts)

    def _mend(self, place: str, id: str, spans: Sequence[Span], written: str | None) -> list[Span]:
        for shift in _SHIFTS if written else ():
            moved = [(start + shift, end + shift) for start, end in spans]
            if matches(self.text, moved, written):
                log.warning(f"{place}: the offsets of {id} miss {written!r} by {shift}; mended.")
                return moved
        covered = " ".join(self.text[start:end] for start, end in spans)
        cause = f"give {covered[:80]!r}, not {written[:80]!r}" if written else "are no stretch of the text"
        raise InputError(f"{place}: the offsets of {id} {cause}. Correct them; they count characters from 0.")

    def relation(self, place: str, id: str, type: str, head: str, tail: str, **fields: Any) -> None:
        """Add a relation between two mentions that were added before. `fields` are more fields of `Relation`."""
        for name in (head, tail):
            if name not in self.mentions:
                raise InputError(f"{place}: the relation {id} names {name}, which is no mention. Add or correct it.")
        self._relations.append(Relation(id, type, self.mentions[head], self.mentions[tail], **fields))

    def concept_relation(self, id: str, type: str, head: str, tail: str, **fields: Any) -> None:
        """Add a relation between two concepts, after all mentions. A concept that is never mentioned has no type."""
        relation = Relation(id, type, self._entity(head), self._entity(tail), **fields)
        self._relations.append(relation)
        if not (relation.head.mentions and relation.tail.mentions):
            self.unused["relations of a concept that no mention has"] += 1

    @cached_property
    def _entities(self) -> dict[str, Entity]:
        """By `ID`, for which the first of several types counts, and by `TYPE|ID`, as PubTator 3 names them."""
        entities = Document("", self.text, mentions=tuple(self.mentions.values())).entities
        typed = {f"{entity.type}|{entity.id}": entity for entity in entities}
        return typed | {entity.id: entity for entity in reversed(entities)}

    def _entity(self, name: str) -> Entity:
        if name in self._entities:
            return self._entities[name]
        # PubTator 3 names a variant by some of the `;`-separated parts of its id, and under another type.
        parts = set(name.partition("|")[2].split(";"))
        fitting = {entity for entity in self._entities.values() if parts <= set(entity.id.split(";"))}
        return fitting.pop() if len(fitting) == 1 else Entity(name, "")

    def document(
        self, id: str, sentences: Sequence[Sentence] = (), *, has_mentions: bool = True, has_relations: bool = True
    ) -> Document:
        """The document. Without `has_mentions` or `has_relations`, nobody has looked for those."""
        mentions = tuple(self.mentions.values()) if has_mentions else None
        relations = tuple(self._relations) if has_mentions and has_relations else None
        return Document(id, self.text, tuple(sentences), mentions, relations)
