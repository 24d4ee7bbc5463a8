"""What several commands declare alike."""

import click

from ontoembed import hooks
from ontoembed.readers.builtin import reader_settings as reader_settings

ontologies = click.argument("ontologies", metavar="ONTOLOGY...", nargs=-1, required=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def method_settings() -> dict[str, type]:
    return {name: method.settings for name, method in hooks.methods().items()}
