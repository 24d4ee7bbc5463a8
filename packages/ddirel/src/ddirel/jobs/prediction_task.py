"""A saved model as a job: a batch of documents in, their predictions out."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ddirel.data.document import Document
from ddirel.data.provenance import files_digest
from ddirel.jobs.workers import Workers
from ddirel.pipeline.extractor import Extractor, chunks, load
from ddirel.settings import FORMAT, Hardware
from ontoembed import InputError


@dataclass
class Tally:
    """What has been predicted so far."""

    counts: Counter[str] = field(default_factory=Counter)
    arithmetic: set[str] = field(default_factory=set)
    """The devices and number formats that were used. They round differently."""

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.arithmetic |= other.arithmetic


class Batch(NamedTuple):
    documents: list[Document]
    faults: list[InputError]
    tally: Tally


@dataclass
class Predictor:
    model: Path
    hardware: Hardware
    choices: dict[str, Any]
    """The options of `Extractor.stream`."""
    digest: str = ""
    """If set, the model must have this `model_digest`."""

    @cached_property
    def _extractor(self) -> Extractor:
        extractor = load(self.model, **vars(self.hardware))
        if self.digest:
            _ = extractor.tagger  # now, and not after the check
            if model_digest(self.model) != self.digest:
                raise InputError(f"{self.model} has changed, or differs between machines. Give all the same model.")
        return extractor

    def __call__(self, documents: list[Document]) -> Batch:
        faults: list[InputError] = []
        before = self._extractor.counts.copy()
        results = list(self._extractor.relate(documents, on_error=faults.append, **self.choices))
        counts = self._extractor.counts - before + Counter(relations=sum(len(d.relations or ()) for d in results))
        return Batch(results, faults, Tally(counts, self._arithmetic()))

    def _arithmetic(self) -> set[str]:
        if "torch" not in sys.modules:
            return set()
        from ddirel.nn.hardware import placement

        device, dtype = placement(self.hardware.device, self.hardware.precision)
        return {f"{str(dtype).removeprefix('torch.')} on {device.type}"}


def predicted(
    documents: Iterable[Document], workers: Workers[Any, Any], on_error: Callable[[InputError], None], tally: Tally
) -> Iterator[Document]:
    """The predictions in order. The batches are the same for any number of workers, and so are the results."""
    for batch in workers.map(chunks(documents)):
        for fault in batch.faults:
            on_error(fault)
        tally.add(batch.tally)
        yield from batch.documents


def model_digest(folder: Path) -> str:
    """Of the model's own files, less its card."""
    names = [name for name in FORMAT.read(folder)["files"] if name != "README.md"]
    return files_digest(folder / name for name in [*names, f"{FORMAT.package}.json"])
