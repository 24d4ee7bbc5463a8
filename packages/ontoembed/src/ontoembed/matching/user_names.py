"""What users tell a matcher: which concepts to keep to, and names to add or to block."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from ontoembed.core.errors import InputError, NotFoundError
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Table
from ontoembed.matching.english.spelling import parse
from ontoembed.matching.index.name_index import LONGEST_NAME
from ontoembed.matching.lexicon import ANY_CONCEPT
from ontoembed.ontology.columns import Mask, texts, to_numpy
from ontoembed.ontology.lookup import find_concept, find_concepts
from ontoembed.ontology.model import Ontology

Strings = str | Iterable[str]
NameTable = StrPath | InputFile | Mapping[str, str] | Iterable[str | tuple[str, str]]
"""A file, a mapping from name to concept, or pairs of these. A blocked name needs no concept."""

log = logging.getLogger(__name__)
_NAME, _CONCEPT = "name|text|synonym|alias|term|mention", "id|concept|curie|concept_id"
_HEADER = re.compile(rf'(?i)(?:^|[\t,;|])"?(?:{_NAME})"? *[\t,;|]|[\t,;|]"?(?:{_NAME})"?$')
"""A column of names beside others. A list of one column has no header: any line of it may be a name to block."""
_LINES_ABOVE_HEADER = 20
_SEVERAL_CELLS = re.compile(r'\t|[,;|] ?"?[A-Za-z][\w.]*:\S+$|^[^\W\d_][^,;|]{3,}[,;|](?:$|[^\s-]+(?: |$))|",')
"""A tab, an id behind a separator, or a separator without a space. "Failure, Renal" and "cis,trans-diol" are names."""
_TYPES_SHOWN = 20


def allowed_concepts(
    ontology: Ontology, subtree: Strings | None, types: Strings | None, ids: Strings | None
) -> Mask | None:
    """The concepts in any subtree or among the ids, that have any of the types. None stands for no limit."""
    if subtree is None and types is None and ids is None:
        return None
    allowed = np.full(len(ontology), subtree is None and ids is None)
    if ids is not None:
        allowed[find_concepts(ontology, ids)] = True
    if subtree is not None and len(roots := find_concepts(ontology, subtree)):
        allowed[ontology.subtree(roots)] = True
    if types is not None:
        allowed &= _of_types(ontology, [types] if isinstance(types, str) else list(types))
    if not allowed.any():
        raise InputError("No concept is left to match. Widen the choice of subtrees, types or ids.")
    return allowed


def named_concepts(ontology: Ontology, table: NameTable, *, blocking: bool) -> list[tuple[str, int]]:
    """Each name with its concept's row. A blocked name without a concept has `ANY_CONCEPT`."""
    if isinstance(table, str | os.PathLike | InputFile):
        rows = _read_rows(table if isinstance(table, InputFile) else InputFile(Path(table)), blocking)
    else:
        pairs = table.items() if isinstance(table, Mapping) else table
        rows = [("", pair, "") if isinstance(pair, str) else ("", pair[0], pair[1]) for pair in pairs]
    if not rows:
        return []
    named = []
    for (place, name, concept), row in zip(rows, ontology.indices([row[2] for row in rows]).tolist(), strict=True):
        if len(name) > LONGEST_NAME or not parse(name).words:
            raise InputError(f"{place}A name needs a letter or a digit, and at most {LONGEST_NAME} characters.")
        if not concept and not blocking:
            raise InputError(f"{place}'{name}' has no concept. Give its id.")
        try:
            named.append((name, ANY_CONCEPT if not concept else row if row >= 0 else find_concept(ontology, concept)))
        except NotFoundError as error:
            raise NotFoundError(f"{place}{error}") from None
    return named


def _read_rows(file: InputFile, blocking: bool) -> list[tuple[str, str, str]]:
    """The place, name and concept of each row."""
    if not blocking or file.has_columns(_NAME, _CONCEPT):
        return [(f"{file}, line {line}: ", name, concept) for line, (name, concept) in file.rows(_NAME, _CONCEPT)]
    lines = file.lines()
    if any(map(_HEADER.search, lines[:_LINES_ABOVE_HEADER])):
        if others := Table(file, _NAME).unused(_NAME):
            log.warning(
                f"{file} has no column id, so its names are blocked for every concept. Unused: {', '.join(others)}."
            )
        return [(f"{file}, line {line}: ", name, "") for line, (name,) in file.rows(_NAME)]
    if row := next((line for line in lines if _SEVERAL_CELLS.search(line)), None):
        raise InputError(
            f"{file} has several columns ({row[:60]!r}) but no header. Add one with the column name, and perhaps id."
        )
    return [(f"{file}: ", _unquote(line), "") for line in lines]


def _unquote(line: str) -> str:
    """A spreadsheet quotes a name that has a comma, even in a list of one column."""
    return line[1:-1].replace('""', '"') if len(line) > 2 and line[0] == line[-1] == '"' else line


def _of_types(ontology: Ontology, types: list[str]) -> Mask:
    known = pc.unique(ontology.types["text"]).to_pylist()
    chosen = []
    for wanted in types:
        if not (same := [name for name in known if name.casefold() == wanted.casefold()]):
            shown = ", ".join(sorted(known)[:_TYPES_SHOWN]) + (", ..." if len(known) > _TYPES_SHOWN else "")
            hint = f"It has: {shown}." if known else "It has none, so choose a subtree."
            raise NotFoundError(f"The ontology has no type '{wanted}'. {hint}")
        chosen += same
    typed = np.zeros(len(ontology), bool)
    typed[to_numpy(ontology.types["concept"].filter(pc.is_in(ontology.types["text"], texts(chosen))))] = True
    return typed
