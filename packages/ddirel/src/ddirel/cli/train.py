import itertools
import logging
import time
from functools import partial
from typing import Any

import click

import ddirel
from ddirel import hooks
from ddirel.cli import _shared
from ddirel.corpus.public import DOWNLOADS, download_corpus
from ddirel.models.builtin import DEFAULT_MODEL
from ddirel.recipes import BUILT_IN
from ddirel.settings import TrainingSettings
from ontoembed.io.options import SettingsCommand, encoding_option

log = logging.getLogger(__name__)
_NO_ONTOLOGY = "none"


def _settings() -> dict[str, type]:
    of_models = {name: model.settings for name, model in hooks.models().items()}
    of_taggers = {f"{name} tagger": tagger.settings for name, tagger in hooks.taggers().items()}
    return {"any model": TrainingSettings} | of_models | of_taggers


@click.command(cls=SettingsCommand, settings=_settings)
@click.argument("corpora", metavar="[CORPUS]...", nargs=-1)
@click.option(
    "--recipe", metavar="NAME|FILE", help=f"Train on a recipe's corpora: {', '.join(BUILT_IN)}, or a TOML file."
)
@click.option("--data", metavar="FOLDER", help="Copies of the recipe's downloads, so that nothing is fetched.")
@click.option("--download", type=click.Choice(list(DOWNLOADS)), help="Fetch this public corpus and train on it.")
@click.option("--demo", is_flag=True, help="Train on the small demonstration corpus that comes with ddirel.")
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model folder.")
@click.option("--model", help=f"`ddirel plugins` lists them. [default: {DEFAULT_MODEL}]")
@click.option(
    "--ontology",
    multiple=True,
    metavar="FILE|MODEL",
    help="An ontology, a saved embedding or PLUGIN:ARGUMENT, then any ,OPTION=VALUE; may be repeated. It takes the "
    f"place of a recipe's, and `{_NO_ONTOLOGY}` leaves those out.",
)
@click.option("--validation", metavar="CORPUS", help="Choose the epoch and threshold on these documents.")
@click.option("--from", "start", metavar="MODEL", help="Correct a saved model. It keeps what it knew.")
@_shared.input_format
@encoding_option
def command(
    corpora: tuple[str, ...],
    recipe: str | None,
    data: str | None,
    download: str | None,
    demo: bool,
    output: str,
    ontology: tuple[str, ...],
    validation: str | None,
    start: str | None,
    input_format: str | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Train a model on annotated files, folders or zips, or by a recipe.

    A test part is never read. After an interruption, the same command resumes from the last whole epoch.
    """
    started = time.monotonic()
    ontologies = [name for name in ontology if name != _NO_ONTOLOGY]
    if recipe:
        if corpora or download or demo or validation or start:
            raise click.UsageError(
                "A recipe names all its corpora. Add yours to a copy of its file, or correct its model afterwards "
                "with --from."
            )
        ddirel.train_recipe(recipe, data, output, ontologies if ontology else None, **options)
    elif data:
        raise click.UsageError("--data is the folder of a recipe's corpora. Give --recipe too, or name a corpus.")
    elif corpora or download or demo:
        read = partial(ddirel.read_corpus, input_format=input_format, encoding=encoding)
        public: list[Any] = [download_corpus(download)] if download else []
        public += ddirel.demo_corpus() if demo else []
        corpus = itertools.chain(read(corpora, "training") if corpora else (), public)
        held_out = read(validation, "validation") if validation else None
        ddirel.train(corpus, ontology=ontologies, output=output, validation=held_out, start=start, **options)
    else:
        raise click.UsageError("Name a corpus, or use --recipe, --download or --demo.")
    log.info(f"Saved the model to {output} after {time.monotonic() - started:.0f} s.")
