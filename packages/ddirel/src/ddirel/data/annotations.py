"""Builds a document from annotations, and checks them against its text. All readers share it."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ddirel.data.document import Document, Entity, Mention, Relation, Sentence, Span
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
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError) as error:
        return InputError(f"{place}: a value is malformed ({error}). Correct it.")


def concept_ids(field: str | None) -> tuple[str, ...]:
    """The ids in `D1|D2` or `D1,D2`. `-1` and `-` stand for none."""
    return tuple(name for part in re.split("[|,]", field or "") if (name := part.strip()) not in ("", "-", "-1"))


def matches(text: str, spans: Sequence[Span], written: str | None) -> bool:
    """Whether the spans lie in the text and hold `written`, apart from spacing."""
    if not spans or not all(0 <= start < end <= len(text) for start, end in spans):
        return False
    found = "".join([text[start:end] for start, end in spans])
    return written is None or found == written or _letters(found) == _letters(written)


def _letters(text: str) -> str:
    # PubTator's tools write a quotation mark in the text as a space.
    return "".join(text.replace('"', " ").split())


def one_line(text: str) -> str:
    """The text with a space for each tab and line end, so that its offsets hold."""
    return re.sub(r"[^\S ]", " ", text)


def xml_safe(text: str) -> str:
    """The text with a space for each character that XML forbids."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


class Annotations:
    """The mentions and relations of one text. `place` arguments say where in a file each was found."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.mentions: dict[str, Mention] = {}
        self._relations: list[Relation] = []
        self._entities: dict[str, Entity] | None = None

    def mention(
        self, place: str, id: str, type: str, spans: Sequence[Span], written: str | None, concepts: Iterable[str] = ()
    ) -> None:
        """Add a mention. Offsets that miss by up to three characters are mended, with a warning."""
        if id in self.mentions:
            raise InputError(f"{place}: the id {id} is used for two mentions. Give each its own.")
        if not matches(self.text, spans, written):
            shifted = ([(start + shift, end + shift) for start, end in spans] for shift in _SHIFTS)
            mended = next((moved for moved in shifted if written and matches(self.text, moved, written)), None)
            if mended is None:
                found = " ".join(self.text[start:end] for start, end in spans)
                raise InputError(
                    f"{place}: the offsets of {id} give {found[:80]!r}, not {written or 'a part of the text'!r}. "
                    "Correct them; they count characters, not bytes."
                )
            log.warning(f"{place}: the offsets of {id} miss {written!r} by {mended[0][0] - spans[0][0]}; mended.")
            spans = mended
        spans = sorted(spans)
        text = " ".join(self.text[start:end] for start, end in spans)
        self.mentions[id] = Mention(id, tuple(spans), type, text, tuple(concepts))

    def relation(self, place: str, id: str, type: str, head: str, tail: str, **predicted: Any) -> None:
        """Add a relation between two mentions that were added before. `predicted` are more fields of `Relation`."""
        for name in (head, tail):
            if name not in self.mentions:
                raise InputError(f"{place}: the relation {id} names {name}, which is no mention. Add or correct it.")
        self._relations.append(Relation(id, type, self.mentions[head], self.mentions[tail], **predicted))

    def concept_relation(self, id: str, type: str, head: str, tail: str, **predicted: Any) -> None:
        """Add a relation between two concepts, after all mentions. One that is never mentioned has no type."""
        if self._entities is None:
            entities = Document("", self.text, mentions=tuple(self.mentions.values())).entities
            self._entities = {entity.id: entity for entity in reversed(entities)}
        first, second = (self._entities.get(name, Entity(name, "")) for name in (head, tail))
        self._relations.append(Relation(id, type, first, second, **predicted))

    def document(
        self, id: str, sentences: Sequence[Sentence] = (), *, has_mentions: bool = True, has_relations: bool = True
    ) -> Document:
        mentions = tuple(self.mentions.values()) if has_mentions else None
        relations = tuple(self._relations) if has_mentions and has_relations else None
        return Document(id, self.text, tuple(sentences), mentions, relations)
