"""An experiment's report, as data."""

from collections.abc import Mapping, Sequence
from typing import Any

from ddirel.data.document import Document
from ddirel.experiments.error_analysis import Results, analyse_errors
from ddirel.experiments.statistics import paired_test, spread

_PER_DOCUMENT = ("counts", "annotated", "predicted")


def build_report(
    name: str, results: Mapping[str, Results], test: Sequence[Document], compared: Sequence[str] = ()
) -> dict[str, Any]:
    """`compared` names the two variants of the error analysis: by default the first, and the best of the others."""
    finished = {variant: [trial for trial in trials if "error" not in trial] for variant, trials in results.items()}
    finished = {variant: trials for variant, trials in finished.items() if trials}
    variants: dict[str, dict[str, Any]] = {
        variant: {"trials": list(map(_without_documents, trials))} for variant, trials in results.items()
    }
    baseline = next(iter(finished), None)
    for variant, trials in finished.items():
        summary = variants[variant]
        summary["f1"] = spread([trial["scores"]["relations"]["f1"] for trial in trials])
        summary["detection_f1"] = spread([trial["scores"]["detection"]["f1"] for trial in trials])
        summary["held_out_f1"] = spread([trial["held_out_f1"] for trial in trials])
        if baseline is not None and variant != baseline:
            summary["difference"] = summary["f1"]["mean"] - variants[baseline]["f1"]["mean"]
            summary["p"] = paired_test(_counts(finished[baseline]), _counts(trials))
    if not compared and len(finished) > 1:
        first, *others = finished
        compared = [first, max(others, key=lambda variant: variants[variant]["f1"]["mean"])]
    errors = None
    if compared and all(variant in finished for variant in compared):
        errors = analyse_errors(test, compared, finished[compared[0]], finished[compared[1]])
    return {
        "name": name,
        "test_documents": len(test),
        "baseline": baseline,
        "variants": variants,
        "failed": sum(map(len, results.values())) - sum(map(len, finished.values())),
        "errors": errors,
    }


def _without_documents(trial: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in trial.items() if key not in _PER_DOCUMENT}


def _counts(trials: Results) -> list[Any]:
    return [trial["counts"] for trial in trials]
