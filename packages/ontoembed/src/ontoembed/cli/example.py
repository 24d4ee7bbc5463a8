import click

import ontoembed
from ontoembed.io import shell


@click.command()
@click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
def command(output: str | None) -> None:
    """Print a small drug ontology to try things on."""
    with shell.output(output) as file:
        file.write(ontoembed.EXAMPLE.read_text(encoding="utf-8"))
