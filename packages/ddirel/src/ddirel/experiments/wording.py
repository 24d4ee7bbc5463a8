"""The report in words and as a table, for the shell and the page alike."""

from collections.abc import Mapping
from typing import Any

from ddirel.experiments.error_analysis import TIE

SIGNIFICANCE_LEVEL = 0.05
COLUMNS = {
    "variant": "A model with its settings. The first one with results is the baseline.",
    "trials": "How many times it was trained, each time from another random start (a seed).",
    "mean F1": (
        "F1 on the test documents, averaged over the trials. F1 runs from 0 to 1, and is high only if few reported "
        "relations are wrong and few annotated ones are missed."
    ),
    "lowest": "The F1 of the worst trial.",
    "highest": "The F1 of the best trial.",
    "sd": "The standard deviation of F1 between trials. A dash: there is only one trial.",
    "difference": "Its mean F1 less the baseline's. A dash: this is the baseline.",
    "p": (
        "How often two equally good variants would differ this much, by the luck of the test documents alone (a paired "
        f"permutation test). Below {SIGNIFICANCE_LEVEL} counts as significant. A dash: this is the baseline."
    ),
    "detection F1": "Mean F1 if a related pair counts as right whatever its label.",
    "held-out F1": "Mean F1 on training documents that were kept aside. Choose settings by this, and not by the test.",
}
FAILED_NOTE = "A row of dashes: every trial of that variant failed."


def table(report: Mapping[str, Any]) -> list[list[str]]:
    """A header, and a row for each variant."""
    rows = [list(COLUMNS)]
    for name, variant in report["variants"].items():
        failed = sum("error" in trial for trial in variant["trials"])
        trials = f"{len(variant['trials']) - failed}" + (f" ({failed} failed)" if failed else "")
        f1 = variant.get("f1", {})
        rows.append(
            [
                name,
                trials,
                *(_number(f1.get(statistic)) for statistic in ("mean", "min", "max", "sd")),
                _number(variant.get("difference"), "+.4f"),
                _number(variant.get("p")),
                _number(variant.get("detection_f1", {}).get("mean")),
                _number(variant.get("held_out_f1", {}).get("mean")),
            ]
        )
    return rows


def _number(value: float | None, style: str = ".4f") -> str:
    return "-" if value is None else format(value, style)


def legend(report: Mapping[str, Any]) -> dict[str, str]:
    """What each column means."""
    if all("f1" in variant for variant in report["variants"].values()):
        return COLUMNS
    return COLUMNS | {"trials": f"{COLUMNS['trials']} {FAILED_NOTE}"}


def verdicts(report: Mapping[str, Any]) -> list[str]:
    """For each variant but the baseline, whether it is better, and how sure that is."""
    baseline, variants = report["baseline"], report["variants"]
    return [
        f"{_significance(name, variant, baseline)} {_seed_luck(variant['f1'], variants[baseline]['f1'])}"
        for name, variant in variants.items()
        if "p" in variant
    ]


def _significance(name: str, variant: Mapping[str, Any], baseline: str) -> str:
    difference, p = variant["difference"], variant["p"]
    if not round(difference, 4):
        return f"{name} scores the same as {baseline}."
    comparison = f"{name} scores {abs(difference):.4f} {'higher' if difference > 0 else 'lower'} than {baseline}."
    if p < SIGNIFICANCE_LEVEL:
        return f"{comparison} That is significant: the luck of the test documents hardly explains it (p = {p:.4f})."
    return f"{comparison} That is not significant: the luck of the test documents could explain it (p = {p:.4f})."


def _seed_luck(f1: Mapping[str, Any], baseline: Mapping[str, Any]) -> str:
    if f1["sd"] is None or baseline["sd"] is None:
        return "One trial does not show how much the random start matters, so add seeds."
    if f1["min"] > baseline["max"] or f1["max"] < baseline["min"]:
        return "Every trial of the one beats every trial of the other."
    return "Their trials overlap, so other seeds may put them in another order."


def describe_group(title: str) -> str:
    """The heading of a group of the error analysis."""
    if title == TIE:
        return "Tie: for one variant or both, half of the seeds are right"
    return "Both are right" if title == "both" else f"{title[0].upper()}{title[1:]} is right"


def describe_votes(votes: Mapping[str, int]) -> str:
    """A variant's answer, with the number of its seeds for each where they disagree."""
    if len(votes) == 1:
        return next(iter(votes))
    return ", ".join(f"{answer} ({count} of {sum(votes.values())} seeds)" for answer, count in votes.items())
