"""The figures of an evaluation, as a table, as JSON and in words."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any, NamedTuple

from ontoembed.evaluation.concept_map import ConceptMap
from ontoembed.ontology.model import Ontology

BASELINE = "popularity"


class Column(NamedTuple):
    key: str
    title: str
    better: str
    meaning: str


_MRR = "1 means always first, 0.5 is like always second, and 0.1 like always tenth."
COLUMNS = (
    Column(
        "hop_error",
        "Hop error",
        "lower",
        "Do the vectors put concepts that are 1 to 6 edges away in the right order? 0 is perfect, and 0.5 is guessing.",
    ),
    Column(
        "pool_error",
        "Pool error",
        "lower",
        "The same among random concepts, which are mostly far apart. It mainly shows whether central ones lie central.",
    ),
    Column(
        "neighbourhood",
        "Neighbours",
        "higher",
        "The share of the concepts linked to a concept that are among its ten nearest vectors.",
    ),
    Column(
        "parent_mrr",
        "Parent MRR",
        "higher",
        f"How early a hidden parent comes among the nearest vectors, as the mean reciprocal rank (MRR). {_MRR}",
    ),
    Column("relation_mrr", "Relation MRR", "higher", "The MRR of the target of a hidden edge that is not is_a."),
    Column("leaf_parent_mrr", "New: parent", "higher", "The MRR of an unseen concept's parents, from its text alone."),
    Column("leaf_relation_mrr", "New: relation", "higher", "The MRR of its other targets, from its text and parents."),
    Column(
        "suggest_parent_mrr",
        "Suggest: parent",
        "higher",
        "The MRR of a hidden parent in the list of `ontoembed suggest`, which also weighs names and the graph.",
    ),
    Column("suggest_relation_mrr", "Suggest: relation", "higher", "The same for the target of any other hidden edge."),
    Column("suggest_leaf_parent_mrr", "Suggest: new", "higher", "The same for the parents of an unseen concept."),
    Column("coverage", "Coverage", "", "The share of the concepts that have a vector."),
)


@dataclass(eq=False)
class Result:
    """One method's or one file's figures. `result["parent_mrr"]` is the mean over the seeds."""

    name: str
    dim: int | None = None
    metric: str | None = None
    values: dict[str, list[float]] = field(default_factory=dict)
    """Each figure's value for each seed or sample. `KEY_se` is the standard error of one value of `KEY`."""
    by_hop: list[list[float]] = field(default_factory=list)
    """For each path distance from 1: percentiles 10, 25, 50, 75 and 90 of the vectors' distance."""
    map: ConceptMap | None = None

    def add(self, figures: Mapping[str, float]) -> None:
        for key, value in figures.items():
            self.values.setdefault(key, []).append(value)

    def __getitem__(self, key: str) -> float:
        return fmean(self.values[key])

    def standard_error(self, key: str) -> float:
        """The larger of those from the sampled questions and from the repeats; NaN if neither is known."""
        values = self.values[key]
        errors = [self[f"{key}_se"]] if f"{key}_se" in self.values else []
        if len(values) > 1:
            errors.append(stdev(values) / len(values) ** 0.5)
        return max(errors, default=math.nan)

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "dim": self.dim,
            "metric": self.metric,
            **{key: round(self[key], 6) for key in self.values},
            "spread": {key: round(stdev(values), 6) for key, values in self.values.items() if len(values) > 1},
            "distance_by_hop": self.by_hop,
        }


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What `evaluate` found. `evaluation["oliv"]["hop_error"]` is a figure's mean over the seeds."""

    ontology: Ontology
    seeds: list[int]
    held_out: dict[str, int]
    """How many `parents`, `relations` and `leaves`, under the first seed."""
    results: dict[str, Result]
    later_sources: list[dict[str, Any]] | None = None
    """The files of the later release, if that gave the answers."""

    def __getitem__(self, name: str) -> Result:
        return self.results[name]

    def as_json(self) -> dict[str, Any]:
        """What `ontoembed evaluate --json` prints."""
        return {
            "sources": self.ontology.info.get("sources", []),
            "later_sources": self.later_sources,
            "concepts": len(self.ontology),
            "edges": len(self.ontology.edges),
            "seeds": self.seeds,
            "held_out": self.held_out,
            "results": [result.as_json() for result in self.results.values()],
        }

    def columns(self) -> list[Column]:
        """Those that some vectors have a figure for."""
        results = [result for name, result in self.results.items() if name != BASELINE]
        is_partial = any(min(result.values.get("coverage", [1])) < 1 for result in results)
        measured = [column for column in COLUMNS if any(column.key in result.values for result in results)]
        return [column for column in measured if is_partial or column.key != "coverage"]

    def verdict(self, column: Column) -> str:
        """In words, whether the best result leads the second by more than twice the standard error of the gap.

        Args:
            column: One of `columns()`.
        """
        rivals = [result for result in self.results.values() if column.key in result.values]
        if len(rivals) < 2 or not column.better:
            return ""
        best, second, *_ = sorted(rivals, key=lambda result: result[column.key], reverse=column.better == "higher")
        error = math.hypot(best.standard_error(column.key), second.standard_error(column.key))
        if math.isnan(error):
            return f"{best.name} is ahead of {second.name}, but one sample cannot tell whether that is luck."
        if abs(best[column.key] - second[column.key]) > 2 * error:
            return f"{best.name} is best, by more than the luck of the sample would explain."
        return f"{best.name} and {second.name} are too close to tell apart."

    def table(self) -> Iterator[list[str]]:
        """A heading, then one row per figure, with a column per result."""
        yield ["", *self.results]
        for column in self.columns():
            title = f"{column.title} ({column.better} is better)" if column.better else column.title
            yield [title, *(_cell(result, column.key) for result in self.results.values())]
        yield ["Dimensions", *(str(result.dim or "-") for result in self.results.values())]
        if any(result.metric not in (None, "cosine") for result in self.results.values()):
            yield ["Metric", *(result.metric or "-" for result in self.results.values())]
        if any("seconds" in result.values for result in self.results.values()):
            yield ["Training (s)", *(_cell(result, "seconds", 1) for result in self.results.values())]


def _cell(result: Result, key: str, digits: int = 3) -> str:
    values = result.values.get(key, [])
    spread = f" ±{stdev(values):.{digits}f}" if len(values) > 1 else ""
    return f"{result[key]:.{digits}f}{spread}" if values else "-"
