"""The table of statements: a row for each relation that a text states or denies, in Arrow's columns."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ddirel.data.document import Document
from ddirel.results.columns import ROWS_AT_ONCE, iterate_rows, join_lists, replace_columns
from ddirel.results.records import Record, make_records

SIDES = ("head", "tail")

_MENTION = pa.struct(
    {
        "id": pa.string(),
        "text": pa.string(),
        "type": pa.string(),
        "concepts": pa.list_(pa.string()),
        "label": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "spans": pa.list_(pa.list_(pa.int64())),
        "implied": pa.bool_(),
        "example_of": pa.string(),
    }
)
_END = pa.struct([*_MENTION, pa.field("examples", pa.list_(_MENTION))])
RECORD_SCHEMA = pa.schema(
    {
        "document": pa.string(),
        "type": pa.string(),
        "probability": pa.float64(),
        "head": _END,
        "tail": _END,
        "symmetric": pa.bool_(),
        "sentence": pa.large_string(),  # together they may exceed the 2 GB of a plain string column
        "sentence_start": pa.int64(),
        "precipitant": pa.string(),
        "change": pa.string(),
        "size": pa.string(),
        "section": pa.string(),
        "url": pa.string(),
        "fingerprint": pa.string(),
        "negated": pa.bool_(),
        "between_concepts": pa.bool_(),
    }
)
SPREADSHEET_COLUMNS = (
    *("document", "type", "probability"),
    *("head_text", "head_type", "head_concepts", "head_start", "head_end"),
    *("tail_text", "tail_type", "tail_concepts", "tail_start", "tail_end"),
    *("sentence", "head_label", "tail_label", "precipitant", "change", "size", "negated", "section", "url"),
    *("head_example_of", "tail_example_of", "head_implied", "tail_implied"),
    *("symmetric", "between_concepts", "sentence_start", "fingerprint"),
)


def flatten_records(records: pa.Table) -> pa.Table:
    """A table of records with a column for each field of the two ends, such as `head_text`, and a row per example."""
    flat = records.flatten()
    flat = flat.rename_columns([name.replace(".", "_") for name in flat.column_names])
    for side in SIDES:
        flat = _add_examples(flat, side)
    return flat


def _add_examples(table: pa.Table, side: str) -> pa.Table:
    """What is said of "azoles such as ketoconazole" is said of ketoconazole: repeat the row for each example."""
    lists = table[f"{side}_examples"].combine_chunks()
    table = table.drop_columns(f"{side}_examples")
    examples, rows = pc.list_flatten(lists), pc.list_parent_indices(lists)
    if len(examples) == 0:
        return table
    repeated = table.take(rows)
    fields = {f"{side}_{name}": pc.struct_field(examples, name) for name in _MENTION.names}
    fields[f"{side}_example_of"] = repeated[f"{side}_text"]
    order = np.argsort(np.concatenate([np.arange(len(table)), rows]), kind="stable")
    return pa.concat_tables([table, replace_columns(repeated, **fields)]).take(order)


SCHEMA = flatten_records(RECORD_SCHEMA.empty_table()).schema


def complete(table: pa.Table) -> pa.Table:
    """The table in the shape of `SCHEMA`. A missing flag is false, a missing list empty, and anything else null."""
    columns = []
    for field in SCHEMA:
        is_given = field.name in table.column_names
        column = table[field.name].cast(field.type) if is_given else pa.nulls(len(table), field.type)
        if pa.types.is_boolean(field.type):
            column = pc.fill_null(column, False)
        elif pa.types.is_list(field.type):
            column = pc.fill_null(column, pa.scalar([], field.type))
        columns.append(column)
    return pa.table(columns, schema=SCHEMA)


def tabulate_batches(documents: Iterable[Document]) -> Iterator[pa.Table]:
    """The statements of the documents, some thousands at a time."""
    records = make_records(documents)
    while batch := list(itertools.islice(records, ROWS_AT_ONCE)):
        yield complete(flatten_records(pa.Table.from_pylist(batch, RECORD_SCHEMA)))


def tabulate(documents: Iterable[Document]) -> pa.Table:
    return pa.concat_tables([SCHEMA.empty_table(), *tabulate_batches(documents)])


def to_spreadsheet(statements: pa.Table) -> pa.Table:
    """The columns that a spreadsheet or a DataFrame shows, each with one plain value in a cell."""
    return join_lists(statements.select(SPREADSHEET_COLUMNS))


def to_records(statements: pa.Table) -> Iterator[Record]:
    """A record for each row."""
    columns = {}
    for name in RECORD_SCHEMA.names:
        if name in SIDES:
            fields = [statements[f"{name}_{field}"] for field in _MENTION.names]
            columns[name] = pc.make_struct(*fields, field_names=_MENTION.names)
        else:
            columns[name] = statements[name]
    for record in iterate_rows(pa.table(columns)):
        for flag in ("negated", "between_concepts"):
            if not record[flag]:
                del record[flag]
        yield record
