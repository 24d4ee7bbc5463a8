"""The report: one HTML file that needs no network. Its script puts all text into the page as text."""

import json
from importlib import resources
from string import Template

from ontoembed.evaluation.concept_map import branches
from ontoembed.evaluation.results import Evaluation
from ontoembed.io.atomic import StrPath, atomic_file
from ontoembed.ontology.columns import Indices

GRID = 9999


def write_report(evaluation: Evaluation, rows: Indices, path: StrPath) -> None:
    """`rows` are the concepts that each result's `positions` place."""
    ontology = evaluation.ontology
    roots, colours = branches(ontology, rows)
    data = {
        **evaluation.as_json(),
        "columns": [column._asdict() for column in evaluation.columns()],
        "ids": ontology.column("id").take(rows).to_pylist(),
        "labels": ontology.column("label").take(rows).to_pylist(),
        "branches": [ontology.column("label")[root].as_py() or ontology.column("id")[root].as_py() for root in roots],
        "colours": colours.tolist(),
        "grid": GRID,
        "maps": [
            {"name": name, "xy": (result.positions * GRID).astype(int).ravel().tolist()}
            for name, result in evaluation.results.items()
            if result.positions is not None
        ],
    }
    files = resources.files(__package__) / "page"
    page, style, charts, concept_map = (
        (files / name).read_text(encoding="utf-8") for name in ("report.html", "report.css", "charts.js", "map.js")
    )
    # Without "<", no label can end the element that holds the data.
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    with atomic_file(path) as staged:
        staged.write_text(Template(page).substitute(style=style, data=embedded, script=charts + concept_map), "utf-8")
