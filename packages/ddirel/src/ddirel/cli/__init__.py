"""The `ddirel` program: one module per command, each a thin shell around a public function."""

import click

import ddirel
from ontoembed.io.shell import Program


@click.group(cls=Program, package=__name__)
@click.version_option(ddirel.__version__, prog_name="ddirel")
def main() -> None:
    """Train models that find relations in text, run them, and compare them."""
