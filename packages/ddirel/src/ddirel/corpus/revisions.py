"""Where later records revise earlier ones, the last of an id's highest version counts. It may be a deletion."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Records = NDArray[np.signedinteger[Any]]
"""A row for each record of a file, in order: its id, its version, and 1 if it is a deletion."""
NO_RECORDS: Records = np.zeros((0, 3), np.int32)
_ID, _VERSION, _DELETION = range(3)


def as_records(rows: ArrayLike) -> Records:
    """The rows as an array. It has 32 bits where they suffice, as that of all PubMed is held in memory."""
    records = np.asarray(rows, np.int64).reshape(-1, 3)
    return records.astype(np.int32) if records.max(initial=0) <= np.iinfo(np.int32).max else records


def latest_records(files: Sequence[Records]) -> Records:
    """The records that count. They stand for all these files, once their outdated documents are gone."""
    records = np.concatenate([NO_RECORDS, *files])
    return records[_is_latest(records)]


def find_outdated(files: Sequence[Records]) -> Iterator[dict[str, set[int]]]:
    """For each file, the documents to leave out: by id, which of its occurrences in that file, from 1."""
    is_latest = _is_latest(np.concatenate([NO_RECORDS, *filter(len, files)]))
    start = 0
    for records in files:
        yield _outdated_in(records, is_latest[start : start + len(records)]) if len(records) else {}
        start += len(records)


def _outdated_in(records: Records, is_latest: NDArray[np.bool_]) -> dict[str, set[int]]:
    affected = np.isin(records[:, _ID], records[~is_latest, _ID]) & (records[:, _DELETION] == 0)
    occurrences: Counter[int] = Counter()
    outdated: dict[str, set[int]] = {}
    for id, counts in zip(records[affected, _ID].tolist(), is_latest[affected].tolist(), strict=True):
        occurrences[id] += 1
        if not counts:
            outdated.setdefault(str(id), set()).add(occurrences[id])
    return outdated


def _is_latest(records: Records) -> NDArray[np.bool_]:
    order = np.lexsort((records[:, _VERSION], records[:, _ID]))  # stable, so the later of equal versions stays later
    ids = records[order, _ID]
    is_latest = np.ones(len(records), bool)
    is_latest[order[:-1][ids[:-1] == ids[1:]]] = False
    return is_latest
