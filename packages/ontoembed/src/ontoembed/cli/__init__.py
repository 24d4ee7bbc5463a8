"""The `ontoembed` program: one module per command, each a thin shell around a public function."""

import os

import click

import ontoembed
from ontoembed.support.shell import Program


@click.group(cls=Program, package=__name__)
@click.version_option(ontoembed.__version__, prog_name="ontoembed")
def main() -> None:
    """Turn an ontology into vectors, then search, evaluate and export them."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own pool holds on to what it frees
