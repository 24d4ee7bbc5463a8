"""Which record of a PubMed citation counts: the last of those with its highest version. It may be a deletion."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Ledger = NDArray[np.int32]
"""A row for each record of a file, in order: its PMID, its version, and 1 if it deletes the citation."""
EMPTY: Ledger = np.zeros((0, 3), np.int32)


def resolved(ledgers: Sequence[Ledger]) -> Ledger:
    """The records that count. It stands for all these ledgers, when their outdated documents are gone."""
    records = np.concatenate([EMPTY, *ledgers])
    return records[_counting(records)]


def outdated(ledgers: Sequence[Ledger]) -> Iterator[dict[str, set[int]]]:
    """For each ledger, the documents to leave out: by PMID, which of its occurrences in that file, from 1."""
    counting, start = _counting(np.concatenate([EMPTY, *filter(len, ledgers)])), 0
    for ledger in ledgers:
        own, start = counting[start : start + len(ledger)], start + len(ledger)
        found: dict[str, set[int]] = {}
        if len(ledger) and not own.all():
            touched = np.isin(ledger[:, 0], ledger[~own, 0]) & (ledger[:, 2] == 0)
            seen: dict[int, int] = {}
            for pmid, counts in zip(ledger[touched, 0].tolist(), own[touched].tolist(), strict=True):
                seen[pmid] = seen.get(pmid, 0) + 1
                if not counts:
                    found.setdefault(str(pmid), set()).add(seen[pmid])
        yield found


def _counting(records: Ledger) -> NDArray[np.bool_]:
    order = np.lexsort((records[:, 1], records[:, 0]))  # stable, so the later of two equal versions stays later
    pmids = records[order, 0]
    counting = np.ones(len(records), bool)
    counting[order[:-1][pmids[:-1] == pmids[1:]]] = False
    return counting
