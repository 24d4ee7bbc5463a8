import json
import textwrap
from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ddirel.jobs.settings import WorkerSettings
from ontoembed.io.options import SettingsCommand
from ontoembed.io.shell import print_table

_EXAMPLES = 2


@click.command(cls=SettingsCommand, settings=lambda: {"any job": WorkerSettings})
@click.argument("file", metavar="FILE.toml")
@click.option("-o", "--output", metavar="FOLDER", help="For the trials and the report. [default: FILE.results]")
@click.option("--data", metavar="FOLDER", help="Where the file's paths start. [default: its own folder]")
@click.option("--compare", nargs=2, metavar="A B", help="The variants of the error analysis. [default: first, best]")
@_shared.as_json
def command(
    file: str, output: str | None, data: str | None, compare: tuple[str, str] | None, as_json: bool, **where: Any
) -> None:
    """Train and score variants with several seeds, and compare them.

    Finished trials are not repeated. If one fails the rest go on, and the exit status is 1.
    """
    from ddirel.experiments.report import NOTE, table

    report = ddirel.experiment(file, output, data, compare or (), **where)
    if as_json:
        click.echo(json.dumps(report, indent=1))
    else:
        print_table(table(report))
        click.echo(f"\n{textwrap.fill(NOTE, 110)}")
        if errors := report["errors"]:
            click.echo(f"\nPairs that {' and '.join(errors['variants'])} get right:")
            for group, cases in errors["groups"].items():
                click.echo(f"{group}: {len(cases):,}")
                print_table(
                    (" ", f"{case['annotated']}:", textwrap.shorten(case["sentence"], 100))
                    for case in cases[:_EXAMPLES]
                )
    if report["failed"]:
        raise click.ClickException(f"{report['failed']} trials failed. The warnings above and the report say why.")
