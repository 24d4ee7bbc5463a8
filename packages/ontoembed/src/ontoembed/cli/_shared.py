"""What several commands declare alike."""

import click

from ontoembed import hooks

ontologies = click.argument("ontologies", metavar="ONTOLOGY...", nargs=-1, required=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def reader_settings() -> dict[str, type]:
    return {name: reader.settings for name, reader in hooks.readers().items()}


def method_settings() -> dict[str, type]:
    return {name: method.settings for name, method in hooks.methods().items()}
