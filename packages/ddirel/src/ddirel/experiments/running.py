"""`experiment`: runs every trial of a plan and writes the report."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ddirel.examples import annotated
from ddirel.experiments.plan import read_plan
from ddirel.experiments.report import build_report, page
from ddirel.experiments.trials import Trials
from ontoembed import InputError, SettingError
from ontoembed.support.atomic import StrPath, atomic_file, check_writable

log = logging.getLogger(__name__)


def experiment(
    file: StrPath, output: StrPath | None = None, data: StrPath | None = None, compare: Sequence[str] = ()
) -> dict[str, Any]:
    """Run the trials that a TOML file describes, and return the report.

    The folder `output` (by default NAME.results) gets the trials, report.json and report.html. `data` is where the
    file's paths start. `compare` names two variants for the error analysis.
    """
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
    trials = Trials(training, test, folder / "trials")
    results: dict[str, list[dict[str, Any]]] = {name: [] for name in plan.variants}
    for name, variant in plan.variants.items():
        for seed in plan.seeds:
            number = sum(map(len, results.values())) + 1
            log.info(f"Trial {number} of {len(plan.variants) * len(plan.seeds)}: {name}, seed {seed}")
            results[name].append(trials.result(variant, seed))
    report = build_report(plan.name, results, test, compare)
    for name, content in (("report.json", json.dumps(report, indent=1)), ("report.html", page(report))):
        with atomic_file(folder / name) as staged:
            staged.write_text(content, encoding="utf-8")
    log.info(f"Wrote {folder / 'report.html'} and report.json.")
    return report
