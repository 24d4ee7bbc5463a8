"""`predict`: from files to files, on any number of workers."""

import itertools
import json
import logging
import os
from collections.abc import Generator, Iterable, Mapping
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from ddirel.corpus.reading import Reader
from ddirel.corpus.repeats import check_repeats
from ddirel.corpus.shards import MANIFEST, SUFFIX, list_shards, write_manifest
from ddirel.corpus.writing import check_output, output_format, write_corpus
from ddirel.data.document import Document
from ddirel.data.provenance import digest
from ddirel.jobs.pools import affordable_workers
from ddirel.jobs.prediction_task import Predictor, Tally, model_digest
from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.shard_lock import open_shard_folder
from ddirel.jobs.sharding import RESULTS_VERSION, ShardMaker
from ddirel.jobs.workers import Workers, start_workers
from ddirel.mentions.names import read_names
from ddirel.pipeline.extractor import check_use
from ddirel.pipeline.loading import load_knowledge
from ddirel.pipeline.texts import chunks
from ddirel.settings import FORMAT, Hardware
from ontoembed import InputError
from ontoembed.core.progress import track
from ontoembed.core.settings import build_settings
from ontoembed.io.atomic import StrPath
from ontoembed.io.protection import note_input, protect_inputs

log = logging.getLogger(__name__)
INPUT_BYTES_PER_WORKER = 1 << 20
"""Less than this is done before another process has loaded the model."""


@protect_inputs()
def predict(
    model: StrPath,
    corpus: StrPath | Iterable[StrPath],
    output: StrPath | None = None,
    format: str | None = None,
    shards: StrPath | None = None,
    part: str = "all",
    *,
    min_probability: float | None = None,
    type_map: Mapping[str, str] | None = None,
    find_mentions: bool = False,
    negated: bool = False,
    names: StrPath | Iterable[str] | Mapping[str, str] | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    precision: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> dict[str, int]:
    """Find the relations in files, folders or zips with a saved model, and write them.

    Args:
        model: The model's folder.
        corpus: A file, a folder or a zip, or several of them.
        output: Where to write, as for `write_corpus`; None is standard output.
        format: The name of the writer, as for `write_corpus`.
        shards: A folder that keeps the predictions file by file, so that the same call resumes. The whole result is
            then written only if `output` or `format` is given.
        part: train, dev, test or all, of a corpus that has parts.
        min_probability: Replaces the threshold that training chose. Higher gives fewer, surer relations.
        type_map: Renames the input's entity types to the model's. A type that is mapped to "-" is left out.
        find_mentions: Ignore the input's mentions, and find them anew.
        negated: Also give the statements that two things are not related, marked as `negated`.
        names: Names that are always mentions: a file with one a line, a list, or the entity type of each. The type
            "-" marks one that never is.
        input_format: The name of the reader; by default each file's content chooses it.
        encoding: Of the input, if it is not UTF-8.
        device: auto, cpu or cuda.
        precision: auto, fp32, bf16 or int8.
        workers: How many processes work at once. By default one, or for a large input one for each core.
        ray: "local" starts a private Ray cluster; "auto" or "HOST:PORT" joins one.
        **options: The readers' settings, such as `text_column`.

    Returns:
        The numbers of `relations`, of documents with mentions `given` and `tagged`, and of `faults`: documents or
        files that were left out, each with a warning.
    """
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
    where = build_settings(WorkerSettings, {"workers": workers, "ray": ray}, "predict")
    hardware = build_settings(Hardware, {"device": device, "precision": precision}, "predict")
    reader = Reader(part, input_format, encoding, options)
    writer = output_format(output, format)
    check_output(output, writer)
    for path in [model, *([Path(shards, MANIFEST), *Path(shards).glob(f"*{SUFFIX}")] if shards else [])]:
        note_input(path)
    if isinstance(names, str | os.PathLike):
        note_input(names)
    check_use(FORMAT.read(model), min_probability)
    choices = {"min_probability": min_probability, "type_map": type_map, "find_mentions": find_mentions}
    choices |= {"negated": negated, "names": None if names is None else read_names(names)}
    run = _Run(Predictor(Path(model).absolute(), hardware, choices), where, reader, paths)
    if shards:
        run.make_shards(Path(shards).absolute())
    if output or format or not shards:
        knowledge = load_knowledge(model) if writer.takes_knowledge else None
        related = writer.relations_only
        with closing(run.read_shards(Path(shards), related) if shards else run.stream(related)) as documents:
            write_corpus(documents, output, writer.name, knowledge)
    return run.report()


class _Run:
    def __init__(self, predictor: Predictor, where: WorkerSettings, reader: Reader, paths: list[StrPath]) -> None:
        self._predictor, self._reader, self._paths = predictor, reader, paths
        self._tally = Tally()
        # Workers on other machines start in other folders.
        self._inputs = reader.find([Path(path).absolute() for path in paths] if where.ray else paths, self._fault)
        self._may_use_gpu = predictor.hardware.device != "cpu"
        self._busy_workers = sum(item.size for item in self._inputs) // INPUT_BYTES_PER_WORKER
        """How many workers the input has enough for."""
        if where == WorkerSettings() and self._busy_workers > 1:
            where = WorkerSettings(workers=min(self._busy_workers, affordable_workers(self._may_use_gpu)))
        self._where = where

    def stream(self, related_only: bool) -> Generator[Document, None, None]:
        """This process reads and writes, and the workers get batches. Those are the same for any number of them."""
        predictor = replace(self._predictor, related_only=related_only)
        if self._where.ray or (self._where.workers or 1) > 1:
            predictor.digest = model_digest(predictor.model)
        documents = check_repeats(self._reader.read(self._inputs, self._fault), drop=True)
        with self._start(predictor) as workers:
            # With an empty batch, each worker loads the model while the first real one is read.
            first_batches: list[list[Document]] = [[]] * min(self._busy_workers, workers.count)
            for batch in track(workers.map(itertools.chain(first_batches, chunks(documents))), "Predicting", None):
                self._count(batch.tally, batch.faults)
                yield from batch.documents
        self._check_any()

    def make_shards(self, folder: Path) -> None:
        predictor = replace(self._predictor, digest=model_digest(self._predictor.model))
        job = _describe_job(predictor, self._reader)
        maker, reused = ShardMaker(folder, job, predictor, self._reader), 0
        with open_shard_folder(folder, job, self._inputs) as plan, self._start(maker) as workers:
            for report in track(maker.make_all(plan, workers), "Predicting", len(plan)):
                self._count(report.tally, report.faults)
                reused += report.reused
            self._check_any()
            write_manifest(folder, job, {shard.name: shard.paths for shard in plan}, self._tally.counts)
        log.info(f"Shards in {folder}: {len(plan) - reused:,} made, {reused:,} there already.")

    def read_shards(self, folder: Path, related_only: bool) -> Generator[Document, None, None]:
        """The documents of the shards. Those that later files revise or delete are no longer counted."""
        self._tally.counts["relations"] = 0
        for document in check_repeats(Reader().read(list_shards(folder), None, related_only), drop=True):
            self._tally.counts["relations"] += len(document.relations or ())
            yield document

    def report(self) -> dict[str, int]:
        counts = {name: self._tally.counts[name] for name in ("relations", "given", "tagged", "faults")}
        log.info(
            "Relations: {relations:,}. Documents with mentions given: {given:,}; tagged: {tagged:,}.".format(**counts)
        )
        if len(kinds := self._tally.arithmetic) > 1:
            log.warning(f"The machines computed in {' and '.join(sorted(kinds))}, which round differently.")
        if counts["faults"]:
            log.warning(f"Faulty documents or files that were left out: {counts['faults']:,}.")
        return counts

    def _start(self, job: Predictor | ShardMaker) -> AbstractContextManager[Workers[Any, Any]]:
        return start_workers(job, self._where, self._may_use_gpu)

    def _count(self, tally: Tally, faults: Iterable[InputError | str]) -> None:
        self._tally.add(tally)
        for fault in faults:
            self._fault(fault)

    def _fault(self, error: InputError | str) -> None:
        self._tally.counts["faults"] += 1
        log.warning(str(error))

    def _check_any(self) -> None:
        if not self._tally.counts["given"] + self._tally.counts["tagged"]:
            raise InputError(f"No document could be read from {', '.join(map(str, self._paths))}.")


def _describe_job(predictor: Predictor, reader: Reader) -> dict[str, Any]:
    """All that shards depend on besides their inputs, as it is after a trip through JSON. Defaults are left out."""
    settings = {"precision": predictor.hardware.precision, **predictor.choices, **reader.options}
    settings |= {"input_format": reader.input_format, "encoding": reader.encoding}
    settings["names"] = settings["names"] and digest(settings["names"])
    given = {name: value for name, value in settings.items() if value not in (None, {}, ()) and value is not False}
    job = {"results_version": RESULTS_VERSION, "model": predictor.digest, **given}
    return dict(json.loads(json.dumps(job, default=dict)))
