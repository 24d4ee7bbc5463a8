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
_WIDTH = 110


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
    report = ddirel.experiment(file, output, data, compare or (), **where)
    if as_json:
        click.echo(json.dumps(report, indent=1))
    else:
        _print_report(report)
    if report["failed"]:
        raise click.ClickException(f"{report['failed']} trials failed. The warnings above and the report say why.")


def _print_report(report: dict[str, Any]) -> None:
    from ddirel.experiments import wording

    print_table(wording.table(report))
    for verdict in wording.verdicts(report):
        click.echo(f"\n{textwrap.fill(verdict, _WIDTH)}")
    click.echo()
    for column, meaning in wording.legend(report).items():
        click.echo(textwrap.fill(f"{column:<14}{meaning}", _WIDTH, subsequent_indent=" " * 14))
    if errors := report["errors"]:
        click.echo(f"\nPairs that {' and '.join(errors['variants'])} get right:")
        for group, cases in errors["groups"].items():
            click.echo(f"{wording.describe_group(group)}: {len(cases):,}")
            examples = cases[:_EXAMPLES]
            print_table((" ", f"{case['annotated']}:", textwrap.shorten(case["sentence"], 100)) for case in examples)
