"""Prediction into a folder of shards, each of which is made once, by one worker, from its own inputs."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ddirel.corpus import revisions, shards
from ddirel.corpus.discovery import Input
from ddirel.corpus.reading import ledger_of, read_inputs
from ddirel.corpus.writing import FileNames, write_corpus
from ddirel.data.document import Document
from ddirel.data.provenance import digest
from ddirel.jobs.prediction_task import Batch, Predictor, Tally, predicted
from ddirel.jobs.workers import Workers
from ontoembed import InputError, OutputError
from ontoembed.io.unpacking import SUFFIXES

SMALL_BYTES = 1 << 16
GATHERED_BYTES = 1 << 20
"""Small plain files are gathered into shards of about this size, as one alone would not fill a batch."""


class Shard(NamedTuple):
    name: str
    inputs: list[Input]


class Made(NamedTuple):
    tally: Tally
    faults: list[str]
    reused: bool


def plan(inputs: Sequence[Input]) -> list[Shard]:
    """The shards in order, each named after its first file."""
    names = FileNames()
    groups = (group for _, run in itertools.groupby(inputs, lambda item: item.format) for group in _gathered(run))
    return [Shard(names(group[0].file.stem) + shards.SUFFIX, group) for group in groups]


def _gathered(inputs: Iterator[Input]) -> Iterator[list[Input]]:
    group: list[Input] = []
    total = 0
    for item in inputs:
        size = item.file.size
        size = size if size < SMALL_BYTES and item.file.path.suffix not in SUFFIXES else GATHERED_BYTES
        if group and total + size > GATHERED_BYTES:
            yield group
            group, total = [], 0
        group.append(item)
        total += max(size, 1)
    yield group


@dataclass
class ShardMaker:
    """The job of making shards. A shard that is there, from the same content and settings, is left as it is."""

    folder: Path
    job: dict[str, Any]
    """What the results depend on, besides the inputs."""
    predictor: Predictor
    options: dict[str, Any]
    """Of the readers."""

    def __call__(self, task: Shard | list[Document]) -> Made | Batch:
        return self._make(task, Workers(self.predictor)) if isinstance(task, Shard) else self.predictor(task)

    def all(self, wanted: Sequence[Shard], workers: Workers[Any, Any]) -> Iterator[Made]:
        """Each worker reads and writes whole shards. Where some would get none, all share each shard by batches."""
        if len(wanted) < workers.count:
            return (self._make(shard, workers) for shard in wanted)
        return (made for _, made in workers.as_completed(wanted))

    def _make(self, shard: Shard, workers: Workers[Any, Any]) -> Made:
        if not shards.holds(self.folder):
            raise OutputError(f"A worker cannot see {self.folder}. Name a folder that all machines share.")
        path, key = self.folder / shard.name, self._key(shard.inputs)
        receipt = shards.read_receipt(path)
        if not (reused := receipt.get("key") == key):
            shards.receipt_of(path).unlink(missing_ok=True)
            faults: list[InputError] = []
            tally, ledgers = Tally(), list(map(ledger_of, shard.inputs))
            documents = read_inputs(shard.inputs, self.options, faults.append, ledgers=ledgers)
            results = predicted(documents, workers, faults.append, tally)
            write_corpus(results, path, "documents")
            receipt = {
                "key": key,
                "counts": tally.counts,
                "arithmetic": sorted(tally.arithmetic),
                "faults": list(map(str, faults)),
            }
            shards.write_receipt(path, receipt, revisions.resolved(ledgers))
        return Made(Tally(Counter(receipt["counts"]), set(receipt["arithmetic"])), receipt["faults"], reused)

    def _key(self, inputs: list[Input]) -> str:
        """A hash of the job and of the content, wherever the files lie and whenever they were copied."""
        content = hashlib.sha256()
        if inputs[0].format == "pubmed":
            for item in inputs:
                content.update(item.file.sha256() + item.source.encode())
        else:  # a document may be made of several files, as in brat
            for document in read_inputs(inputs, self.options, lambda _: content.update(b"fault")):
                content.update(repr(document).encode())
        return digest(self.job, content.hexdigest())
