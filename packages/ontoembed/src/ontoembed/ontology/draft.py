"""What readers state, before ids are resolved. Several files merge by writing to one draft."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from ontoembed.ontology.columns import TEXT, Texts, texts

MAX_WARNINGS = 1000
_BUFFERED_ROWS = 10_000


class Rows:
    """A growing table of text. `add` takes one row; `extend` takes columns, and is much the faster."""

    def __init__(self, *columns: str) -> None:
        self._schema = pa.schema(dict.fromkeys(columns, TEXT))
        self._batches: list[pa.RecordBatch] = []
        self._buffer: list[tuple[str, ...]] = []

    def add(self, *row: str) -> None:
        """Add one row."""
        self._buffer.append(row)
        if len(self._buffer) >= _BUFFERED_ROWS:
            self.flush()

    def extend(self, *columns: Texts | Sequence[str] | str) -> None:
        """A single string stands for a column that repeats it."""
        self.flush()
        size = next(len(column) for column in columns if not isinstance(column, str))
        if not size:
            return
        arrays = [pa.repeat(pa.scalar(c, TEXT), size) if isinstance(c, str) else texts(c) for c in columns]
        self._batches.append(pa.record_batch(arrays, schema=self._schema))

    def count(self) -> int:
        """The number of rows so far."""
        return sum(map(len, self._batches)) + len(self._buffer)

    def table(self) -> pa.Table:
        """The rows so far."""
        self.flush()
        return pa.Table.from_batches(self._batches, self._schema)

    def take(self) -> pa.Table:
        """The table, which is then forgotten here, so that its memory can be freed."""
        table, self._batches = self.table(), []
        return table

    def flush(self) -> None:
        """Store the rows that were added one by one."""
        if self._buffer:
            rows, self._buffer = self._buffer, []
            self.extend(*zip(*rows, strict=True))


class Draft:
    """Statements about ids, in any order and with repeats. `build` applies the rules that all formats share."""

    def __init__(self) -> None:
        self.concepts = Rows("id")
        """Declared classes. Both ends of an edge become concepts too."""
        self.obsolete = Rows("id")
        """Terms that are no longer concepts."""
        self.alt_ids = Rows("id", "old")
        """Earlier ids of a concept."""
        self.replacements = Rows("old", "id")
        """The successors of obsolete terms."""
        self.edges = Rows("subject", "relation", "target")
        """As in `edges.add(child, "is_a", parent)`."""
        self.labels = Rows("id", "text", "language")
        """As in `labels.add(id, "aspirin", "")`. The language is a tag such as `en`, or empty."""
        self.definitions = Rows("id", "text", "language")
        """Like `labels`."""
        self.synonyms = Rows("id", "text", "scope", "kind")
        """`scope` is one of `SCOPES`; `kind` is the synonym's type, or empty."""
        self.xrefs = Rows("id", "text")
        """A concept's ids in other vocabularies."""
        self.types = Rows("id", "text")
        """Semantic types or namespaces."""
        self.relation_names = Rows("relation", "text")
        """A relation's labels and other ids."""
        self.mappings = Rows("subject", "subject_iri", "target", "target_iri", "use")
        """Between vocabularies. `use` is `join` to make one concept of the two, else `xref`."""
        self.sources: list[dict[str, str]] = []
        """One entry per input; a reader adds the `version` and the `licence` that it knows of to the last."""
        self.imports: list[str] = []
        """What the source being read asks to import."""
        self.missing_imports: list[str] = []
        self.logic: list[list[Any]] = []
        """For a reasoner: the axioms that say more than edges do, nested as in OWL's functional syntax."""
        self.skipped: Counter[str] = Counter()
        """How many statements of each kind gave nothing."""
        self.warnings: list[str] = []

    def warn(self, place: str, message: str) -> None:
        """Warn with a `message`, and go on reading. `place` is the file, and the line if known."""
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(f"{place}: {message}")
        else:
            self.skipped["further warnings"] += 1

    def equate(self, ones: Texts | Sequence[str], others: Texts | Sequence[str]) -> None:
        """Each of `ones` is equivalent to its partner in `others`. They stay apart, as each other's xrefs."""
        self.xrefs.extend(ones, others)
        self.xrefs.extend(others, ones)
        self.skipped["equivalences of named classes (kept as xrefs)"] += len(ones)

    def absorb(self, other: "Draft") -> None:
        """Add all that the `other` draft holds."""
        for name, theirs in vars(other).items():
            if isinstance(theirs, Rows):
                for batch in theirs.take().to_batches():
                    getattr(self, name).extend(*batch.columns)
            elif name != "warnings":
                vars(self)[name] += theirs
        for warning in other.warnings:
            self.warn(*warning.split(": ", 1))

    def flush(self) -> None:
        """Store the rows that were added one by one. A cell that is not text raises here at the latest."""
        for rows in vars(self).values():
            if isinstance(rows, Rows):
                rows.flush()
