import logging
import time
from typing import Any

import click

import ddirel
from ddirel import hooks
from ddirel.corpus.public import DOWNLOADS, download_corpus
from ddirel.models.builtin import DEFAULT_MODEL
from ddirel.settings import TrainingSettings
from ontoembed.io.options import SettingsCommand

log = logging.getLogger(__name__)


def _settings() -> dict[str, type]:
    return {"any model": TrainingSettings} | {name: model.settings for name, model in hooks.models().items()}


@click.command(cls=SettingsCommand, settings=_settings)
@click.argument("corpora", metavar="[CORPUS]...", nargs=-1)
@click.option("--download", type=click.Choice(list(DOWNLOADS)), help="Fetch this public corpus and train on it.")
@click.option("--demo", is_flag=True, help="Train on the small demonstration corpus that comes with ddirel.")
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model folder.")
@click.option("--model", help=f"`ddirel plugins` lists them. [default: {DEFAULT_MODEL}]")
@click.option(
    "--ontology",
    multiple=True,
    metavar="FILE|MODEL",
    help="An ontology, a saved embedding or PLUGIN:ARGUMENT, then any ,OPTION=VALUE; may be repeated.",
)
@click.option("--validation", metavar="CORPUS", help="Choose the epoch and threshold on these documents.")
@click.option("--from", "start", metavar="MODEL", help="Go on training a saved model.")
def command(corpora: tuple[str, ...], download: str | None, demo: bool, output: str, **options: Any) -> None:
    """Train a model on annotated files, folders or zips.

    A test part is never read. After an interruption, the same command resumes from the last whole epoch.
    """
    if not (corpora or download or demo):
        raise click.UsageError("Name a corpus, or use --download or --demo.")
    start = time.monotonic()
    inputs: list[Any] = [
        *corpora,
        *([download_corpus(download)] if download else []),
        *(ddirel.demo_corpus() if demo else []),
    ]
    ddirel.train(inputs, output=output, **options)
    log.info(f"Saved the model to {output} after {time.monotonic() - start:.0f} s.")
