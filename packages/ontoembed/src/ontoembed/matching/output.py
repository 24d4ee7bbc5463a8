"""Matches and links as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from ontoembed.matching.finding import Match
from ontoembed.matching.inputs import MentionLine
from ontoembed.matching.matcher import Matcher
from ontoembed.matching.streaming import Matched

_MENTIONS_AT_ONCE, _CHARACTERS_AT_ONCE = 4000, 1 << 24


def match_records(parts: Iterable[Matched], file: str | None, scores: bool) -> Iterator[str]:
    """One record for each match. What repeats is encoded once, since `json.dumps` costs more than matching does."""
    source = f"{_members({'file': file})}, " if file else ""
    for part in parts:
        for match in part.matches:
            description = _describe(*match[2:5], match.score if scores else None, *match[6:])
            yield f'{{{source}"line": {part.number + 1}, "start": {match.start}, {_end(match)}, {description}}}\n'


def link_records(matcher: Matcher, mentions: Iterable[MentionLine], file: str | None) -> Iterator[str]:
    """One record for each mention, with its candidates."""
    for batch in _batches(mentions):
        linked = matcher.link([line.mention for line in batch], [line.document for line in batch])
        for line, candidates in zip(batch, linked, strict=True):
            record = {"line": line.line, "text": line.mention, "candidates": [one._asdict() for one in candidates]}
            yield f"{{{_members({'file': file} | record if file else record)}}}\n"


def _batches(mentions: Iterable[MentionLine]) -> Iterator[list[MentionLine]]:
    """A full batch goes on to the end of its document, whose mentions settle each other's ties."""
    batch: list[MentionLine] = []
    characters = 0
    for mention in mentions:
        is_new_document = not batch or not mention.document or mention.document != batch[-1].document
        if is_new_document and (len(batch) >= _MENTIONS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE):
            yield batch
            batch, characters = [], 0
        if is_new_document:
            characters += len(mention.document)
        batch.append(mention if is_new_document else mention._replace(document=batch[-1].document))
    yield batch


def _end(match: Match) -> str:
    """A match that runs on into later lines says how many, and its end counts in the last of them."""
    if "\n" not in match.text:
        return f'"end": {match.end}'
    lines = match.text.split("\n")
    return f'"end": {len(lines[-1])}, "more_lines": {len(lines) - 1}'


@lru_cache(maxsize=1 << 15)
def _describe(
    text: str, concept: str, label: str, score: float | None, negated: bool, uncertain: bool, family: bool
) -> str:
    members: dict[str, Any] = {"text": text, "id": concept, "label": label}
    if score is not None:
        members["score"] = score
    marks = {"negated": negated, "uncertain": uncertain, "family": family}
    return _members(members | {mark: True for mark, holds in marks.items() if holds})


def _members(record: dict[str, Any]) -> str:
    """A JSON object without its braces. A lone surrogate, which JSON input may hold, stays an escape."""
    members = json.dumps(record, ensure_ascii=False).removeprefix("{").removesuffix("}")
    return members.encode(errors="backslashreplace").decode()
