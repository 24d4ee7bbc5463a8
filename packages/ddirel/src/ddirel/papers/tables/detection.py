"""The dissertation's table 4: how well two concepts' vectors alone tell a relation, and how they keep distances."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from sklearn.metrics import average_precision_score
from torch import Tensor, nn

import ontoembed
from ddirel import hooks
from ddirel.corpus.reading import Corpus
from ddirel.corpus.split import annotated, split
from ddirel.data.document import Document
from ddirel.knowledge.builtin import DEFAULT_SOURCE
from ddirel.knowledge.combined import Knowledge
from ddirel.knowledge.embedded import EmbeddedOntology
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.vocabulary import keys, rows_in
from ddirel.papers.networks.classifier import NetworkClassifier
from ddirel.papers.networks.embeddings import ConceptVectors, Learnt
from ddirel.papers.settings import NetworkSettings
from ddirel.pipeline.evaluation import compare
from ddirel.pipeline.extractor import Extractor
from ddirel.pipeline.preparation import conform
from ddirel.pipeline.training import train
from ontoembed import Embedding, InputError, SettingError
from ontoembed.core.arrays import Ints
from ontoembed.core.settings import names_of
from ontoembed.io.atomic import StrPath
from ontoembed.io.tensors import Array

log = logging.getLogger(__name__)
CLASSIC, EVERY_PAIR = "classic", "every pair"
_MODEL, _SCORED_SHARE, _CLASSIC_DIM = "concept-pair", 0.2, 300
_START = 0.05  # classic vectors start small, so that the task and not chance places the concepts


@dataclass(frozen=True)
class Settings(NetworkSettings):
    classic: bool = False


class Network(nn.Module):
    """The two concepts' vectors and one dense layer."""

    def __init__(self, inputs: Inputs, settings: Settings, classes: int) -> None:
        super().__init__()
        self.vectors = ConceptVectors(inputs, "arguments", _CLASSIC_DIM if settings.classic else None)
        if self.vectors.learnt:
            nn.init.uniform_(self.vectors.learnt.weight[1:], -_START, _START)
        self.output = nn.Linear(2 * self.vectors.width, classes)

    def forward(self, inputs: Inputs, rows: Ints) -> Tensor:
        logits: Tensor = self.output(self.vectors(inputs, rows)[0].view(len(rows), -1))
        return logits


class ConceptPair(NetworkClassifier):
    """It reads no text, so it is a probe of embeddings, and is registered only while it is used."""

    architecture = Network


class _Plugin:
    @hooks.hookimpl
    def ddirel_models(self) -> list[hooks.Model]:
        return [hooks.Model(_MODEL, "The two concepts' vectors and one dense layer", ConceptPair, Settings)]


def embedding_test(
    corpus: Corpus,
    ontology: StrPath,
    methods: Sequence[str] = (),
    text: Sequence[StrPath] = (),
    seed: int = 0,
    epochs: int = 10,
) -> dict[str, dict[str, float]]:
    """Each method's `detection_f1` and `average_precision` on a fifth of the documents, and its `distance_error`.

    The methods are by default `classic`, whose vectors are learnt with the task, and all registered ones; those that
    learn from text take part if `text` is given. The last row is that of calling every pair related.
    """
    registered = ontoembed.method_settings()
    of_text = {name for name, settings in registered.items() if "corpus" in names_of(settings)}
    methods = methods or [CLASSIC, *(name for name in registered if text or name not in of_text)]
    if unknown := sorted(set(methods) - {CLASSIC, *registered}):
        raise SettingError(f"There is no method '{unknown[0]}'. Choose from: {', '.join([CLASSIC, *registered])}.")
    if not text and of_text.intersection(methods):
        raise SettingError(f"The method {min(of_text.intersection(methods))} learns from text. Give --text FILE.")
    learnt, scored = split(list(map(_untyped, annotated(corpus, "training"))), _SCORED_SHARE, seed)
    concepts = ontoembed.load_ontology(ontology)
    blank = Embedding(concepts, np.zeros((len(concepts), 1), np.float32))
    pool = sorted({c for c in EmbeddedOntology(blank).link([m for d in learnt for m in d.mentions or ()]) if c})
    if len(pool) < 3:
        raise InputError(f"{ontology} has only {len(pool)} of the corpus's concepts. Give an ontology of its subject.")
    table = {}
    for name in methods:
        log.info(f"Testing {name}")
        own: dict[str, Any] = {"corpus": text} if name in of_text else {}
        embedding = blank if name == CLASSIC else ontoembed.train(concepts, name, seed=seed, **own)
        knowledge = Knowledge((DEFAULT_SOURCE,), (EmbeddedOntology(embedding),))
        options: dict[str, Any] = {"seed": seed, "epochs": epochs, "classic": name == CLASSIC, "filtering": False}
        with hooks.plugged(_Plugin()):
            model = train(learnt, _MODEL, knowledge, tagger=False, sentences="given", precision="fp32", **options)
        vectors = _learnt_vectors(model, blank, seed) if name == CLASSIC else embedding
        distances = ontoembed.evaluate(concepts, vectors={"tested": vectors}, pool=pool, seed=seed)["tested"]
        related, odds = _ranking(model, scored)
        table[name] = {
            "detection_f1": _f1(model, scored),
            "average_precision": float(average_precision_score(related, odds)),
            "distance_error": distances["pool_error"],
        }
    floor = {"detection_f1": _f1(model, scored, min_probability=0), "average_precision": float(related.mean())}
    return table | {EVERY_PAIR: floor}


def _untyped(document: Document) -> Document:
    return replace(document, relations=tuple(replace(own, type="related") for own in document.relations or ()))


def _f1(model: Extractor, documents: Sequence[Document], min_probability: float | None = None) -> float:
    return float(compare(model, documents, min_probability)[0]["detection"]["f1"])


def _ranking(model: Extractor, documents: Sequence[Document]) -> tuple[Array, Array]:
    """For each candidate, whether it is related and the model's odds."""
    scored = list(model.scored(conform(document, model.schema) for document in documents))
    related = np.concatenate([own.targets > 0 for _, own, _ in scored])
    return related, np.concatenate([own.pool(logits)[0][:, 1:].max(axis=1) for _, own, logits in scored])


def _learnt_vectors(model: Extractor, blank: Embedding, seed: int) -> Embedding:
    """Concepts that training never saw have a random start, as in a table of the whole ontology."""
    learnt = cast(Learnt, cast(ConceptPair, model.classifier).network.get_submodule("vectors.learnt"))
    vectors = learnt(keys(blank.ids)).detach().cpu().numpy()
    unseen = rows_in(learnt.vocabulary, keys(blank.ids)) == 0
    vectors[unseen] = np.random.default_rng(seed).uniform(-_START, _START, (unseen.sum(), learnt.width))
    return Embedding(blank.ontology, vectors)
