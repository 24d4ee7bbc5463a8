"""`experiment`: runs every trial of a plan and writes the report."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ddirel.corpus.split import annotated
from ddirel.data.provenance import digest
from ddirel.experiments.plan import Plan, read_plan
from ddirel.experiments.report import build_report, page
from ddirel.experiments.trials import Trial, Trials
from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.workers import started
from ddirel.knowledge.combined import Knowledge
from ontoembed import InputError, SettingError
from ontoembed.core.settings import build_settings
from ontoembed.io.atomic import StrPath, check_writable
from ontoembed.io.shell import output as written

log = logging.getLogger(__name__)


def experiment(
    file: StrPath,
    output: StrPath | None = None,
    data: StrPath | None = None,
    compare: Sequence[str] = (),
    workers: int | None = None,
    ray: str | None = None,
) -> dict[str, Any]:
    """Run the trials that a TOML file describes, and return the report.

    The folder `output` (by default NAME.results) gets the trials, report.json and report.html. `data` is where the
    file's paths start. `compare` names two variants for the error analysis. `workers` trials run at
    once, on this machine or on `ray`: "local", "auto" or an address.
    """
    where = build_settings(WorkerSettings, {"workers": workers, "ray": ray}, "experiment")
    plan = read_plan(Path(file), Path(data) if data else None)
    if compare and not len(compare) == len(set(compare) & plan.variants.keys()) == 2:
        raise SettingError(f"compare takes two of the variants: {', '.join(map(repr, plan.variants))}.")
    folder = Path(output or f"{plan.name}.results")
    check_writable(folder, folder=True)
    if not (folder / "trials").is_dir() and any(folder.glob("report.*")):
        raise SettingError(f"{folder} holds a report that is not an experiment's. Name a new folder.")
    training = annotated(plan.corpus, "training")
    test = annotated(plan.test, "evaluation") if plan.test else annotated(plan.corpus, "test")
    seen = {document.fingerprint for document in training}
    if all(document.fingerprint in seen for document in test):
        raise InputError(f"{file}: the test documents are the training documents. Name others as test.")
    (folder / "trials").mkdir(parents=True, exist_ok=True)
    results = _results(plan, Trials(training, test, folder.absolute() / "trials"), where)
    report = build_report(plan.name, results, test, compare)
    for name, content in (("report.json", json.dumps(report, indent=1)), ("report.html", page(report))):
        with written(folder / name) as stream:
            stream.write(content)
    log.info(f"Wrote {folder / 'report.html'} and report.json.")
    return report


def _results(plan: Plan, trials: Trials, where: WorkerSettings) -> dict[str, list[dict[str, Any]]]:
    """By variant, a result for each seed. Variants that are the same under two names are run once."""
    keys = {name: digest(vars(variant)) for name, variant in plan.variants.items()}
    distinct = {key: name for name, key in reversed(keys.items())}
    wanted = [(name, seed) for name, key in keys.items() if distinct[key] == name for seed in plan.seeds]

    def announced() -> Iterator[Trial]:
        for number, (name, seed) in enumerate(wanted, 1):
            log.info(f"Trial {number} of {len(wanted)}: {name}, seed {seed}")
            yield plan.variants[name], seed

    if where != WorkerSettings():
        for ontology in dict.fromkeys(variant.ontology for variant in plan.variants.values()):
            with suppress(Exception):  # each trial that needs it will fail, and say why
                Knowledge.open(ontology)  # embedded here, so that the workers all find the same vectors in the cache
    gpu = any(variant.options.get("device") != "cpu" for variant in plan.variants.values())
    with started(trials, where, gpu) as workers:
        done = {wanted[number]: result for number, result in workers.as_completed(announced())}
    return {name: [done[distinct[key], seed] for seed in plan.seeds] for name, key in keys.items()}
