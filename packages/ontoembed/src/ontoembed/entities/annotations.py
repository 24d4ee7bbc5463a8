"""Which terms describe which gene, disease or patient: from GAF, HPOA, or a table of two columns."""

import csv
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import Source
from ontoembed.io.tables import SEPARATORS

log = logging.getLogger(__name__)

_GAF_ROW = re.compile(r"^[^!\t\n]+\t(?:[^\t\n]*\t){3}\w+:\w+\t(?:[^\t\n]*\t){3}[A-Z]\t", re.MULTILINE)
_GAF_PLACES = (1, 0, 2, 3, 4, 6, 8)
_HPOA_ROW = re.compile(r"^\w+:\w+\t[^\t\n]*\t(NOT)?\tHP:\d+\t", re.MULTILINE)
_HPOA_PLACES = (0, 3, 1, 2, 7, 5, 10)
_HPOA_COLUMNS = ("database_id|ncbi_gene_id", "hpo_id", "disease_name|gene_symbol")
_NEVER_SEEN = re.compile(r"0/\d+|0(\.0*)?%|HP:0040285")
_ID = re.compile(r"[A-Za-z][\w.-]*[:_][^\s,;|]*\d[^\s,;|]*|https?://[^\s,;|]+|[A-Z]\d{4,}")
_SAMPLED_LINES = 200


class Annotation(NamedTuple):
    entity: str
    term: str
    """Empty if the entity is listed without one."""
    label: str = ""
    negated: bool = False
    evidence: str = ""
    aspect: str = ""


def read_annotations(source: Source, is_term: Callable[[str], bool]) -> Iterator[Annotation]:
    """The format is told from the content. `is_term` knows the ontology's ids, which tells a header from a row."""
    if not source.path.is_file():
        raise InputError(f"{source} {'is not a file' if source.path.exists() else 'does not exist'}. Check the path.")
    if re.search(r"^\W*!\s*gaf-version", source.head, re.MULTILINE) or _GAF_ROW.search(source.head[:10_000]):
        return _gaf(source)
    if source.has_columns(*_HPOA_COLUMNS):
        return _hpoa(source, source.rows(*_HPOA_COLUMNS, optional=("qualifier", "frequency", "evidence", "aspect")))
    if _HPOA_ROW.search(source.head[:10_000]):  # without its header, as grep leaves it
        return _hpoa(source, _cells(source, "HPOA", "#", _HPOA_PLACES))
    return _table(source, is_term)


def _cells(source: Source, kind: str, remark: str, places: tuple[int, ...]) -> Iterator[tuple[int, list[str]]]:
    """The line number and the cells at `places`, for a format of fixed columns. The first place holds the id."""
    last = max(places)
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            if line.lstrip(' "\ufeff').startswith(remark) or not line.strip():
                continue
            cells = line.split("\t", last + 1)
            if len(cells) <= last or not cells[places[0]]:
                raise InputError(
                    f"{source}, line {number}: this is not a row of {kind}, with an id and tabs between its columns. "
                    "The file is truncated, or was saved in another format; download it again."
                )
            yield number, [cells[place].strip(' "\n\xa0') for place in places]


def _gaf(source: Source) -> Iterator[Annotation]:
    for _, (local, database, symbol, qualifier, term, evidence, aspect) in _cells(source, "GAF", "!", _GAF_PLACES):
        entity = local if local.startswith(f"{database}:") else f"{database}:{local}"
        yield Annotation(entity, term, symbol, "NOT" in qualifier.upper().replace("|", " ").split(), evidence, aspect)


def _hpoa(source: Source, rows: Iterable[tuple[int, list[str]]]) -> Iterator[Annotation]:
    """A frequency of zero says that the feature was looked for and never seen, as NOT does."""
    for number, cells in rows:
        entity, term, label, qualifier, frequency, evidence, aspect = cells
        if not entity:
            raise InputError(f"{source}, line {number}: the row has no id. Fill it in.")
        negated = qualifier.upper() == "NOT" or bool(_NEVER_SEEN.fullmatch(frequency))
        yield Annotation(entity, term, label, negated, evidence, aspect)


def _table(source: Source, is_term: Callable[[str], bool]) -> Iterator[Annotation]:
    def has_terms(cells: list[str]) -> bool:
        return len(cells) > 1 and any(_ID.fullmatch(term) or is_term(term) for term in _terms(cells[1]))

    def fit(separator: str) -> tuple[int, int]:
        """Of `a,X:1;X:2`, both marks make two cells, so the one that leaves the shorter entities wins."""
        rows = [cells for line in sample for _, cells in _rows([line], separator, source) if has_terms(cells)]
        rows = [cells for cells in rows if "\t" not in cells[0]]
        return len(rows), -sum(len(cells[0]) for cells in rows)

    sample = source.head.splitlines()[:_SAMPLED_LINES]
    separator = max(SEPARATORS, key=fit)
    if not fit(separator)[0] and fit(" ")[0]:
        separator = " "
    with source.text() as lines:
        rows = list(_rows(lines, separator, source, strict=True))
    first = next((at for at, (_, cells) in enumerate(rows) if has_terms(cells)), None)
    if first is None:
        raise InputError(
            f"{source} is not GAF or HPOA, and has no term ids in its second column. "
            "Give a table with the entity first and the term's id second."
        )
    # Titles have one cell, so the first row of two is the header, unless it has a term.
    header = next((at for at, (_, cells) in enumerate(rows[:first]) if len(cells) > 1), -1)
    if header >= 0:
        log.info(f"{source}: line {rows[header][0]} is taken as the header.")
    for number, cells in rows[header + 1 :]:
        if len(cells) > 2:
            raise InputError(
                f"{source}, line {number}: {len(cells)} columns. Keep two, the entity and the term's id, "
                "and only the rows that hold true."
            )
        if not cells[0]:
            raise InputError(f"{source}, line {number}: the entity is missing. Repeat it on each of its rows.")
        if header < 0 or cells != rows[header][1]:
            yield from (Annotation(cells[0], term) for term in _terms("".join(cells[1:])))


def _terms(cell: str) -> list[str]:
    """Several ids may share a cell. Any other text stays whole, to be reported: `NOT HP:1` must not count as `HP:1`."""
    parts = [part.strip() for part in re.split(r"[,;|]", cell) if part.strip()] or [""]
    return [term for part in parts for term in (part.split() if _are_ids(part.split()) else [part])]


def _are_ids(words: list[str]) -> bool:
    return len(words) > 1 and all(map(_ID.fullmatch, words))


def _rows(
    lines: Iterable[str], separator: str, source: Source, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty or comments, without empty cells at their ends."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (cells[0].startswith("#") and not any(map(_ID.search, cells[1:2]))):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{source}, line {reader.line_num}: {error}. Mend its quotes.") from error
