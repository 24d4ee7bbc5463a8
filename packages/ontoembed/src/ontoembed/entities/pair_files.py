"""The tables that `compare` reads and writes."""

import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ontoembed.core.arrays import Floats
from ontoembed.core.errors import InputError
from ontoembed.embedding.model import Embedding
from ontoembed.io.atomic import output
from ontoembed.io.input_file import InputFile, rereadable
from ontoembed.io.protection import StrPath
from ontoembed.io.spreadsheets import as_text
from ontoembed.io.tables import Column, Table
from ontoembed.ontology.lookup import try_concepts


def read_pairs(
    path: StrPath, first: str | None, second: str | None, encoding: str | None, model: Embedding
) -> tuple[list[str], list[tuple[str, str]]]:
    """The names of the two columns, and the pairs in them. The `model`'s ids tell a row from a header."""
    with rereadable(Path(path)) as readable:
        file = InputFile(readable, encoding=encoding)
        file.check_text()
        if first and second:
            columns = Column("", "--first-column", first), Column("", "--second-column", second)
            return [first, second], [(cells[0], cells[1]) for _, cells in Table(file, *columns).rows(*columns)]
        table = Table(file)
        names = [name for name in table.names if name]
        if not names:
            raise InputError(f"{file} is empty. Give a table with a header and two ids a row.")
        if first or second or names != table.names[:2] or len(names) != 2:
            raise InputError(
                f"{file} has the columns {', '.join(map(repr, table.names[:20]))}. Keep two, or name those of the "
                "ids with --first-column and --second-column."
            )
        if _is_pair(names, model):
            raise InputError(f"{file} starts with a pair, {names[0]} and {names[1]}. Add a header above it.")
        return names, [(cells[0], cells[1]) for _, cells in table.rows()]


def _is_pair(cells: list[str], model: Embedding) -> bool:
    """A header may hold one word that is also a concept's name, as "protein" is, but neither an id nor two names."""
    if any(re.fullmatch(r"\w+:\w*\d", cell) for cell in cells):
        return True
    return bool((try_concepts(model.ontology, cells) >= 0).all())


def write_scores(header: Sequence[str], pairs: Sequence[tuple[str, str]], scores: Floats, path: StrPath | None) -> None:
    cell = cache(as_text)
    with output(path) as stream:
        stream.write("\t".join([*map(cell, header), "score"]) + "\n")
        for (first, second), score in zip(pairs, scores.tolist(), strict=True):
            number = "" if math.isnan(score) else f"{score:.5f}"
            stream.write(f"{cell(first)}\t{cell(second)}\t{number}\n")
