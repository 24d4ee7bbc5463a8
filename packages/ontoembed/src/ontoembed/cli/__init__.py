"""The `ontoembed` program: one module per command, each a thin shell around a public function."""

import click

import ontoembed
from ontoembed.io.shell import Program


@click.group(cls=Program, package=__name__)
@click.version_option(ontoembed.__version__, prog_name="ontoembed")
def main() -> None:
    """Turn an ontology into vectors, then search, evaluate and export them."""
