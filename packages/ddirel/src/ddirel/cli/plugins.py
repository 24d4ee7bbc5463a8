import click

from ddirel.hooks import registry
from ontoembed.support.shell import print_table


@click.command()
def command() -> None:
    """List the models, knowledge sources and formats, and the plugin that gives each."""
    print_table(
        (kind, name, plugin, item.summary)
        for kind in ("model", "knowledge source", "format")
        for name, (plugin, item) in registry.entries(f"ddirel_{kind.replace(' ', '_')}s").items()
    )
