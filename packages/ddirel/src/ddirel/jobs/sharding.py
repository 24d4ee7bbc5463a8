"""Makes shards: each once, from its own inputs."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ddirel.corpus import shards
from ddirel.corpus.reading import Reader
from ddirel.corpus.revisions import latest_records
from ddirel.data.document import Document
from ddirel.data.provenance import digest
from ddirel.jobs.prediction_task import PredictedBatch, Predictor, Tally
from ddirel.jobs.shard_plan import Shard
from ddirel.jobs.shard_writer import ShardWriter
from ddirel.jobs.workers import Workers
from ddirel.pipeline.texts import chunks
from ontoembed import InputError, OutputError
from ontoembed.io.input_file import InputFile

RESULTS_VERSION = 1
"""Raise it when the same model, settings and files give other predictions, so that shards are not mixed."""
_LARGEST_SHARE = 0.6
"""Of a worker's part of the input. With a shard that is larger, the other workers would wait for it at the end."""


class ShardReport(NamedTuple):
    tally: Tally
    faults: list[str]
    reused: bool


@dataclass
class ShardMaker:
    """The job of making shards. A shard that is there, from the same content and settings, is left as it is."""

    folder: Path
    job: dict[str, Any]
    """What the results depend on, besides the inputs."""
    predictor: Predictor
    reader: Reader

    def __call__(self, task: Shard | list[Document]) -> ShardReport | PredictedBatch:
        return self._make(task, Workers(self.predictor)) if isinstance(task, Shard) else self.predictor(task)

    def make_all(self, plan: Sequence[Shard], workers: Workers[Any, Any]) -> Iterator[ShardReport]:
        """Each worker reads and writes whole shards. If there are too few to go round, all share each by batches."""
        sizes = [shard.size for shard in plan]
        if max(sizes, default=0) > _LARGEST_SHARE * sum(sizes) / workers.count:
            return (self._make(shard, workers) for shard in plan)
        return (report for _, report in workers.as_completed(plan))

    def _make(self, shard: Shard, workers: Workers[Any, Any]) -> ShardReport:
        if not shards.is_shard_folder(self.folder):
            raise OutputError(f"A worker cannot see {self.folder}. Name a folder that all machines share.")
        path = self.folder / shard.name
        hashes = [item.content_hash() for item in shard.inputs]
        # Ids and sources may be made from the names of files and folders.
        key = digest(self.job, hashes, [(item.file.stem, item.prefix, item.source) for item in shard.inputs])
        receipt = shards.read_receipt(path)
        reused = receipt.get("key") == key and receipt.get("sha256") == InputFile(path).sha256()
        if not reused:
            shards.receipt_path(path).unlink(missing_ok=True)
            receipt = {"key": key, "inputs": hashes, "format": shard.inputs[0].format.name}
            self._predict(shard, workers, receipt)
        return ShardReport(Tally(Counter(receipt["counts"]), set(receipt["arithmetic"])), receipt["faults"], reused)

    def _predict(self, shard: Shard, workers: Workers[Any, Any], receipt: dict[str, Any]) -> None:
        """Write the shard, and complete and write its receipt. Batches that an earlier run wrote are skipped."""
        path = self.folder / shard.name
        writer = ShardWriter(path, receipt["key"])
        reading_faults: list[InputError] = []
        records = [item.records() for item in shard.inputs]
        documents = self.reader.read(shard.inputs, reading_faults.append, records=records)
        done = sum(facts["documents"] + len(facts["faults"]) for facts in writer.batches)
        for batch in workers.map(chunks(itertools.islice(documents, done, None))):
            facts = {"counts": batch.tally.counts, "arithmetic": sorted(batch.tally.arithmetic)}
            writer.append(
                batch.documents, facts | {"documents": len(batch.documents), "faults": list(map(str, batch.faults))}
            )
        tally, faults = Tally(), list(map(str, reading_faults))
        for facts in writer.batches:
            tally.add(Tally(Counter(facts["counts"]), set(facts["arithmetic"])))
            faults += facts["faults"]
        receipt |= {"counts": tally.counts, "arithmetic": sorted(tally.arithmetic), "faults": faults}
        receipt["sha256"] = writer.finish()
        shards.write_receipt(path, receipt, latest_records(records))
