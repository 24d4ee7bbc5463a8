"""The report: one HTML file that needs no network. Its script puts all text into the page as text."""

import base64
import json
from importlib import resources
from pathlib import Path
from string import Template

import numpy as np

from ontoembed.evaluation.concept_map import branches
from ontoembed.evaluation.results import Evaluation
from ontoembed.io.atomic import StrPath, check_writable, output
from ontoembed.io.packing import check_format
from ontoembed.ontology.columns import Indices

GRID = 9999


def check_report_path(path: StrPath) -> None:
    check_format(Path(path), "a web page", ".html", ".htm")
    check_writable(path)


def write_report(evaluation: Evaluation, rows: Indices, path: StrPath) -> None:
    """`rows` are the concepts that are on each result's map."""
    ontology = evaluation.ontology
    roots, colours = branches(ontology, rows)
    data = {
        **evaluation.as_json(),
        "columns": [column._asdict() | {"verdict": evaluation.verdict(column)} for column in evaluation.columns()],
        "ids": ontology.column("id").take(rows).to_pylist(),
        "labels": ontology.column("label").take(rows).to_pylist(),
        "branches": [ontology.column("label")[root].as_py() or ontology.column("id")[root].as_py() for root in roots],
        "colours": colours.tolist(),
        "grid": GRID,
        "maps": [
            {"name": name, "xy": _pack(result.map.positions * GRID), "neighbours": _pack(result.map.neighbours)}
            for name, result in evaluation.results.items()
            if result.map is not None
        ],
    }
    files = resources.files(__package__) / "page"
    page, style, charts, concept_map = (
        (files / name).read_text(encoding="utf-8") for name in ("report.html", "report.css", "charts.js", "map.js")
    )
    # Without "<", no label can end the element that holds the data.
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    with output(path) as file:
        file.write(Template(page).substitute(style=style, data=embedded, script=charts + concept_map))


def _pack(numbers: np.ndarray) -> str:
    """As little-endian 16-bit integers in base64."""
    return base64.b64encode(numbers.astype("<u2").tobytes()).decode()
