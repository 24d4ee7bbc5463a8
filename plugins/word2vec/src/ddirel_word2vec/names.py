"""Reads the table of names."""

import csv
from collections.abc import Iterator
from pathlib import Path

from ddirel import File, InputError
from ddirel_word2vec.vocabulary import Concept

COLUMNS = ("id", "name", "parent")


def read_names(path: Path) -> dict[str, Concept]:
    """A row gives a concept one more name, one more parent, or both."""
    concepts: dict[str, Concept] = {}
    for concept, name, parent in _rows(File(path)):
        own = concepts.setdefault(concept, Concept(names=[], parents=[]))
        for value, values in ((name, own["names"]), (parent, own["parents"])):
            if value and value not in values:
                values.append(value)
    if not any(own["names"] for own in concepts.values()):
        raise InputError(f"{path} lists no names. Give each concept a row with its id and a name.")
    for parent in [parent for own in concepts.values() for parent in own["parents"]]:
        concepts.setdefault(parent, Concept(names=[], parents=[]))
    return concepts


def _rows(file: File) -> Iterator[list[str]]:
    """The cells of `COLUMNS`, below the first line that names them."""
    with file.text() as lines:
        for above, line in enumerate(lines, 1):  # noqa: B007 (read after the loop)
            separator = max("\t,;|", key=line.count)
            header = [cell.strip().strip('"').lower() for cell in line.split(separator)]
            if {"id", "name"} <= set(header):
                break
        else:
            raise InputError(f"{file} has no header with the columns id and name. Add one.")
        table = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for row in table:
                cells = [cell.strip() for cell in row]
                if not any(cells) or [cell.lower() for cell in cells] == header:
                    continue
                named = dict(zip(header, cells, strict=False))
                if not named.get("id") or "name" not in named or any(cells[len(header) :]):
                    raise csv.Error("the row lacks its id or its name, or has more cells than the header")
                yield [named.get(column, "") for column in COLUMNS]
        except csv.Error as error:
            raise InputError(f"{file}, line {above + table.line_num}: {error}. Mend it, or its quotes.") from error
