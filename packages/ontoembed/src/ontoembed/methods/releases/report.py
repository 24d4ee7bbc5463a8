"""What moved between the models of two releases."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.core.errors import InputError
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.io.atomic import StrPath, check_writable, output
from ontoembed.io.packing import check_format
from ontoembed.io.spreadsheets import as_text
from ontoembed.methods.releases.changes import Changes, find_changes
from ontoembed.ontology.columns import Indices, to_numpy
from ontoembed.ontology.model import Ontology

KINDS = ("unchanged", "changed text", "changed edges", "changed text and edges", "new", "merged", "removed")
_SHOWN = 5
_BLOCK_ROWS = 8192


@dataclass(frozen=True, eq=False)
class ReleaseReport:
    """What `compare_releases` found.

    Attributes:
        table: A row for each id of either release, with `id`, `label`, `change`, `merged_into` and `similarity`.
            The similarity is that of the id's old and new vector, as `similar` scores it. The lowest come first.
    """

    table: pa.Table

    @property
    def counts(self) -> dict[str, int]:
        """The number of ids with each kind of change."""
        counts = {row["values"]: row["counts"] for row in pc.value_counts(self.table["change"]).to_pylist()}
        return {kind: counts[kind] for kind in KINDS if kind in counts}

    @property
    def mean_similarity(self) -> float:
        """Over the ids that have a vector in both models."""
        return float(pc.mean(self.table["similarity"]).as_py())

    def summary(self) -> Iterator[str]:
        """The counts and the concepts that moved most, a line each."""
        yield "Concepts: " + ", ".join(f"{count:,} {kind}" for kind, count in self.counts.items()) + "."
        yield f"Mean similarity to the old vectors: {self.mean_similarity:.3f}."
        for row in self._changed_rows()[:_SHOWN].to_pylist():
            if row["similarity"] is not None:
                yield f"  {row['similarity']:.3f}  {row['id']}  {as_text(row['label'])} ({row['change']})"

    def write(self, path: StrPath) -> None:
        """Write the rows of the ids that changed.

        Args:
            path: A `.tsv` file.
        """
        check_report_path(path)
        with output(path) as file:
            print(*self.table.column_names, sep="\t", file=file)
            for row in self._changed_rows().to_pylist():
                similarity = row.pop("similarity")
                cells = [*map(as_text, row.values()), "" if similarity is None else f"{similarity:.4f}"]
                print(*cells, sep="\t", file=file)

    def _changed_rows(self) -> pa.Table:
        return self.table.filter(pc.not_equal(self.table["change"], "unchanged"))


def check_report_path(path: StrPath) -> None:
    check_format(Path(path), "a tab-separated table", ".tsv", ".txt")
    check_writable(path)


def compare_releases(old: Embedding, new: Embedding) -> ReleaseReport:
    """Tell for each concept how it changed between two releases, and how far its vector moved.

    Args:
        old: The model of the earlier release.
        new: The model of the later one, with the same metric and dimension.

    Returns:
        The report.
    """
    if (old.dim, old.metric) != (new.dim, new.metric):
        raise InputError("The two models differ in their dimension or metric, so their vectors cannot be compared.")
    return build_report(old, new, find_changes(old.ontology, new.ontology))


def build_report(old: Embedding, new: Embedding, changes: Changes) -> ReleaseReport:
    successors = changes.successors
    survives = successors >= 0
    new_ids = new.ontology.column("id")
    successor_ids = new_ids.take(pa.array(successors, mask=~survives)).fill_null("")
    keeps_id = to_numpy(pc.equal(old.ontology.column("id"), successor_ids))
    similarity = np.full(len(old), np.nan)
    similarity[survives] = _score_pairs(old, np.flatnonzero(survives), new, successors[survives])

    kinds = np.full(len(new), KINDS.index("new"))
    kept = successors[keeps_id]
    kinds[kept] = changes.text_changed[kept] + 2 * changes.edges_changed[kept]  # the first four of KINDS
    of_current = np.full(len(new), np.nan)
    of_current[kept] = similarity[keeps_id]
    current = _rows(new.ontology, kinds, pa.repeat(pa.scalar("", new_ids.type), len(new)), of_current)

    old_kinds = np.where(survives, KINDS.index("merged"), KINDS.index("removed"))
    gone = _rows(old.ontology, old_kinds, successor_ids, similarity).filter(~keeps_id)
    return ReleaseReport(pa.concat_tables([current, gone]).sort_by("similarity"))


def _score_pairs(old: Embedding, old_rows: Indices, new: Embedding, new_rows: Indices) -> list[float]:
    metric, scores = metric_named(new.metric), []
    for start in range(0, len(old_rows), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        scores += metric.pair_scores(old.rows(old_rows[block]), new.rows(new_rows[block])).tolist()
    return scores


def _rows(ontology: Ontology, kinds: Indices, merged_into: pa.Array, similarity: np.ndarray) -> pa.Table:
    columns = {
        "id": ontology.column("id"),
        "label": ontology.column("label"),
        "change": pa.array(KINDS).take(kinds),
        "merged_into": merged_into,
        "similarity": pa.array(similarity, mask=np.isnan(similarity)),
    }
    return pa.table(columns)
