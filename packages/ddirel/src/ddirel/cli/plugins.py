import click

from ddirel.hooks import registry
from ontoembed.io.shell import print_table


@click.command()
def command() -> None:
    """List the models, knowledge sources and formats, and the plugin that gives each."""
    print_table(registry.listing())
