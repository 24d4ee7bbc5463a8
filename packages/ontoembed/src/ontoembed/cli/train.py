import logging
import re
import time
from pathlib import PurePath
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.io.options import SettingsCommand
from ontoembed.methods.builtin import DEFAULT_METHOD

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=lambda: _shared.reader_settings() | _shared.method_settings())
@_shared.ontologies
@click.option("--method", help=f"`ontoembed plugins` lists them. [default: {DEFAULT_METHOD}]")
@click.option(
    "--from",
    "previous_model",
    metavar="MODEL",
    help="The model of an earlier release. Unchanged concepts keep its vectors, and its settings are the defaults.",
)
@click.option("--report", metavar="FILE.tsv", help="With --from: list what changed, and how far it moved.")
@click.option("-o", "--output", metavar="MODEL", help="The model folder. [default: NAME.model]")
def command(
    ontologies: tuple[str, ...],
    method: str | None,
    previous_model: str | None,
    report: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Embed an ontology and save the model."""
    from ontoembed.methods.releases.report import check_report_path, compare_releases

    start = time.monotonic()
    if report and not previous_model:
        raise click.UsageError("--report compares two releases. Give the earlier one's model with --from.")
    if report:
        check_report_path(report)
    inputs = [*ontologies, previous_model] if previous_model else ontologies
    output = FORMAT.choose_target(output, _default_name(ontologies[0]), "train", inputs)
    previous = ontoembed.load(previous_model) if previous_model else None
    embedding = ontoembed.train(ontologies, method, previous=previous, **options)
    if report and previous:
        compare_releases(previous, embedding).write(report)
    embedding.save(output)
    seconds = time.monotonic() - start
    log.info(f"Saved {len(embedding):,} vectors of {embedding.dim:,} dimensions to {output} in {seconds:.1f} s.")


def _default_name(ontology: str) -> str:
    """Only the format's suffixes go, so that go.basic.obo and go.plus.obo do not replace each other's model."""
    name = re.sub(r"(\.[a-z]+)?(\.(gz|bz2|xz|zip))?$", "", PurePath(ontology).name, count=1, flags=re.IGNORECASE)
    return f"{name.strip('.') or 'ontology'}.model"
