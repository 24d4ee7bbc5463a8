"""`predict`: from files to files, on any number of workers."""

import json
import logging
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ddirel.corpus import shards as folders
from ddirel.corpus.reading import check_options, find_inputs, read_corpus, read_inputs
from ddirel.corpus.writing import check_output, output_format, write_corpus
from ddirel.data.document import Document
from ddirel.data.provenance import code_digest
from ddirel.formats.builtin import OF_RELATIONS
from ddirel.jobs.prediction_task import Predictor, Tally, model_digest, predicted
from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.shard_lock import claimed
from ddirel.jobs.sharding import ShardMaker, plan
from ddirel.jobs.workers import started
from ddirel.pipeline.extractor import check_use
from ddirel.settings import FORMAT, Hardware
from ontoembed import InputError
from ontoembed.core.progress import track
from ontoembed.core.settings import build_settings, take_options
from ontoembed.io.atomic import StrPath, check_apart

log = logging.getLogger(__name__)
_CHOICES = ("min_probability", "type_map", "find_mentions")


def predict(
    model: StrPath,
    corpus: StrPath | Iterable[StrPath],
    output: StrPath | None = None,
    format: str | None = None,
    shards: StrPath | None = None,
    part: str = "all",
    **options: Any,
) -> dict[str, int]:
    """Find the relations in files, folders or zips with a saved model, and write them as `write_corpus` does.

    The folder `shards` keeps the predictions file by file, so that the same call resumes; then `output` is written only
    if it or `format` is given. `options` are `workers` and `ray`, and those of `load`, `Extractor.stream` and
    `read_corpus`. Returns the numbers of `relations`, of documents with mentions `given` and `tagged`, and of `faults`:
    documents or files that were left out, each with a warning.
    """
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
    where = build_settings(WorkerSettings, take_options(options, WorkerSettings), "predict")
    hardware = build_settings(Hardware, take_options(options, Hardware), "predict")
    choices = {name: options.pop(name, None) for name in _CHOICES}
    check_options(options)
    chosen, wanted = output_format(output, format), not shards or output or format
    check_output(output, chosen)
    if output:
        kept = [Path(shards) / folders.MANIFEST, *Path(shards).glob(f"*{folders.SUFFIX}")] if shards else []
        check_apart(output, [model, *paths, *kept])
    check_use(FORMAT.read(model), choices["min_probability"])
    shared = shards or where != WorkerSettings()
    predictor = Predictor(Path(model).absolute(), hardware, choices, model_digest(Path(model)) if shared else "")
    run = _Run(predictor, where, options, paths, part)
    if shards:
        run.into_shards(Path(shards).absolute())
        if wanted:
            write_corpus(run.merged(shards, chosen.name in OF_RELATIONS), output, chosen.name)
    else:
        with closing(run.streamed()) as documents:
            write_corpus(documents, output, chosen.name)
    return run.report()


class _Run:
    def __init__(
        self, predictor: Predictor, where: WorkerSettings, options: dict[str, Any], paths: list[StrPath], part: str
    ) -> None:
        self._predictor, self._where, self._options, self._paths = predictor, where, options, paths
        self._gpu, self._tally = predictor.hardware.device != "cpu", Tally()
        # Workers on other machines start in other folders.
        self._inputs = find_inputs([Path(path).absolute() for path in paths] if where.ray else paths, part, self._fault)

    def streamed(self) -> Generator[Document, None, None]:
        """This process reads and writes, and the workers get batches."""
        documents = read_inputs(self._inputs, self._options, self._fault)
        with started(self._predictor, self._where, self._gpu) as workers:
            yield from track(predicted(documents, workers, self._fault, self._tally), "Predicting", None)
        self._check_any()

    def into_shards(self, folder: Path) -> None:
        shards, predictor = plan(self._inputs), self._predictor
        settings = {"precision": predictor.hardware.precision} | predictor.choices | self._options
        given = {name: value for name, value in settings.items() if value not in (None, {}, ()) and value is not False}
        job = json.loads(json.dumps({"model": predictor.digest, "ddirel_build": code_digest("ddirel")} | given))
        maker, reused = ShardMaker(folder, job, predictor, self._options), 0
        names = {shard.name: [item.name for item in shard.inputs] for shard in shards}
        with claimed(folder, job, names), started(maker, self._where, self._gpu) as workers:
            for made in track(maker.all(shards, workers), "Predicting", len(shards)):
                self._tally.add(made.tally)
                reused += made.reused
                for message in made.faults:
                    self._fault(message)
            self._check_any()
            folders.write_manifest(folder, job, names, self._tally.counts)
        log.info(f"Shards in {folder}: {len(shards) - reused:,} made, {reused:,} there already.")

    def merged(self, folder: StrPath, related: bool) -> Iterator[Document]:
        """The documents of the shards. Those that later files revise or delete are no longer counted."""
        self._tally.counts["relations"] = 0
        for document in read_corpus(folder, related=related):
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

    def _fault(self, error: InputError | str) -> None:
        self._tally.counts["faults"] += 1
        log.warning(str(error))

    def _check_any(self) -> None:
        if not self._tally.counts["given"] + self._tally.counts["tagged"]:
            raise InputError(f"No document could be read from {', '.join(map(str, self._paths))}.")
