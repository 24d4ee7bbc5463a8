"""`experiment`: runs every trial of a plan and writes the report."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ddirel.corpus.split import annotated
from ddirel.data.provenance import digest
from ddirel.experiments.page import render_page
from ddirel.experiments.plan import Plan, read_plan
from ddirel.experiments.report import build_report
from ddirel.experiments.trials import Trial, TrialRunner
from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.workers import start_workers
from ddirel.knowledge.combined import Knowledge
from ontoembed import InputError, SettingError
from ontoembed.core.settings import build_settings
from ontoembed.io import atomic
from ontoembed.io.atomic import StrPath
from ontoembed.io.protection import protect_inputs

log = logging.getLogger(__name__)


@protect_inputs()
def experiment(
    file: StrPath,
    output: StrPath | None = None,
    data: StrPath | None = None,
    compare: Sequence[str] = (),
    workers: int | None = None,
    ray: str | None = None,
) -> dict[str, Any]:
    """Train and score the variants that a TOML file describes, each with several seeds, and compare them.

    Args:
        file: The experiment file.
        output: The folder for the trials, report.json and report.html. By default NAME.results.
        data: Where the file's paths start. By default its own folder.
        compare: Two variants for the error analysis. By default the first, and the best of the others.
        workers: How many trials run at once.
        ray: Run them on Ray: "local", "auto" or a cluster's address.

    Returns:
        The content of report.json: the scores of the `variants`, the number of `failed` trials, and the `errors`.
    """
    where = build_settings(WorkerSettings, {"workers": workers, "ray": ray}, "experiment")
    plan = read_plan(Path(file), Path(data) if data else None)
    if compare and not len(compare) == len(set(compare) & plan.variants.keys()) == 2:
        raise SettingError(f"compare takes two of the variants: {', '.join(map(repr, plan.variants))}.")
    folder = Path(output or f"{plan.name}.results")
    atomic.check_writable(folder, folder=True)
    if not (folder / "trials").is_dir() and any(folder.glob("report.*")):
        raise SettingError(f"{folder} holds a report that is not an experiment's. Name a new folder.")
    training = annotated(plan.corpus, "training")
    test = annotated(plan.test, "evaluation") if plan.test else annotated(plan.corpus, "test")
    seen = {document.fingerprint for document in training}
    if all(document.fingerprint in seen for document in test):
        raise InputError(f"{file}: the test documents are the training documents. Name others as test.")
    (folder / "trials").mkdir(parents=True, exist_ok=True)
    results = _run_trials(plan, TrialRunner(training, test, folder.absolute() / "trials"), where)
    report = build_report(plan.name, results, test, compare)
    for name, content in (("report.json", json.dumps(report, indent=1)), ("report.html", render_page(report))):
        with atomic.output(folder / name) as stream:
            stream.write(content)
    log.info(f"Wrote {folder / 'report.html'} and report.json.")
    return report


def _run_trials(plan: Plan, runner: TrialRunner, where: WorkerSettings) -> dict[str, list[dict[str, Any]]]:
    """By variant, a result for each seed. Variants that are the same under two names are run once."""
    first_names: dict[str, str] = {}
    run_as = {name: first_names.setdefault(digest(vars(variant)), name) for name, variant in plan.variants.items()}
    wanted = [(name, seed) for name in first_names.values() for seed in plan.seeds]

    def announce_trials() -> Iterator[Trial]:
        for number, (name, seed) in enumerate(wanted, 1):
            log.info(f"Trial {number} of {len(wanted)}: {name}, seed {seed}")
            yield plan.variants[name], seed

    if where != WorkerSettings():
        for ontology in dict.fromkeys(variant.ontology for variant in plan.variants.values()):
            with suppress(Exception):  # each trial that needs it will fail, and say why
                Knowledge.open(ontology)  # embedded here, so that the workers all find the same vectors in the cache
    may_use_gpu = any(variant.options.get("device") != "cpu" for variant in plan.variants.values())
    with start_workers(runner, where, may_use_gpu) as workers:
        results = {wanted[number]: result for number, result in workers.as_completed(announce_trials())}
    return {name: [results[run_as[name], seed] for seed in plan.seeds] for name in plan.variants}
