"""What users tell a matcher: which concepts to keep to, and names to add or to block."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from ontoembed.core.errors import InputError, NotFoundError
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import Source
from ontoembed.matching.english.spelling import parse
from ontoembed.matching.index.name_index import LONGEST_NAME
from ontoembed.matching.lexicon import ANY_CONCEPT
from ontoembed.ontology.columns import Mask, texts, to_numpy
from ontoembed.ontology.lookup import find_concept, find_concepts
from ontoembed.ontology.model import Ontology

Strings = str | Iterable[str]
NameTable = StrPath | Mapping[str, str] | Iterable[str | tuple[str, str]]
"""A file, a mapping from name to concept, or pairs of these. A blocked name needs no concept."""

_NAME, _CONCEPT = "name|text|synonym|alias", "id|concept|curie|concept_id"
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
        allowed &= _typed(ontology, [types] if isinstance(types, str) else list(types))
    if not allowed.any():
        raise InputError("No concept is left to match. Widen the choice of subtrees, types or ids.")
    return allowed


def named_concepts(ontology: Ontology, table: NameTable, *, blocking: bool) -> list[tuple[str, int]]:
    """Each name with its concept's row. A blocked name without a concept has `ANY_CONCEPT`."""
    if isinstance(table, str | os.PathLike):
        rows = _rows(Source(Path(table)), blocking)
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


def _rows(source: Source, blocking: bool) -> list[tuple[str, str, str]]:
    """The place, name and concept of each row."""
    if blocking and not source.has_columns(_NAME, _CONCEPT):
        names = source.lines()
        if any("\t" in name for name in names):
            raise InputError(f"{source} has several columns but no header. Add one with the columns name and id.")
        return [(f"{source}: ", name, "") for name in names]
    return [(f"{source}, line {line}: ", name, concept) for line, (name, concept) in source.rows(_NAME, _CONCEPT)]


def _typed(ontology: Ontology, types: list[str]) -> Mask:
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
