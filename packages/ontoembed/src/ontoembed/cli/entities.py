import json
import logging
from pathlib import Path
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.core.errors import OutputError
from ontoembed.core.settings import build_settings, take_options
from ontoembed.embedding.folder import FORMAT
from ontoembed.entities.settings import AnnotationColumns
from ontoembed.io.options import SettingsCommand

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=lambda: {"tables": AnnotationColumns})
@click.argument("model")
@click.argument("annotations")
@click.option(
    "--weighting", type=click.Choice(["mean", "ic"]), default="mean", help="ic: rare terms count more. [mean]"
)
@click.option("--evidence", multiple=True, metavar="CODES", help="Use only these evidence codes, as in EXP,IDA.")
@click.option("--exclude-evidence", multiple=True, metavar="CODES", help="Skip these evidence codes, as in IEA,ND.")
@click.option("--aspect", multiple=True, metavar="LETTERS", help="Use only these aspects, as in P,F.")
@click.option("--source", multiple=True, metavar="NAMES", help="Use only these databases, as in OMIM or Orphanet.")
@click.option("-o", "--output", metavar="MODEL", help="The new model folder. [default: NAME.entities.model]")
@_shared.as_json
def command(model: str, annotations: str, output: str | None, as_json: bool, **options: Any) -> None:
    """Make a model of genes, diseases or patients from their terms, for `rank`, `compare` and `similar`.

    ANNOTATIONS is a GAF or HPOA file, or a table of entity and term id. --json lists all that was left out.
    """
    default = f"{Path(annotations).name.partition('.')[0]}.entities.model"
    output = FORMAT.choose_target(output, default, "entities", [model, annotations])
    if Path(output).resolve() == Path(model).resolve():
        raise OutputError(f"{output} holds the terms' vectors, which would be lost. Name a new folder.")
    columns = build_settings(AnnotationColumns, take_options(options, AnnotationColumns), "entities")
    entities = ontoembed.embed_entities(ontoembed.load(model), annotations, columns=columns, **options)
    entities.save(output)
    report = entities.info["annotations"]
    skipped = ", ".join(f"{count:,} ({reason})" for reason, count in report["skipped"].items()) or "none"
    log.info(f"Read {report['rows']:,} annotations; skipped {skipped}; old ids resolved: {len(report['old_ids']):,}.")
    log.info(f"Saved the vectors of {len(entities):,} entities to {output}.")
    if as_json:
        click.echo(json.dumps({"entities": len(entities), **report}, ensure_ascii=False))
