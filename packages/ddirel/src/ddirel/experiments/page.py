"""The report as a page, with learning curves and marked sentences."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ddirel.experiments import wording
from ddirel.results.pages import render

_LEFT, _WIDTH, _BOTTOM, _HEIGHT = 50, 350, 222, 195
"""The plot's place in the template's SVG."""
_CHARTS = {"f1": "Held-out F1 (higher is better)", "loss": "Training loss (lower is better)"}
_MOST_TICKS = 12


class Curve(NamedTuple):
    variant: int
    title: str
    history: Sequence[Mapping[str, float]]


def render_page(report: Mapping[str, Any]) -> str:
    curves, without_epochs = [], []
    for number, (name, variant) in enumerate(report["variants"].items()):
        trials = [trial for trial in variant["trials"] if trial.get("history")]
        curves += [Curve(number, f"{name}, seed {trial['seed']}", trial["history"]) for trial in trials]
        if "f1" in variant and not trials:
            without_epochs.append(name)
    return render(
        "report.html",
        package=__package__,
        report=report,
        wording=wording,
        charts=[_chart(title, measure, curves) for measure, title in _CHARTS.items()] if curves else [],
        with_curves={curve.variant for curve in curves},
        without_epochs=without_epochs,
        mark_pair=_mark_pair,
    )


def _chart(title: str, measure: str, curves: Sequence[Curve]) -> dict[str, Any]:
    """Lines and ticks in the coordinates of the template's SVG."""
    values = [record[measure] for curve in curves for record in curve.history]
    low, high = np.floor(min(values) * 10) / 10, max(np.ceil(max(values) * 10), np.floor(min(values) * 10) + 1) / 10
    epochs = max(2, *(len(curve.history) for curve in curves))

    def x(epoch: float) -> int:
        return round(_LEFT + _WIDTH * (epoch - 1) / (epochs - 1))

    def y(value: float) -> int:
        return round(float(_BOTTOM - _HEIGHT * (value - low) / (high - low)))

    return {
        "title": title,
        "levels": [(y(level), f"{level:.2f}") for level in np.linspace(low, high, 6)],
        "epochs": [(x(epoch), epoch) for epoch in range(1, epochs + 1, epochs // _MOST_TICKS + 1)],
        "lines": [(curve, [(x(record["epoch"]), y(record[measure])) for record in curve.history]) for curve in curves],
    }


def _mark_pair(case: Mapping[str, Any]) -> list[tuple[str, bool]]:
    """A case's sentence in pieces, each with whether it belongs to one of the two mentions."""
    text, offset = case["sentence"], case["sentence_start"]
    spans = [(start - offset, end - offset) for mention in case["spans"] for start, end in mention]
    cuts = sorted({0, len(text), *itertools.chain(*spans)})
    return [
        (text[left:right], any(start <= left < end for start, end in spans)) for left, right in itertools.pairwise(cuts)
    ]
