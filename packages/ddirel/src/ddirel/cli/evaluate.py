import json
from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ddirel.settings import Hardware
from ontoembed.core.settings import take_options
from ontoembed.io.options import SettingsCommand, encoding_option
from ontoembed.io.shell import print_table


@click.command(cls=SettingsCommand, settings=lambda: {"any model": Hardware})
@_shared.model
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@_shared.part
@_shared.min_probability
@_shared.type_map
@_shared.find_mentions
@_shared.as_json
@_shared.input_format
@encoding_option
def command(
    model: str,
    corpora: tuple[str, ...],
    part: str | None,
    as_json: bool,
    input_format: str | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Score a model on an annotated corpus: on its test part, if it has one."""
    extractor = ddirel.load(model, **take_options(options, Hardware))
    corpus = ddirel.read_corpus(corpora, part or "evaluation", input_format=input_format, encoding=encoding)
    scores = ddirel.evaluate(extractor, corpus, **options)
    if as_json:
        click.echo(json.dumps(scores, indent=2))
    else:
        _print_scores(scores)


def _print_scores(scores: "ddirel.Scores") -> None:
    rows = {"relations": scores.relations, "detection": scores.detection}
    if scores.mentions:
        rows["mentions"] = scores.mentions
    rows |= {f"type {label}": row for label, row in scores.by_type.items()}
    rows |= {f"source {source}": row for source, row in scores.by_source.items()}
    table: list[tuple[object, ...]] = [
        (f"{scores.documents:,} documents", "precision", "recall", "F1", "annotated", "predicted")
    ]
    for name, row in rows.items():
        table.append((name, f"{row.precision:.4f}", f"{row.recall:.4f}", f"{row.f1:.4f}", row.annotated, row.predicted))
    print_table(table)
    click.echo()
    header = ("annotated \\ predicted", *scores.confusion)
    print_table([header, *((label, *counts.values()) for label, counts in scores.confusion.items())])
    if error := scores.calibration_error:
        click.echo(f"\nCalibration error: {error['all']:.3f} ({error['likely']:.3f} among likely pairs)")
        click.echo(f"Relations out of reach: {scores.out_of_reach:.1%}")
