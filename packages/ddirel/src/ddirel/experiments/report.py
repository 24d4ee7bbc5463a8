"""An experiment's report: as data, as a table, and as a page."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ddirel.data.document import Document
from ddirel.experiments.error_analysis import Trials, analyse
from ddirel.experiments.statistics import paired_test, spread
from ddirel.results.pages import render

NOTE = (
    "F1 is on the test documents, over seeds. The difference and p are against the first variant with results; p is "
    "from a paired permutation test over documents, and does not cover the luck of the seeds, which sd shows. Choose "
    "settings by the held-out F1."
)
_PER_DOCUMENT = ("counts", "annotated", "predicted")


def build_report(
    name: str, results: Mapping[str, Trials], test: Sequence[Document], compared: Sequence[str] = ()
) -> dict[str, Any]:
    """`compared` names the two variants of the error analysis: by default the first, and the best of the others."""
    finished = {key: good for key, trials in results.items() if (good := [t for t in trials if "error" not in t])}
    variants: dict[str, dict[str, Any]] = {
        key: {"trials": [{k: v for k, v in trial.items() if k not in _PER_DOCUMENT} for trial in trials]}
        for key, trials in results.items()
    }
    baseline = next(iter(finished), "")
    for key, trials in finished.items():
        variants[key] |= {
            "f1": spread([trial["scores"]["relations"]["f1"] for trial in trials]),
            "detection_f1": spread([trial["scores"]["detection"]["f1"] for trial in trials]),
            "held_out_f1": spread([trial["held_out_f1"] for trial in trials]),
        }
        if key != baseline:
            variants[key]["difference"] = variants[key]["f1"]["mean"] - variants[baseline]["f1"]["mean"]
            variants[key]["p"] = paired_test(*([t["counts"] for t in finished[k]] for k in (baseline, key)))
    if not compared and len(finished) > 1:
        compared = [baseline, max(list(finished)[1:], key=lambda key: variants[key]["f1"]["mean"])]
    possible = compared and all(key in finished for key in compared)
    return {
        "name": name,
        "variants": variants,
        "failed": sum(map(len, results.values())) - sum(map(len, finished.values())),
        "errors": analyse(test, compared, *(finished[key] for key in compared)) if possible else None,
    }


def table(report: Mapping[str, Any]) -> list[list[str]]:
    """A header, and a row for each variant."""
    rows = [["variant", "trials", "F1 min", "mean", "max", "sd", "difference", "p", "detection F1", "held-out F1"]]
    for name, variant in report["variants"].items():
        failed = sum("error" in trial for trial in variant["trials"])
        count = f"{len(variant['trials']) - failed}" + (f" ({failed} failed)" if failed else "")
        numbers = [
            *(variant.get("f1", {}).get(key) for key in ("min", "mean", "max", "sd")),
            *(variant.get(key) for key in ("difference", "p")),
            *(variant.get(key, {}).get("mean") for key in ("detection_f1", "held_out_f1")),
        ]
        rows.append([name, count, *("-" if number is None else f"{number:.4f}" for number in numbers)])
    return rows


def page(report: Mapping[str, Any]) -> str:
    curves = [
        (number, trial["history"])
        for number, variant in enumerate(report["variants"].values())
        for trial in variant["trials"]
        if trial.get("history")
    ]
    charts = [_chart(*what, curves) for what in (("Held-out F1", "f1"), ("Training loss", "loss")) if curves]
    return render("experiment.html", report=report, table=table(report), note=NOTE, charts=charts)


def _chart(title: str, key: str, curves: Sequence[tuple[int, Sequence[Mapping[str, float]]]]) -> dict[str, Any]:
    """Lines and ticks in the coordinates of the template's SVG."""
    values = [record[key] for _, history in curves for record in history]
    low, high = np.floor(min(values) * 10) / 10, np.floor(max(values) * 10 + 1) / 10
    epochs = max(2, *(len(history) for _, history in curves))

    def x(epoch: float) -> int:
        return round(50 + 350 * (epoch - 1) / (epochs - 1))

    def y(value: float) -> int:
        return round(float(222 - 195 * (value - low) / (high - low)))

    return {
        "title": title,
        "levels": [(y(level), f"{level:.2f}") for level in np.linspace(low, high, 6)],
        "epochs": [(x(epoch), epoch) for epoch in range(1, epochs + 1, epochs // 12 + 1)],
        # The first point is there twice, so that a single epoch shows as a dot.
        "lines": [(n, " ".join(f"{x(r['epoch'])},{y(r[key])}" for r in [own[0], *own])) for n, own in curves],
    }
