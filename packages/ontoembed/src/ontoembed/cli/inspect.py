import json
from collections.abc import Iterator
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.io.options import SettingsCommand
from ontoembed.io.shell import print_table

_SHOWN = 5


@click.command(cls=SettingsCommand, settings=_shared.reader_settings)
@click.argument("inputs", metavar="ONTOLOGY...|MODEL", nargs=-1, required=True)
@_shared.as_json
def command(inputs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Tell what was read from an ontology and what was not, or describe a model."""
    from ontoembed.ontology.views import summary

    if len(inputs) == 1 and FORMAT.holds(inputs[0]):
        model = ontoembed.load(inputs[0])
        facts = {"dimensions": model.dim, "metric": model.metric, **model.info, **summary(model.ontology)}
    else:
        facts = summary(ontoembed.load_ontology(*inputs, **options))
    if as_json:
        click.echo(json.dumps(facts, ensure_ascii=False))
        return
    if "annotations" in facts:
        facts["annotations"] = {name: _shorten(value) for name, value in facts["annotations"].items()}
    print_table([line] for line in _lines(facts))


def _shorten(value: Any) -> Any:
    if isinstance(value, dict | list) and len(value) > _SHOWN:
        return f"{len(value):,}, such as {', '.join(list(value)[:_SHOWN])} (--json lists all)"
    return value


def _lines(facts: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        if isinstance(value, dict | list) and value:
            yield f"{indent}{name}:"
            for item in [value] if isinstance(value, dict) else value:
                yield from _lines(item, indent + "  ") if isinstance(item, dict) else [f"{indent}  {item}"]
        elif value not in (None, [], {}):
            yield f"{indent}{name}: {value:,}" if type(value) is int else f"{indent}{name}: {value}"
