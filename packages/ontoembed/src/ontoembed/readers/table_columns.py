"""Which column of a table holds what. A table lists concepts with their parents, or lists edges."""

from dataclasses import dataclass
from itertools import islice

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Column, Table
from ontoembed.readers.builtin import CHILD_NAMES, EDGE_ENDS, ID_NAMES, PARENT_NAMES, TableSettings

_STARTS, _ENDS = "|".join(EDGE_ENDS), "|".join(EDGE_ENDS.values())
_SAMPLE = 1000
"""Rows that mostly suffice to confirm the only column of ids."""
_RELATION = "relation|predicate|predicate_id|relationship|relation_type|relationship_type|edge_type|property|rel|pred"
_LABEL = "child_label|child_name|subject_label|subject_name|source_label|source_name|preferred_label|name"
_PARENT_LABEL = "parent_label|parent_name|object_label|object_name|target_label|target_name"


@dataclass(frozen=True)
class EdgeColumns:
    """The columns to read."""

    child: Column
    parent: Column
    relation: Column | str
    label: Column | str
    lists_parents: bool
    """Whether a cell may hold several parents, with bars between them."""

    def optional(self) -> tuple[Column | str, ...]:
        """The relation, label, parent's label, definition and synonyms."""
        return self.relation, self.label, _PARENT_LABEL, "definition|definitions", "synonyms|synonym"


def choose_columns(source: InputFile, settings: TableSettings) -> tuple[Table, EdgeColumns]:
    """Those that the options name, or else the only ones that the header and the rows allow."""
    any_child = Column(f"{CHILD_NAMES}|{ID_NAMES}|{_STARTS}", "--child-column", settings.child_column)
    parent = Column(PARENT_NAMES, "--parent-column", settings.parent_column, fallback=_ENDS)
    table = Table(source, any_child, parent)
    lists_edges = _has(table, _ENDS, parent)
    relation, label = _RELATION, f"{_LABEL}|label"
    if lists_edges and not table.matching(_RELATION):  # there, `label` and `type` describe the edge
        relation, label = "label|type|interaction", _LABEL
    if settings.label_column and _has(table, relation, _named(settings.label_column)):
        relation = _RELATION
    return table, EdgeColumns(
        child=any_child if settings.child_column else _find_child(table, parent, lists_edges, settings),
        parent=parent,
        relation=_named(settings.relation_column, "--relation-column") if settings.relation_column else relation,
        label=_named(settings.label_column, "--label-column") if settings.label_column else label,
        lists_parents=_has(table, "parents", parent),
    )


def _find_child(table: Table, parent: Column, lists_edges: bool, settings: TableSettings) -> Column:
    for start, end in EDGE_ENDS.items():
        if _has(table, end, parent) and table.matching(start):
            return Column(start, "--child-column")  # an `id` beside these numbers the edge
    if table.matching(CHILD_NAMES):
        return Column(CHILD_NAMES, "--child-column")
    candidates = table.matching(f"{ID_NAMES}|{_STARTS}")
    if lists_edges and not (settings.parent_column or table.matching(_RELATION)):
        raise InputError(
            f"{table.file}, line {table.line}: it is not clear that the column {table.name_of(parent)!r} holds "
            "parents. Name the columns with --child-column and --parent-column."
        )
    labels = table.matching(f"{_LABEL}|label")
    names = candidates + labels
    if len(names) == 1 or (len(candidates) == 1 and candidates == _holders_of_parents(table, parent, names, _SAMPLE)):
        return _named(candidates[0])
    holders = _holders_of_parents(table, parent, names)
    fitting = [name for name in candidates if name in holders]
    if len(fitting) == 1:
        return _named(fitting[0])
    if len(candidates) == 1 and not holders:
        return _named(candidates[0])
    listed = " and ".join(map(repr, dict.fromkeys(candidates + holders)))
    raise InputError(
        f"{table.file}, line {table.line}: of the columns {listed}, it is not clear which the parents refer to. "
        "Name it with --child-column."
    )


def _holders_of_parents(table: Table, parent: Column, names: list[str], max_rows: int | None = None) -> list[str]:
    """Those of the named columns in which the most parents occur; none if no parent occurs in any."""
    values: list[set[str]] = [set() for _ in range(len(names) + 1)]
    for _, cells in islice(table.rows(parent, optional=[_named(name) for name in names]), max_rows):
        for seen, cell in zip(values, cells, strict=True):
            seen.add(cell.removesuffix(".0"))
    parents, *columns = values
    counts = [len(parents & column - {""}) for column in columns]
    return [name for name, count in zip(names, counts, strict=True) if count == max(counts) > 0]


def _has(table: Table, spellings: str, column: Column) -> bool:
    """Whether the name of a column is one of these."""
    return table.name_of(column) in table.matching(spellings)


def _named(name: str, option: str = "") -> Column:
    return Column("", option, chosen=name)
