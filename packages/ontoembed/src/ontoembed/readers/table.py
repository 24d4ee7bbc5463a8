"""A plain table of edges, in CSV or TSV. Every cell is text, so `007` is an id like any other."""

import re
from collections.abc import Sequence

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Row, Table
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.model import IS_A
from ontoembed.readers.builtin import TableSettings
from ontoembed.readers.table_columns import EdgeColumns, choose_columns
from ontoembed.readers.truncation import warn_of_open_end

_MISSING_VALUES = {"NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "nan", "NaN", "\\N", "<NA>"}
_GEPHI_TYPES = {"Directed": IS_A, "Undirected": "related_to"}
_WHOLE_FLOAT = re.compile(r"-?\d+\.0")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+[eE]\+\d\d")


def read(source: InputFile, draft: Draft, settings: TableSettings) -> None:
    """Each row declares a concept, and may give it a parent or another edge, and texts."""
    table, columns = choose_columns(source, settings)
    rows = list(table.rows(columns.child, columns.parent, optional=columns.optional()))
    respelt = _respell_parents(rows, source, draft)
    for line, cells in rows:
        if not cells[0]:
            draft.warn(f"{source.name}, line {line}", "this row has no subject, and is left out.")
    _state_rows([cells for _, cells in rows if cells[0]], respelt, columns.lists_parents, draft)
    _warn_of_parents_without_row(rows, respelt, columns, source, draft)
    for name in table.unused(columns.child, columns.parent, *columns.optional()):
        draft.skipped[f"cells of the column {name}"] += len(rows)
    if rows and table.last_line_is_open:
        _check_last_cell(table, columns, rows, draft)


def _state_rows(rows: Sequence[list[str]], respelt: dict[str, str], lists_parents: bool, draft: Draft) -> None:
    if not rows:
        return
    children, _, _, labels, _, definitions, _ = zip(*rows, strict=True)
    draft.concepts.extend(children)
    draft.labels.extend(children, labels, "")
    draft.definitions.extend(children, definitions, "")
    named_parents: dict[str, None] = {}
    for child, parent_cell, relation, _, parent_label, _, synonyms in rows:
        parent_cell = respelt.get(parent_cell, parent_cell)
        parents = _split(parent_cell) if lists_parents else [parent_cell]
        for parent in filter(None, parents):
            named_parents[parent] = None
            draft.edges.add(child, _GEPHI_TYPES.get(relation, relation) or IS_A, parent)
        if parent_label and parent_cell and len(parents) == 1:
            draft.labels.add(parents[0], parent_label, "")
        for synonym in _split(synonyms) if synonyms else ():
            draft.synonyms.add(child, synonym, "EXACT", "")
    draft.concepts.extend(list(named_parents))


def _respell_parents(rows: Sequence[Row], source: InputFile, draft: Draft) -> dict[str, str]:
    """What to read in place of the parents that a data frame or a spreadsheet has written in its own way."""
    children = {cells[0] for _, cells in rows}
    parents = {cells[1] for _, cells in rows} - {""}
    for line, cells in rows:
        for cell in cells[:2]:
            if "+" in cell and _ROUNDED_NUMBER.fullmatch(cell):
                raise InputError(
                    f"{source}, line {line}: the id {cell} is a rounded number. Save the ids as text, not as numbers."
                )
    respelt = {}
    for marker in sorted(parents & _MISSING_VALUES - children):
        respelt[marker] = ""
        draft.warn(source.name, f"the parent '{marker}' has no row of its own, and is read as no parent.")
    parents -= respelt.keys()
    # A column of whole numbers with a gap at the root becomes one of floats.
    are_floats = all(map(_WHOLE_FLOAT.fullmatch, parents)) and not any("." in child for child in children)
    if parents and are_floats:
        respelt |= {parent: parent.removesuffix(".0") for parent in parents}
        draft.warn(source.name, f"the parents are written as floats, such as {min(parents)}, and are read as whole.")
    return respelt


def _warn_of_parents_without_row(
    rows: Sequence[Row], respelt: dict[str, str], columns: EdgeColumns, source: InputFile, draft: Draft
) -> None:
    """Where even the roots have rows, a parent without one is likely to be misspelt."""
    parents = {respelt.get(cells[1], cells[1]) for _, cells in rows if cells[2] in ("", IS_A)}
    unknown = parents - {cells[0] for _, cells in rows} - {""}
    if unknown and "" in parents and not columns.lists_parents:
        draft.warn(source.name, f"{len(unknown):,} parents, such as '{min(unknown)}', have no row. Check the ids.")


def _check_last_cell(table: Table, columns: EdgeColumns, rows: Sequence[Row], draft: Draft) -> None:
    """A last cell that is not read, is empty, or also stands in another place is taken to be whole."""
    read_columns = [columns.child, columns.parent, *columns.optional()]
    positions = [table.position(column) for column in read_columns]
    if len(table.names) - 1 in positions:
        line, last_row = rows[-1]
        last_cell = last_row[positions.index(len(table.names) - 1)]
        if last_cell and sum(cells.count(last_cell) for _, cells in rows) == 1:
            warn_of_open_end(f"{table.file.name}, line {line}", last_cell, draft)


def _split(cell: str) -> list[str]:
    return [part.strip() for part in cell.split("|") if part.strip()]
