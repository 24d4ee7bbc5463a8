import click

from ontoembed.hooks import registry
from ontoembed.support.shell import print_table


@click.command()
def command() -> None:
    """List the readers, methods and exporters, and the plugin that gives each."""
    print_table(
        (kind, name, plugin, item.summary)
        for kind in ("reader", "method", "exporter")
        for name, (plugin, item) in registry.entries(f"ontoembed_{kind}s").items()
    )
