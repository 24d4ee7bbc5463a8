import json
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.io import atomic
from ontoembed.io.options import SettingsCommand
from ontoembed.io.packing import check_format


@click.command(cls=SettingsCommand, settings=_shared.reader_settings)
@_shared.ontologies
@click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
def command(ontologies: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Print an ontology as it was read, in JSON."""
    from ontoembed.ontology.views import dump

    if output:
        atomic.check_apart(output, ontologies)
    check_format(output, "JSON", ".json", ".jsonl")
    with atomic.output(output) as file:
        print(json.dumps(dump(ontoembed.load_ontology(*ontologies, **options)), ensure_ascii=False), file=file)
