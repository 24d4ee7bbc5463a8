import click

from ontoembed.hooks import registry
from ontoembed.io.shell import print_table


@click.command()
def command() -> None:
    """List the readers, methods and exporters, and the plugin that gives each."""
    print_table(registry.listing())
