"""`train_recipe`: from a recipe's corpora to one model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ddirel.data.document import Document
from ddirel.data.provenance import digest
from ddirel.knowledge.combined import Knowledge
from ddirel.pipeline.extractor import Extractor
from ddirel.pipeline.plan import make_plan
from ddirel.pipeline.training import train
from ddirel.recipes.recipe import Recipe, read_recipe
from ddirel.recipes.sentence_choice import SentenceChooser, blank_sentences
from ddirel.recipes.sources import locate_corpus, read_entry
from ddirel.recipes.weak_mentions import WeakLabeller
from ddirel.settings import FORMAT
from ontoembed.core.settings import merge_options
from ontoembed.io.atomic import StrPath
from ontoembed.io.protection import protect_inputs

log = logging.getLogger(__name__)


@protect_inputs()
def train_recipe(
    recipe: StrPath,
    data: StrPath | None = None,
    output: StrPath | None = None,
    ontology: Sequence[StrPath] | None = None,
    *,
    settings: object = None,
    **options: Any,
) -> Extractor:
    """Train one model on all the corpora of a recipe.

    Args:
        recipe: "interactions", or a TOML file.
        data: A folder with copies of the recipe's downloads. Without it they are downloaded, once.
        output: The folder to save the model to.
        ontology: Takes the place of the recipe's ontologies. An empty list trains without any.
        settings: As for `train`.
        **options: As for `train`. They and `settings` win over the recipe's.

    Returns:
        The trained model.
    """
    if output:
        FORMAT.check_target(output)
    parsed, folder = read_recipe(recipe)
    options = parsed.training | merge_options(settings, options)
    model = options.pop("model", None)
    make_plan(model, None, False, options)  # a wrong option shows before the downloads
    data_folder = Path(data).expanduser() if data else None
    for title, licence in dict.fromkeys((entry.title, entry.licence) for entry in parsed.corpus):
        log.info(f"{title}. Licence: {licence}.")
    paths = [locate_corpus(entry, folder, data_folder) for entry in parsed.corpus]
    if ontology is None:
        ontology = [specification.replace("{data}", str(data_folder or "")) for specification in parsed.ontology]
    knowledge = Knowledge.open(ontology)
    training, held_out = prepare_documents(parsed, paths, knowledge)
    return train(training, model, knowledge, output, held_out or None, **options)


def is_held_out(document: Document, share: float) -> bool:
    """It depends on the document's id alone, so that every seed and every version of a recipe is scored alike."""
    return int(digest(document.id)[:8], 16) < share * 16**8


def prepare_documents(
    recipe: Recipe, paths: Sequence[Path], knowledge: Knowledge
) -> tuple[list[Document], list[Document]]:
    """The documents to learn from and to hold out. Each is there for the classifier, and again for the tagger."""
    corpora = []
    for entry, path in zip(recipe.corpus, paths, strict=True):
        left_out = set() if entry.exhaustive else set(recipe.sentences.leave_out)
        corpora.append([blank_sentences(document, left_out) for document in read_entry(entry, path)])
    annotated = [
        document
        for entry, corpus in zip(recipe.corpus, corpora, strict=True)
        for document in corpus
        if entry.held_out and not is_held_out(document, entry.held_out)
    ]
    labeller, chooser = WeakLabeller(recipe.mentions, knowledge, annotated), SentenceChooser(recipe.sentences)
    training, held_out = list[Document](), list[Document]()
    for entry, corpus in zip(recipe.corpus, corpora, strict=True):
        for part, share in ((training, 1 - entry.held_out), (held_out, entry.held_out)):
            documents = [d for d in corpus if is_held_out(d, entry.held_out) == (part is held_out)]
            completed = labeller.complete(documents)
            examples = completed if entry.add_mentions else documents
            examples = [document for document in examples if document.relations is not None]
            if entry.exhaustive:
                part += [replace(document, partial=True) for document in examples]
            else:
                most_unrelated = entry.most_unrelated and round(share * entry.most_unrelated)
                part += chooser.choose(examples, entry, most_unrelated)
            part += [replace(document, id=f"{document.id} (mentions)", relations=None) for document in completed]
    return _without_repeats(training), _without_repeats(held_out)


def _without_repeats(documents: Sequence[Document]) -> list[Document]:
    distinct = {
        (document.id, document.fingerprint): document
        for document in documents
        if document.mentions or not document.partial
    }
    return list(distinct.values())
