"""Which of a concept's names becomes its label: the one of the lowest rank."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed import InputError
from ontoembed_umls.rrf import Array, RrfTable, among, batches

FOREIGN = 1 << 14
"""Added to the rank of a name that is not English."""
NO_NAME = np.iinfo(np.int16).max
_PREFERRED_MARKS = {"TS": ("P", 4), "STT": ("PF", 2), "ISPREF": ("Y", 1)}
"""For each column, the value of a preferred name, and what any other adds to the rank."""
_TERM_TYPE_STEP = 8
_MAX_TERM_TYPES = FOREIGN // _TERM_TYPE_STEP - 2
_HEADING_TYPES = ("MH", "NM", "PT", "PN", "IN", "PIN", "MIN", "BN", "SCD", "SBD", "HT", "LPN", "LC", "SCN")


class NameRanks:
    """English first; then, if `by_term_type`, a source's own heading; then what UMLS marks as preferred.

    Those marks are set over all sources. Within a few, the marked name is often missing, so the term type decides.

    Args:
        mrrank: The release's order of sources and term types. Without it, the usual types of headings come first.
        by_term_type: Whether only some sources are read.
    """

    def __init__(self, mrrank: RrfTable | None, by_term_type: bool) -> None:
        self._by_term_type = by_term_type
        self._order = _read_order(mrrank) if mrrank and by_term_type else None

    def rank(self, names: pa.RecordBatch) -> Array:
        """For rows of MRCONSO."""
        ranks = FOREIGN * ~among(names["LAT"], "ENG")
        for column, (preferred, penalty) in _PREFERRED_MARKS.items():
            ranks += penalty * ~among(names[column], preferred)
        if self._order:
            places = pc.index_in(pc.binary_join_element_wise(names["SAB"], names["TTY"], "|"), self._order)
            ranks += _TERM_TYPE_STEP * places.fill_null(len(self._order)).to_numpy()
        elif self._by_term_type:
            ranks += _TERM_TYPE_STEP * ~among(names["TTY"], *_HEADING_TYPES)
        return np.asarray(ranks, np.int16)


def _read_order(mrrank: RrfTable) -> pa.Array:
    """`SAB|TTY`, the most preferred first."""
    rows = [row for batch in batches(mrrank, "RANK SAB TTY") for row in batch.to_pylist()]
    if not all(row["RANK"].isdecimal() for row in rows):
        raise InputError(f"{mrrank} has a RANK that is not a number. Unpack it from the release again.")
    rows.sort(key=lambda row: -int(row["RANK"]))
    return pa.array([f"{row['SAB']}|{row['TTY']}" for row in rows[:_MAX_TERM_TYPES]], pa.string())
