"""The dissertation's table 4: how well two concepts' vectors alone tell a relation, and how they keep distances."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np
from sklearn.metrics import average_precision_score, f1_score
from torch import Tensor, nn

import ontoembed
from ddirel.corpus.reading import Corpus
from ddirel.corpus.split import annotated, split
from ddirel.data.document import Document
from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ddirel.knowledge.builtin import DEFAULT_SOURCE
from ddirel.knowledge.combined import Knowledge
from ddirel.knowledge.embedded import EmbeddedOntology
from ddirel.nn.context import Context
from ddirel.pairs.calibration import Calibration
from ddirel.pairs.protocol import Task
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.vocabulary import keys, rows_in
from ddirel.papers.networks.classifier import NetworkClassifier
from ddirel.papers.networks.embeddings import ConceptVectors, Learnt
from ddirel.papers.settings import NetworkSettings
from ddirel.pipeline.preparation import prepare_candidates
from ddirel.settings import TrainingSettings
from ontoembed import Embedding, InputError, SettingError
from ontoembed.core.arrays import Ints
from ontoembed.core.settings import build_settings, names_of
from ontoembed.io.atomic import StrPath
from ontoembed.io.tensors import Array

log = logging.getLogger(__name__)
CLASSIC, EVERY_PAIR = "classic", "every pair"
_SCORED_SHARE, _CLASSIC_DIM = 0.2, 300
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
    """It reads no text, so it is a probe of embeddings, and not a model to predict with."""

    architecture = Network


class _Probe(NamedTuple):
    classifier: ConceptPair
    related: Array
    """For each pair of the scored documents."""
    probabilities: Array
    threshold: float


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
    documents = [_untyped(with_sentences(document)) for document in annotated(corpus, "training")]
    learnt, scored = split(documents, _SCORED_SHARE, seed)
    concepts = ontoembed.load_ontology(ontology)
    blank = Embedding(concepts, np.zeros((len(concepts), 1), np.float32))
    mentions = [mention for document in learnt for mention in document.mentions or ()]
    pool = sorted({concept for concept in _as_knowledge(blank).link(mentions, []) if concept})
    if len(pool) < 3:
        raise InputError(f"{ontology} has only {len(pool)} of the corpus's concepts. Give an ontology of its subject.")
    table = {}
    for name in methods:
        log.info(f"Testing {name}")
        options: dict[str, Any] = {"corpus": text} if name in of_text else {}
        embedding = blank if name == CLASSIC else ontoembed.train(concepts, name, seed=seed, **options)
        settings = build_settings(Settings, {"epochs": epochs, "classic": name == CLASSIC, "filtering": False}, name)
        probe = _run_probe(learnt, scored, embedding, settings, seed)
        vectors = _learnt_vectors(probe.classifier, blank, seed) if name == CLASSIC else embedding
        distances = ontoembed.evaluate(concepts, vectors={"tested": vectors}, pool=pool, seed=seed)["tested"]
        table[name] = _scores(probe.related, probe.probabilities, probe.threshold)
        table[name]["distance_error"] = distances["pool_error"]
    return table | {EVERY_PAIR: _scores(probe.related, np.ones(len(probe.related)), 0)}


def _untyped(document: Document) -> Document:
    return replace(document, relations=tuple(replace(relation, type="related") for relation in document.affirmed))


def _as_knowledge(embedding: Embedding) -> Knowledge:
    """Linked loosely, since a pair of mentions without concepts says nothing about an embedding."""
    return Knowledge((DEFAULT_SOURCE,), (EmbeddedOntology(embedding, linking="loose"),))


def _run_probe(
    learnt: Sequence[Document], scored: Sequence[Document], embedding: Embedding, settings: Settings, seed: int
) -> _Probe:
    context = Context(infer_schema(learnt, sentences="given"), _as_knowledge(embedding), precision="fp32")
    parts = (*split(learnt, TrainingSettings.held_out, seed), scored)
    training, held_out, unseen = (prepare_candidates(part, context) for part in parts)
    classifier = ConceptPair.fit(Task(context, training, held_out, seed), settings)
    calibration = Calibration.fit(held_out, classifier.predict(held_out))
    odds = [candidates.pool(logits)[0] for candidates, logits in zip(unseen, classifier.predict(unseen), strict=True)]
    probabilities = calibration.probabilities(np.concatenate(odds))[:, 1:].max(axis=1)
    related = np.concatenate([candidates.targets > 0 for candidates in unseen])
    return _Probe(classifier, related, probabilities, calibration.threshold)


def _scores(related: Array, probabilities: Array, threshold: float) -> dict[str, float]:
    return {
        "detection_f1": float(f1_score(related, probabilities >= threshold, zero_division=0)),
        "average_precision": float(average_precision_score(related, probabilities)),
    }


def _learnt_vectors(classifier: ConceptPair, blank: Embedding, seed: int) -> Embedding:
    """Concepts that training never saw have a random start, as in a table of the whole ontology."""
    learnt = cast(Learnt, classifier.network.get_submodule("vectors.learnt"))
    vectors = learnt(keys(blank.ids)).detach().cpu().numpy()
    unseen = rows_in(learnt.vocabulary, keys(blank.ids)) == 0
    vectors[unseen] = np.random.default_rng(seed).uniform(-_START, _START, (unseen.sum(), learnt.width))
    return Embedding(blank.ontology, vectors)
