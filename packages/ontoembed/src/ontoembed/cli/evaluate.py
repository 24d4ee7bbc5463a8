import json
import logging
from pathlib import Path
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.core.settings import names_of
from ontoembed.io.atomic import check_writable
from ontoembed.io.options import SettingsCommand
from ontoembed.io.shell import output, print_table
from ontoembed.methods.builtin import DEFAULT_METHOD

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=lambda: _shared.reader_settings() | _shared.method_settings())
@_shared.ontologies
@click.option("--method", "methods", multiple=True, help=f"Train and score it; may be repeated. [{DEFAULT_METHOD}]")
@click.option(
    "--vectors", multiple=True, metavar="MODEL|FILE", help="Score a model, .npz or word2vec file; repeatable."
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
    vectors: tuple[str, ...],
    write_split: str | None,
    pool: Path | None,
    out: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score methods, or other tools' vectors, on an ontology."""
    if write_split and (vectors or out or as_json or any(options[name] for name in ("methods", "split", "report"))):
        raise click.UsageError("--write-split scores nothing. Run it alone, then score with --split DIR.")
    if out:
        check_writable(out)
    of_readers = {name for settings in _shared.reader_settings().values() for name in names_of(settings)}
    of_methods = {name for settings in _shared.method_settings().values() for name in names_of(settings)}
    ontology = ontoembed.load_ontology(*ontologies, **{name: options.pop(name) for name in of_readers - of_methods})
    if write_split:
        ontoembed.write_split(ontoembed.hold_out(ontology, options["seed"]), write_split)
        log.info(f"Train on {Path(write_split, 'train.obo')}, then score with --split {write_split} --vectors FILE.")
        return
    listed = ontoembed.Source(pool).lines() if pool else None
    evaluation = ontoembed.evaluate(ontology, vectors={path: path for path in vectors}, pool=listed, **options)
    if out or as_json:
        with output(out) as file:
            print(json.dumps(evaluation.as_json(), indent=2, ensure_ascii=False), file=file)
    if not as_json and out != "-":
        print_table(evaluation.table())
