"""A saved model as a job: a batch of documents in, their predictions out."""

import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ddirel.data.document import Document
from ddirel.data.provenance import files_digest
from ddirel.mentions.names import NameList
from ddirel.pipeline.extractor import Extractor
from ddirel.pipeline.loading import load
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


class PredictedBatch(NamedTuple):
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
    related_only: bool = False
    """Give back only the documents that have a relation, which spares linking and sending the others."""

    @cached_property
    def _extractor(self) -> Extractor:
        extractor = load(self.model, **vars(self.hardware))
        if self.digest:
            _ = extractor.tagger  # it is read on first use, which must come before the check
            if model_digest(self.model) != self.digest:
                raise InputError(f"{self.model} has changed, or differs between machines. Give all the same model.")
        return extractor

    @cached_property
    def _options(self) -> dict[str, Any]:
        """The choices, with the user's names indexed once for all batches."""
        if not self.choices.get("names"):
            return self.choices
        return self.choices | {"names": NameList.for_types(self.choices["names"], self._extractor.schema.entity_types)}

    def __call__(self, documents: list[Document]) -> PredictedBatch:
        faults: list[InputError] = []
        before = self._extractor.counts.copy()
        all_mentions = not self.related_only
        results = list(
            self._extractor.relate(documents, on_error=faults.append, all_mentions=all_mentions, **self._options)
        )
        counts = self._extractor.counts - before
        counts["relations"] = sum(len(document.relations or ()) for document in results)
        if self.related_only:
            results = [document for document in results if document.relations]
        return PredictedBatch(results, faults, Tally(counts, self._arithmetic()))

    def _arithmetic(self) -> set[str]:
        if "torch" not in sys.modules:
            return set()
        from ddirel.nn.hardware import placement

        device, dtype = placement(self.hardware.device, self.hardware.precision)
        return {f"{str(dtype).removeprefix('torch.')} on {device.type}"}


def model_digest(folder: Path) -> str:
    """Of the model's own files, less its card."""
    names = [name for name in FORMAT.read(folder)["files"] if name != "README.md"]
    return files_digest(folder / name for name in [*names, f"{FORMAT.package}.json"])
