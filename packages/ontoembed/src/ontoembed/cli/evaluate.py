import json
import logging
from pathlib import Path
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.io.atomic import check_writable, output
from ontoembed.io.input_file import InputFile
from ontoembed.io.options import SettingsCommand
from ontoembed.io.packing import check_format
from ontoembed.io.shell import print_table
from ontoembed.methods.builtin import DEFAULT_METHOD

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=lambda: _shared.reader_settings() | _shared.method_settings())
@_shared.ontologies
@click.option("--method", "methods", multiple=True, help=f"Train and score it; may be repeated. [{DEFAULT_METHOD}]")
@click.option(
    "--vectors", multiple=True, metavar="MODEL|FILE", help="Score a model, .npz or word2vec file; repeatable."
)
@click.option(
    "--later", multiple=True, metavar="ONTOLOGY", help="A later release, whose new edges and concepts are the answers."
)
@click.option("--write-split", metavar="DIR", help="Only write the split, for other tools to train on.")
@click.option("--split", metavar="DIR", help="The written split that the --vectors were trained on.")
@click.option("--pool", metavar="FILE", type=Path, help="Test distances among these concepts, one a line.")
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True, help="The first seed.")
@click.option("--seeds", default=1, type=click.IntRange(1), show_default=True, help="How many splits and trainings.")
@click.option("--report", metavar="FILE.html", help="Also write a page with charts and a map.")
@click.option("-o", "--output", "out", metavar="FILE.json", help="Also write the figures as JSON.")
@_shared.as_json
def command(
    ontologies: tuple[str, ...],
    methods: tuple[str, ...],
    vectors: tuple[str, ...],
    later: tuple[str, ...],
    write_split: str | None,
    split: str | None,
    pool: Path | None,
    seed: int,
    seeds: int,
    report: str | None,
    out: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score methods, or other tools' vectors, on an ontology."""
    if write_split:
        if methods or vectors or later or split or report or out or as_json:
            raise click.UsageError("--write-split scores nothing. Run it alone, then score with --split DIR.")
        _write_split(ontologies, write_split, seed, options)
        return
    if out and out != "-":
        check_format(out, "JSON", ".json")
        check_writable(out)
    evaluation = ontoembed.evaluate(
        ontologies,
        methods,
        {path: path for path in vectors},
        later=later or None,
        split=split,
        pool=InputFile(pool, encoding=options.get("encoding")).lines() if pool else None,
        seed=seed,
        seeds=seeds,
        report=report,
        **options,
    )
    if out or as_json:
        with output(out) as file:
            print(json.dumps(evaluation.as_json(), indent=2, ensure_ascii=False), file=file)
    if not as_json and out != "-":
        print_table(evaluation.table())


def _write_split(ontologies: tuple[str, ...], folder: str, seed: int, options: dict[str, Any]) -> None:
    from ontoembed.methods.training import take_reader_options

    ontology = ontoembed.load_ontology(*ontologies, **take_reader_options(options, []))
    ontoembed.write_split(ontoembed.hold_out(ontology, seed), folder)
    log.info(f"Train on {Path(folder, 'train.obo')}, then score with --split {folder} --vectors FILE.")
