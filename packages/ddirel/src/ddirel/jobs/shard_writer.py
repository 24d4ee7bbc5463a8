"""Writes a shard batch by batch, so that a job which is stopped within one goes on from its last batch."""

import gzip
import hashlib
import io
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ddirel.corpus.shards import SUFFIX
from ddirel.data.document import Document
from ddirel.formats import documents as documents_format

UNFINISHED = "unfinished"
"""The folder, among the shards, of those that are being written."""
_GZIP_LEVEL = 4


class ShardWriter:
    """Appends each batch as a gzip member of its own, and notes it in a journal.

    Args:
        shard: Where the shard is to be, once it is whole.
        key: A hash of all that its content depends on. Batches of another key are discarded.

    Attributes:
        batches: What was noted with each batch that has been written, in this run or an earlier one.
    """

    def __init__(self, shard: Path, key: str) -> None:
        self._shard, self._key = shard, key
        self._content = shard.parent / UNFINISHED / shard.name
        self._journal = self._content.with_name(f"{shard.name.removesuffix(SUFFIX)}.journal")
        self._hash = hashlib.sha256()
        self.batches: list[dict[str, Any]] = []
        self._content.parent.mkdir(exist_ok=True)
        self._recover()

    def append(self, documents: Iterable[Document], facts: dict[str, Any]) -> None:
        """Add a batch, and note `facts` with it."""
        lines = io.StringIO()
        documents_format.write(documents, lines)
        member = gzip.compress(lines.getvalue().encode(), _GZIP_LEVEL, mtime=0)
        with self._content.open("ab") as content:
            content.write(member)
        self._hash.update(member)
        self.batches.append(facts | {"key": self._key, "bytes": len(member), "sha256": self._hash.hexdigest()})
        with self._journal.open("ab") as journal:
            journal.write(json.dumps(self.batches[-1]).encode() + b"\n")

    def finish(self) -> str:
        """Put the shard in its place, and return its SHA-256 hash."""
        self._content.replace(self._shard)
        self._journal.unlink()
        return self._hash.hexdigest()

    def _recover(self) -> None:
        """Keep the batches up to the first that is not on disk as the journal has it."""
        with self._content.open("a+b") as content, self._journal.open("a+b") as journal:
            content.seek(0)
            journal.seek(0)
            journal_bytes = 0
            with suppress(ValueError, KeyError, TypeError):  # a line that was cut short
                for line in journal:
                    batch, continued = json.loads(line), self._hash.copy()
                    continued.update(content.read(batch["bytes"]))
                    if (batch["key"], batch["sha256"]) != (self._key, continued.hexdigest()) or line[-1:] != b"\n":
                        break
                    self._hash = continued
                    self.batches.append(batch)
                    journal_bytes += len(line)
            content.truncate(sum(batch["bytes"] for batch in self.batches))
            journal.truncate(journal_bytes)
