"""What several commands declare alike."""

import click

from ontoembed.hooks import method_settings as method_settings
from ontoembed.readers.builtin import reader_settings as reader_settings

ontologies = click.argument("ontologies", metavar="ONTOLOGY...", nargs=-1, required=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
