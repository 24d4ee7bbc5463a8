"""Reads results of any form into the table of statements."""

import copy
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

from ddirel.corpus.reading import read_corpus
from ddirel.data.document import Document
from ddirel.data.sentences import with_sentences
from ddirel.results.columns import Column, replace_columns, to_mask
from ddirel.results.findings import CHANGES
from ddirel.results.statements import RECORD_SCHEMA, SCHEMA, SIDES, complete, flatten_records, tabulate
from ontoembed import InputError
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import InputFile, rereadable
from ontoembed.io.tables import Table

log = logging.getLogger(__name__)

_REQUIRED = ("document", "type", "head_text", "tail_text")
_CONCEPTS = ("head_concepts", "tail_concepts")
_CHOICES = {"precipitant": SIDES, "change": CHANGES}
_BLOCK_BYTES = 8 << 20
"""Arrow parses blocks of this size side by side. No line may be longer."""
_ADVICE = "Give what `ddirel predict` wrote as .jsonl, .tsv, .csv or .parquet, or its folder of shards."


def read_results(results: Iterable[StrPath | Document]) -> Iterator[pa.Table]:
    """A table of statements for each file of relations, and one for all that is read as documents."""
    corpus: list[Path | Document] = []
    for item in results:
        if isinstance(item, Document):
            corpus.append(item)
            continue
        with rereadable(Path(item)) as path:
            if files := _find_relation_files(path):
                yield from (_read_file(file, read) for file, read in files)
            elif path == Path(item):
                corpus.append(path)
            else:
                raise InputError(f"{item} is a pipe, which can only hold relations. {_ADVICE}")
    if corpus:
        statements = tabulate(map(with_sentences, read_corpus(corpus, related=True)))
        if len(statements) == 0:
            log.warning("The documents hold no relations. If they are raw text, run `ddirel predict` on them first.")
        yield statements


Reader = Callable[[InputFile], pa.Table]


def _find_relation_files(path: Path) -> list[tuple[InputFile, Reader]]:
    """The file, or those in a folder or zip, with their readers. Empty if `path` is to be read as documents."""
    source = InputFile(path)
    # A copy is asked, or else the start of every file would stay in memory.
    readers = [(file, _choose_reader(copy.copy(file))) for file in source.files or [source]]
    chosen = [(file, read) for file, read in readers if read]
    if source.files:
        # An empty file, or a summary, may lie beside documents as well as beside relations.
        chosen = [(file, read) for file, read in chosen if read not in (_read_nothing, _refuse_pairs)]
    if chosen and (others := len(readers) - len(chosen)):
        log.warning(f"Left out of {path}: {others} files or folders that are no tables of relations.")
    return chosen


def _choose_reader(file: InputFile) -> Reader | None:
    if file.is_folder or len(file.files) > 1:
        return None
    start = file.head.lstrip()
    first_line = start.partition("\n")[0]
    if not start:
        return _read_nothing
    if start.startswith("PAR1"):
        return _read_parquet
    if start.startswith("{"):
        keys = set(re.findall(r'"(document|relations|head|tail|best_sentence)"\s*:', first_line))
        if "best_sentence" in keys:
            return _refuse_pairs
        return _read_jsonl if keys == {"document", "head", "tail"} else None
    if start.startswith("<"):
        return _refuse_pairs if file.root == "graphml" or start.startswith("<!doctype html>") else None
    if file.has_columns("head_text", "tail_text"):
        return _read_spreadsheet
    return _refuse_pairs if file.has_columns("head_concepts", "best_sentence") else None


def _read_file(file: InputFile, read: Reader) -> pa.Table:
    try:
        statements = complete(read(file))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise InputError(f"{file} is damaged, or is not as ddirel writes it: {str(error)[:300]}. {_ADVICE}") from error
    _check_values(statements, file)
    return statements


def _check_values(statements: pa.Table, file: InputFile) -> None:
    def refuse(is_faulty: Column, fault: str) -> None:
        if len(rows := np.flatnonzero(to_mask(is_faulty))):
            raise InputError(f"{file}: relation {rows[0] + 1:,} has {fault}. Correct it, or remove that relation.")

    for name in _REQUIRED:
        refuse(statements[name].is_null(), f"no {name}")
    for name, choices in _CHOICES.items():
        is_other = pc.invert(pc.is_in(statements[name], pa.array([*choices, None])))
        refuse(is_other, f"a {name} other than {' or '.join(choices)}")
    probability = statements["probability"]
    is_in_range = pc.and_(pc.greater_equal(probability, 0), pc.less_equal(probability, 1))
    refuse(pc.invert(is_in_range), "a probability that is not between 0 and 1")


def _read_nothing(file: InputFile) -> pa.Table:
    return SCHEMA.empty_table()


def _refuse_pairs(file: InputFile) -> pa.Table:
    raise InputError(f"{file} holds pairs, and not the statements from which they are counted. {_ADVICE}")


def _read_jsonl(file: InputFile) -> pa.Table:
    parsing = pyarrow.json.ParseOptions(explicit_schema=RECORD_SCHEMA, unexpected_field_behavior="ignore")
    with file.binary() as stream:
        records = pyarrow.json.read_json(stream, pyarrow.json.ReadOptions(block_size=_BLOCK_BYTES), parsing)
    records.validate(full=True)  # the parser lets through text that is not UTF-8
    return flatten_records(records)


def _read_parquet(file: InputFile) -> pa.Table:
    with file.binary() as stream:
        table = pyarrow.parquet.read_table(pa.BufferReader(stream.read()))
    if "best_sentence" in table.column_names:
        return _refuse_pairs(file)
    # A DataFrame that was saved as Parquet has its concepts as text.
    texts = [field.name for field in table.schema if field.type in (pa.string(), pa.large_string())]
    return replace_columns(table, **{name: _split_concepts(table[name]) for name in _CONCEPTS if name in texts})


def _split_concepts(cells: Column) -> Column:
    return pc.split_pattern(pc.if_else(pc.equal(cells, ""), None, cells), "|")


def _read_spreadsheet(file: InputFile) -> pa.Table:
    """Arrow parses the rows, since `Table.rows` runs Python code for each of them."""
    header = Table(file, "head_text", "tail_text")
    positions = {name: position for name in SCHEMA.names if (position := header.position(name)) is not None}
    numbered = [str(position) for position in range(len(header.names))]
    with file.binary() as stream:
        cells = pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(skip_rows=header.line, column_names=numbered, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(delimiter=header.separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(numbered, pa.string()), null_values=[""], strings_can_be_null=True
            ),
        )
    table = pa.table({name: _parse_cells(cells[str(position)], name) for name, position in positions.items()})
    is_filled = pc.or_(table["head_text"].is_valid(), table["tail_text"].is_valid())
    return table if pc.all(is_filled).as_py() else table.filter(is_filled)


def _parse_cells(cells: Column, name: str) -> Column:
    """Undo what writing, a spreadsheet or pandas do to a column. `complete` then converts it to its type."""
    kind = SCHEMA.field(name).type
    if name != "sentence":  # whose offsets count its spaces
        cells = pc.utf8_trim_whitespace(cells)
    if kind == pa.float64():
        return pc.replace_substring(cells, ",", ".")
    if kind == pa.int64():
        return cells.cast(pa.float64())
    if to_mask(pc.starts_with(cells, "'")).any():
        cells = pc.replace_substring_regex(cells, r"""^'(\s*[=+\-@"])""", r"\1")
    return _split_concepts(cells) if name in _CONCEPTS else cells
