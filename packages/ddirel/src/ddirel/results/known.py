"""A user's list of known pairs, against which the new ones stand out."""

import itertools
import logging
from collections.abc import Collection, Sequence

import numpy as np

from ddirel.knowledge.combined import Knowledge
from ddirel.results.columns import Mask
from ddirel.results.concepts import link_names
from ddirel.results.ends import normalise
from ddirel.results.summary import Summary
from ontoembed import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Column, Table

log = logging.getLogger(__name__)
_WRITTEN_COLUMNS = ("head|head_text", "tail|tail_text")


def read_known_pairs(file: InputFile, columns: Sequence[str] | None) -> set[tuple[str, str]]:
    """The pairs in the named columns; or else in a table's only two; or else in the columns that ddirel writes."""
    if columns:
        rows = file.rows(*(Column("", "--known-columns", chosen=name) for name in columns))
    elif file.has_columns(*_WRITTEN_COLUMNS):
        rows = file.rows(*_WRITTEN_COLUMNS)
    else:
        file.check_text()
        if not file.head.strip():
            raise InputError(f"{file} is empty. Give it a pair on each line.")
        table = Table(file)
        if sum(map(bool, table.names)) != 2:
            header = ", ".join(repr(name[:30]) for name in table.names[:40])
            raise InputError(
                f"{file} does not have two columns. Name those of the pairs with --known-columns: {header}."
            )
        # The first line may be a pair. If it is a header, it matches nothing.
        rows = itertools.chain([(table.line, table.names)], table.rows())
    pairs = set()
    for line, cells in rows:
        names = [cell for cell in cells if cell]
        if len(names) == 1:
            raise InputError(f"{file}, line {line}: '{names[0][:60]}' has no partner. Add it, or remove the row.")
        if names:
            pairs.add((names[0], names[1]))
    return pairs


def mark_known(summary: Summary, listed: Collection[tuple[str, str]], knowledge: Knowledge) -> Mask:
    """Whether each pair is listed, in either order. A listed name is an id, a name in the results, or a synonym."""
    names = sorted({name for pair in listed for name in pair})
    ends = summary.ends
    ends_of = {
        name: ends.by_name.get(normalise(name), set()) | ends.by_concept.get(concept or "", set())
        for name, concept in zip(names, link_names(names, knowledge), strict=True)
    }
    known = {(one, other) for first, second in listed for one in ends_of[first] for other in ends_of[second]}
    pairs = zip(summary.heads.tolist(), summary.tails.tolist(), strict=True)
    is_known = np.array([(head, tail) in known or (tail, head) in known for head, tail in pairs], bool)
    log.info(f"The list has {is_known.sum():,} of these {len(is_known):,} pairs.")
    return is_known
