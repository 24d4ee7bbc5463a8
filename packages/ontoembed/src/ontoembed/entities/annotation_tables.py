"""Users' own tables of annotations: two columns, or any number that are known by their names."""

import logging
import re
from collections.abc import Callable, Iterator

from ontoembed.core.errors import InputError
from ontoembed.entities.annotation import Annotation, parse_frequency
from ontoembed.entities.samples import first_few
from ontoembed.entities.settings import AnnotationColumns
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Column, Table, find_separator, headless_rows

log = logging.getLogger(__name__)

_ID = re.compile(r"[A-Za-z][\w.-]*[:_][^\s,;|]*\d[^\s,;|]*|https?://[^\s,;|]+|[A-Z]\d{4,}")
_IS_EXCLUDED = {
    **dict.fromkeys(["true", "yes", "1", "1.0", "not", "excluded", "absent", "negated"], True),
    **dict.fromkeys(["false", "no", "0", "0.0", "", "present", "observed"], False),
}


def read_table(file: InputFile, is_term: Callable[[str], bool], columns: AnnotationColumns) -> Iterator[Annotation]:
    entity = Column("entity|patient|patient_id|query|gene|disease", "--entity-column", columns.entity_column)
    term = Column("term|term_id|hpo_id|go_id", "--term-column", columns.term_column)
    optional = (
        Column("", "--label-column", columns.label_column),
        Column("excluded|negated|absent", "--excluded-column", columns.excluded_column),
        Column("frequency", "--frequency-column", columns.frequency_column),
    )
    if not columns.are_named and not file.has_columns(entity, term):
        return _read_two_columns(file, is_term)
    table = Table(file, entity, term)
    if unused := table.unused(entity, term, *optional):
        if not columns.are_named:
            raise InputError(
                f"{file} also has the columns {first_few(unused)}, which may say that a term is absent. "
                "To leave them out, name the two to read with --entity-column and --term-column."
            )
        log.warning(f"{file}: the columns {first_few(unused)} are not used.")
    return _read_named_columns(table, entity, term, optional)


def _read_named_columns(
    table: Table, entity_column: Column, term_column: Column, optional: tuple[Column, ...]
) -> Iterator[Annotation]:
    for number, cells in table.rows(entity_column, optional=(term_column, *optional)):
        entity, terms, label, excluded, frequency_text = cells
        place = f"{table.file}, line {number}"
        _check_entity(entity, place)
        if excluded.lower() not in _IS_EXCLUDED:
            raise InputError(f"{place}: {excluded!r} does not say whether the term is excluded. Write true or false.")
        frequency = parse_frequency(frequency_text)
        if frequency is None:
            raise InputError(f"{place}: {frequency_text!r} is no frequency. Write it as 3/12, 25% or 0.25.")
        negated = _IS_EXCLUDED[excluded.lower()] or frequency.is_zero
        for term in _split_terms(terms):
            yield Annotation(entity, term, label, negated, frequency=frequency)


def _read_two_columns(file: InputFile, is_term: Callable[[str], bool]) -> Iterator[Annotation]:
    def has_terms(cells: list[str]) -> bool:
        return len(cells) > 1 and any(_ID.fullmatch(term) or is_term(term) for term in _split_terms(cells[1]))

    separator = find_separator(file, has_terms) or find_separator(file, has_terms, " ")
    if separator is None:
        file.check_text()
        raise InputError(
            f"{file} is not GAF or HPOA, and has no term ids in its second column. Give a table with the entity "
            "first and the term's id second, or name its columns with --entity-column and --term-column."
        )
    rows = [row for row in headless_rows(file, separator) if has_terms(row[1]) or not row[1][0].startswith("#")]
    if separator == " ":  # columns may be aligned by runs of spaces
        rows = [(number, list(filter(None, cells))) for number, cells in rows]
    first = next(place for place, (_, cells) in enumerate(rows) if has_terms(cells))
    # Titles have one cell, so the first row of two is the header, unless it has a term.
    header = next((place for place, (_, cells) in enumerate(rows[:first]) if len(cells) > 1), -1)
    if header >= 0:
        log.info(f"{file}: line {rows[header][0]} is taken as the header.")
    for number, cells in rows[header + 1 :]:
        if len(cells) > 2:
            raise InputError(
                f"{file}, line {number}: {len(cells)} columns. Keep two, the entity and the term's id; or add a "
                "header, and name them with --entity-column and --term-column."
            )
        _check_entity(cells[0], f"{file}, line {number}")
        if header < 0 or cells != rows[header][1]:
            yield from (Annotation(cells[0], term) for term in _split_terms("".join(cells[1:])))


def _check_entity(entity: str, place: str) -> None:
    if not entity:
        raise InputError(f"{place}: the entity is missing. Repeat it on each of its rows.")


def _split_terms(cell: str) -> list[str]:
    """Several ids may share a cell. Any other text stays whole, to be reported: `NOT HP:1` must not count as `HP:1`."""
    terms: list[str] = []
    for part in re.split(r"[,;|]", cell):
        words = part.split()
        terms += words if all(map(_ID.fullmatch, words)) else [part.strip()]
    return terms or [""]
