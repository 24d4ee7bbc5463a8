"""Matches and links as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import IO

from ontoembed.core.errors import InputError
from ontoembed.matching.index.name_index import LONGEST_NAME
from ontoembed.matching.matcher import Matcher
from ontoembed.matching.streaming import Matched

_MENTIONS_AT_ONCE = 1000


def match_records(parts: Iterable[Matched], file: str | None, scores: bool) -> Iterator[str]:
    """One string of records for each part. Formatted directly: `json.dumps` of each would cost more than matching."""
    source = f'"file": {_json(file)}, ' if file else ""
    for part in parts:
        opening = f'{{{source}"line": {part.number + 1}, "start": '
        yield "".join(
            [
                f'{opening}{start}, "end": {end}, {_ending(text, concept, label, score if scores else None)}'
                for start, end, text, concept, label, score in part.matches
            ]
        )


def link_records(matcher: Matcher, stream: IO[str], name: str, named: bool) -> Iterator[str]:
    """One record for each line that is not blank: the line as a mention, with its candidates."""
    lines = enumerate(iter(lambda: stream.readline(LONGEST_NAME + 1), ""), 1)
    while batch := list(islice(lines, _MENTIONS_AT_ONCE)):
        for (number, line), candidates in zip(batch, matcher.link([line for _, line in batch]), strict=True):
            if len(line.removesuffix("\n")) > LONGEST_NAME:
                raise InputError(
                    f"{name}, line {number}: a mention has at most {LONGEST_NAME} characters. "
                    "For running text, leave out --mentions."
                )
            if mention := line.strip():
                record = {"line": number, "text": mention, "candidates": [c._asdict() for c in candidates]}
                yield _json({"file": name, **record} if named else record) + "\n"


@lru_cache(maxsize=1 << 15)
def _ending(text: str, concept: str, label: str, score: float | None) -> str:
    return _json({"text": text, "id": concept, "label": label} | ({} if score is None else {"score": score}))[1:] + "\n"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
