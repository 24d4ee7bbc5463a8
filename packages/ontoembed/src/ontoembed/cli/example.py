import click

import ontoembed
from ontoembed.io import atomic
from ontoembed.io.packing import check_format


@click.command()
@click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
def command(output: str | None) -> None:
    """Print a small drug ontology to try things on."""
    check_format(output, "OBO", ".obo")
    with atomic.output(output) as file:
        file.write(ontoembed.EXAMPLE.read_text(encoding="utf-8"))
