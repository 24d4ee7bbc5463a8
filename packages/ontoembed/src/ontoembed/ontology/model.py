"""The `Ontology`: concepts by row number, their texts, and their edges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.core.errors import NotFoundError
from ontoembed.ontology.column_search import ColumnSearch
from ontoembed.ontology.columns import TEXT, Indices, Texts, positions, texts, to_numpy
from ontoembed.ontology.ids import as_typed, compact
from ontoembed.ontology.name_search import NameSearch

IS_A = "is_a"
SCOPES = ("EXACT", "NARROW", "BROAD", "RELATED")
ATTACHED = ("synonyms", "aliases", "xrefs", "types")
"""The tables whose rows each belong to one concept."""
_RELATIONS_SHOWN = 50


def _no_rows(**more: pa.DataType) -> pa.Table:
    return pa.schema({"concept": pa.int32(), "text": TEXT, **more}).empty_table()


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """Concepts are numbered by their row in `concepts`; every other table and array refers to these numbers."""

    concepts: pa.Table
    """id, label, definition. A missing text is empty."""
    edges: Indices = field(default_factory=lambda: np.empty((0, 3), np.int32))
    """(edges, 3): subject, position in `relations`, target. Distinct, sorted, and without self loops."""
    relations: tuple[str, ...] = (IS_A,)
    """`is_a` is always the first."""
    relation_names: dict[str, list[str]] = field(default_factory=dict)
    """The other ids, shorthands and labels of each relation."""
    synonyms: pa.Table = field(default_factory=lambda: _no_rows(scope=pa.int8()))
    """concept, text, scope (a position in `SCOPES`)."""
    aliases: pa.Table = field(default_factory=_no_rows)
    """concept, text (an old id)."""
    xrefs: pa.Table = field(default_factory=_no_rows)
    """concept, text (an id in another vocabulary)."""
    types: pa.Table = field(default_factory=_no_rows)
    """concept, text (a semantic type or a namespace)."""
    info: dict[str, Any] = field(default_factory=dict)
    """As JSON: the `sources`, and what reading them `skipped` and gave `warnings` of."""

    @classmethod
    def of_ids(cls, ids: Iterable[str], labels: Iterable[str] | None = None) -> "Ontology":
        """Distinct ids without edges, for vectors that do not come from an ontology.

        Args:
            ids: One for each concept.
            labels: In the same order; by default, none.
        """
        column = texts(ids)
        blank = texts([""] * len(column))
        return cls(pa.table({"id": column, "label": blank if labels is None else texts(labels), "definition": blank}))

    def __len__(self) -> int:
        return int(self.concepts.num_rows)

    def __repr__(self) -> str:
        return f"<Ontology of {len(self):,} concepts and {len(self.edges):,} edges>"

    def column(self, name: str) -> Texts:
        """`id`, `label` or `definition` of every concept.

        Args:
            name: Which of the three.
        """
        return texts(self.concepts[name])

    @cached_property
    def ids(self) -> list[str]:
        """The id of every concept, by row."""
        return list(self.concepts["id"].to_pylist())

    @cached_property
    def labels(self) -> list[str]:
        """The label of every concept, by row; empty where it has none."""
        return list(self.concepts["label"].to_pylist())

    def indices(self, ids: Iterable[str] | Texts) -> Indices:
        """The row of each id, old id, PURL or `GO_0008150`; -1 where there is none.

        Args:
            ids: Any number; they are looked up all at once.
        """
        wanted = texts(ids)
        rows = self._positions(wanted)
        missing = np.flatnonzero(rows < 0)
        if len(missing):
            rows[missing] = self._positions(as_typed(wanted.take(missing)))
        is_old_id = rows >= len(self)
        rows[is_old_id] = to_numpy(self.aliases["concept"])[rows[is_old_id] - len(self)]
        return rows

    def _positions(self, ids: Texts) -> Indices:
        """Among the ids and then the old ids."""
        if len(ids) == 1:
            return np.array([next(iter(self._id_search.rows(str(ids[0]))), -1)], np.int32)
        return positions(ids, self._all_ids)

    @cached_property
    def _all_ids(self) -> pa.ChunkedArray:
        return pa.chunked_array([self.column("id"), texts(self.aliases["text"])])

    @cached_property
    def _id_search(self) -> ColumnSearch:
        return ColumnSearch(self._all_ids)

    @cached_property
    def name_search(self) -> NameSearch:
        """Keeps what `ontology.lookup` has sorted.

        :meta private:
        """
        return NameSearch(self.concepts, self.synonyms, self.xrefs)

    def relation(self, name: str) -> int:
        """The position in `relations` of a relation given by id, shorthand or label.

        Args:
            name: Case does not matter, nor whether words are joined by spaces or underscores.
        """
        if name in self._relation_positions:
            return self._relation_positions[name]
        spellings = [
            (position, spelling)
            for position, relation in enumerate(self.relations)
            for spelling in (relation, *self.relation_names.get(relation, ()))
        ]
        key, *keys = _relation_keys([name, *(spelling for _, spelling in spellings)])
        if key in keys:
            return spellings[keys.index(key)][0]
        shown = ", ".join(self.relations[:_RELATIONS_SHOWN])
        if len(self.relations) > _RELATIONS_SHOWN:
            shown += ", ..."
        raise NotFoundError(f"The ontology has no relation '{name}'. It has: {shown}.")

    @cached_property
    def _relation_positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.relations)}

    def chosen_relations(self, names: Iterable[str] | None) -> list[str]:
        """`is_a` and the named relations, or all. One name may list several, separated by commas.

        Args:
            names: As for `relation`; None for all.
        """
        if names is None:
            return list(self.relations)
        parts = [part.strip() for name in ([names] if isinstance(names, str) else names) for part in name.split(",")]
        return [self.relations[position] for position in sorted({0, *map(self.relation, parts)})]

    def matrix(self, relations: Iterable[str] | None = None) -> sparse.csr_array:
        """Boolean (subject, target) of the given relations, or of all.

        Args:
            relations: Their names, as for `relation`.
        """
        edges = self.edges
        if relations is not None:
            edges = edges[np.isin(edges[:, 1], [self.relation(name) for name in relations])]
        return sparse.csr_array((np.ones(len(edges), bool), (edges[:, 0], edges[:, 2])), shape=(len(self), len(self)))

    @cached_property
    def parents(self) -> sparse.csr_array:
        """Boolean (child, parent)."""
        return self.matrix([IS_A])

    @cached_property
    def children(self) -> sparse.csr_array:
        """Boolean (parent, child)."""
        return sparse.csr_array(self.parents.T)

    @cached_property
    def graph(self) -> sparse.csr_array:
        """Boolean and symmetric: the pairs that any edge joins."""
        directed = self.matrix()
        return sparse.csr_array(directed + directed.T)

    def ancestors(self, concept: str) -> list[str]:
        """The ids of all that a concept is a kind of, by `is_a`, nearest first.

        Args:
            concept: Its id, an old id, a label or a synonym.
        """
        return list(self.concepts["id"].take(self.ancestor_rows(self._row_of(concept))).to_pylist())

    def descendants(self, concept: str) -> list[str]:
        """The ids of all kinds of a concept, by `is_a`, nearest first.

        Args:
            concept: Its id, an old id, a label or a synonym.
        """
        return list(self.concepts["id"].take(self.descendant_rows(self._row_of(concept))).to_pylist())

    def ancestor_rows(self, row: int) -> Indices:
        """`ancestors` by row numbers. It costs only as much as there are ancestors.

        Args:
            row: The concept's.
        """
        return _breadth_first(self.parents, row)

    def descendant_rows(self, row: int) -> Indices:
        """`descendants` by row numbers.

        Args:
            row: The concept's.
        """
        return _breadth_first(self.children, row)

    def _row_of(self, concept: str) -> int:
        from ontoembed.ontology.lookup import find_concept

        return find_concept(self, concept)

    def subtree(self, roots: Sequence[int] | Indices) -> Indices:
        """The rows of `roots` and of all their `is_a` descendants, in order.

        Args:
            roots: Row numbers.
        """
        from scipy.sparse import csgraph

        depths = csgraph.dijkstra(self.parents.T, indices=roots, unweighted=True, min_only=True)
        return np.flatnonzero(np.isfinite(depths))

    def subset(self, rows: Indices) -> "Ontology":
        """The given distinct concepts, in the given order, with the edges among them.

        Args:
            rows: Their row numbers.
        """
        new = np.full(len(self), -1, np.int32)
        new[rows] = np.arange(len(rows))
        edges = np.column_stack([new[self.edges[:, 0]], self.edges[:, 1], new[self.edges[:, 2]]])
        tables = {}
        for name in ATTACHED:
            table = getattr(self, name)
            table = table.set_column(0, "concept", pa.array(new[to_numpy(table["concept"])]))
            tables[name] = table.filter(pc.greater_equal(table["concept"], 0))
        edges = distinct_edges(edges[(edges >= 0).all(axis=1)])
        return replace(self, concepts=self.concepts.take(rows), edges=edges, **tables)


def _breadth_first(links: sparse.csr_array, start: int) -> Indices:
    """The rows that `start` leads to, less itself. SciPy's search would take time for every row of the matrix."""
    queue, seen = [start], {start}
    for row in queue:
        for neighbour in links.indices[links.indptr[row] : links.indptr[row + 1]].tolist():
            if neighbour not in seen:
                seen.add(neighbour)
                queue.append(neighbour)
    return np.array(queue[1:], np.int32)


def _relation_keys(names: list[str]) -> list[str]:
    """Equal for the spellings of one name: `has role` and `has_role`, a CURIE and its PURL."""
    return [name.casefold().replace(" ", "_").replace(":", "_") for name in compact(texts(names)).to_pylist()]


def distinct_edges(edges: Indices) -> Indices:
    """Sorted, and each once."""
    shape = edges.max(axis=0, initial=0) + 1
    keys = np.sort(np.ravel_multi_index(tuple(edges.T), shape))
    return np.stack(np.unravel_index(keys[np.diff(keys, prepend=-1) > 0], shape), axis=1, dtype=np.int32)
