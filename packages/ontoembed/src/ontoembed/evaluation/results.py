"""What an evaluation found, as a table or as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any, NamedTuple

from ontoembed.core.matrices import Dense
from ontoembed.ontology.model import Ontology

BASELINE = "popularity"


class Column(NamedTuple):
    key: str
    title: str
    better: str
    meaning: str


COLUMNS = (
    Column("hop_error", "Hop error", "lower", "Ordering of concepts 1 to 6 steps away. 0 is perfect, 0.5 is chance."),
    Column("pool_error", "Pool error", "lower", "The same among random concepts. It mostly measures centrality."),
    Column("neighbourhood", "Neighbours", "higher", "Share of graph neighbours among the ten nearest vectors."),
    Column("parent_mrr", "Parent MRR", "higher", "Mean reciprocal rank of a held-out second parent."),
    Column("relation_mrr", "Relation MRR", "higher", "The same for the target of any other held-out edge."),
    Column("leaf_parent_mrr", "New: parent", "higher", "MRR of a held-out leaf's parents, from its text alone."),
    Column("leaf_relation_mrr", "New: relation", "higher", "MRR of its other targets, from its text and parents."),
    Column("coverage", "Coverage", "", "Share of the concepts that have a vector."),
)


@dataclass(eq=False)
class Result:
    """One method's or one file's figures. `result["parent_mrr"]` is the mean over the seeds."""

    name: str
    dim: int | None = None
    metric: str | None = None
    values: dict[str, list[float]] = field(default_factory=dict)
    by_hop: list[list[float]] = field(default_factory=list)
    """For each path distance from 1: percentiles 10, 25, 50, 75 and 90 of the vectors' distance."""
    positions: Dense | None = None
    """On the report's map."""

    def add(self, figures: Mapping[str, float]) -> None:
        for key, value in figures.items():
            self.values.setdefault(key, []).append(value)

    def __getitem__(self, key: str) -> float:
        return fmean(self.values[key])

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

    def __getitem__(self, name: str) -> Result:
        return self.results[name]

    def as_json(self) -> dict[str, Any]:
        """What `ontoembed evaluate --json` prints."""
        return {
            "sources": self.ontology.info.get("sources", []),
            "concepts": len(self.ontology),
            "edges": len(self.ontology.edges),
            "seeds": self.seeds,
            "held_out": self.held_out,
            "results": [result.as_json() for result in self.results.values()],
        }

    def columns(self) -> list[Column]:
        """Those that some vectors have a figure for."""
        results = [result for name, result in self.results.items() if name != BASELINE]
        partial = any(min(result.values.get("coverage", [1])) < 1 for result in results)
        measured = [column for column in COLUMNS if any(column.key in result.values for result in results)]
        return [column for column in measured if partial or column.key != "coverage"]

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
