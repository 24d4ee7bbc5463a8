import json
from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ddirel.settings import Hardware
from ontoembed.core.settings import take_options
from ontoembed.io.options import SettingsCommand
from ontoembed.io.shell import print_table


@click.command(cls=SettingsCommand, settings=lambda: {"any model": Hardware})
@_shared.model
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@_shared.part
@_shared.min_probability
@_shared.type_map
@_shared.find_mentions
@_shared.as_json
def command(model: str, corpora: tuple[str, ...], part: str | None, as_json: bool, **options: Any) -> None:
    """Score a model on an annotated corpus: on its test part, if it has one."""
    extractor = ddirel.load(model, **take_options(options, Hardware))
    scores = ddirel.evaluate(extractor, corpora, part or "evaluation", **options)
    if as_json:
        click.echo(json.dumps(scores, indent=2))
        return
    rows: dict[str, Any] = {name: scores[name] for name in ("relations", "detection", "mentions") if name in scores}
    rows |= {f"{kind} {name}": row for kind in ("type", "source") for name, row in scores[f"by_{kind}"].items()}
    print_table(
        [
            (f"{scores['documents']:,} documents", "precision", "recall", "F1", "annotated", "predicted"),
            *((name, *(f"{x:.4f}" if isinstance(x, float) else x for x in row.values())) for name, row in rows.items()),
        ]
    )
    click.echo()
    confusion = scores["confusion"]
    print_table([("annotated \\ predicted", *confusion), *((name, *row.values()) for name, row in confusion.items())])
    if error := scores.get("calibration_error"):
        click.echo(f"\nCalibration error: {error['all']:.3f} ({error['likely']:.3f} among likely pairs)")
        click.echo(f"Relations out of reach: {scores['out_of_reach']:.1%}")
