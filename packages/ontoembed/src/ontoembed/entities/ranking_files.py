"""Rankings as text to read, as JSON Lines and as a table."""

import json
from collections.abc import Callable, Iterable, Iterator

from ontoembed.core.errors import OutputError
from ontoembed.entities.explanation import TermMatch
from ontoembed.entities.ranking import Hit, Ranking
from ontoembed.io.atomic import output
from ontoembed.io.packing import format_suffix
from ontoembed.io.spreadsheets import as_text

Writer = Callable[[Iterable[Ranking]], Iterator[str]]
"""Gives the lines of a file."""
_REASONS = {"unexplained": "not explained", "excluded": "excluded, but part of it", "absent": "noted as absent from it"}


def choose_writer(path: str | None, as_json: bool) -> Writer:
    """By the file's suffix, if it has one."""
    suffix = format_suffix(path or "")
    writers = {".jsonl": _json_lines, ".json": _json_lines, ".tsv": _table_lines, ".txt": _text_lines}
    if as_json and suffix != ".tsv":
        return _json_lines
    if not suffix:
        return _text_lines
    if as_json or suffix not in writers:
        raise OutputError(
            f"Cannot write {'JSON' if as_json else 'rankings'} as {suffix}. Name a .jsonl, .tsv or .txt file."
        )
    return writers[suffix]


def write_rankings(rankings: Iterable[Ranking], path: str | None, writer: Writer) -> None:
    with output(path) as stream:
        stream.writelines(f"{line}\n" for line in writer(rankings))


def _json_lines(rankings: Iterable[Ranking]) -> Iterator[str]:
    for ranking in rankings:
        hits = [
            hit._asdict()
            | {"matches": [match._asdict() for match in hit.matches]}
            | {"against": [objection._asdict() for objection in hit.against]}
            for hit in ranking.hits
        ]
        record = {"query": ranking.query, "hits": hits, "unknown_terms": ranking.unknown_terms}
        yield json.dumps(record, ensure_ascii=False)


def _table_lines(rankings: Iterable[Ranking]) -> Iterator[str]:
    yield "query\trank\tid\tlabel\tscore\tmatches\tagainst"
    for ranking in rankings:
        for place, hit in enumerate(ranking.hits, 1):
            query, entity, label, *reasons = map(as_text, [ranking.query, hit.id, hit.label, *_in_words(hit)])
            yield "\t".join([query, str(place), entity, label, str(hit.score), *reasons])


def _text_lines(rankings: Iterable[Ranking]) -> Iterator[str]:
    for ranking in rankings:
        lines = [ranking.query]
        for place, hit in enumerate(ranking.hits, 1):
            lines.append(f"{place:>3}  {hit.score:5.2f}  {hit.id}  {hit.label}")
            for heading, words in zip(("for:    ", "against:"), _in_words(hit), strict=True):
                lines += [f"     {heading} {words}"] if words else []
        yield from ("".join(filter(str.isprintable, line)).rstrip() for line in lines)


def _in_words(hit: Hit) -> tuple[str, str]:
    """What speaks for a hit, the strongest first, and what against it."""
    matches = sorted(hit.matches, key=lambda match: -match.score)
    objections = (f"{objection.label or objection.term} ({_REASONS[objection.reason]})" for objection in hit.against)
    return "; ".join(map(_match_in_words, matches)), "; ".join(objections)


def _match_in_words(match: TermMatch) -> str:
    term = match.label or match.term
    return term if match.term == match.matched else f"{term} ~ {match.matched_label or match.matched}"
