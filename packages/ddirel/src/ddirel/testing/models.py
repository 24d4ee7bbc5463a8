"""The contract of a relation model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

import ontoembed
from ddirel import hooks
from ddirel.data.document import Document
from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ddirel.knowledge.combined import Knowledge
from ddirel.pairs.calibration import held_out_f1
from ddirel.pairs.candidates import Candidates
from ddirel.pairs.protocol import Classifier, Context, Task
from ddirel.pipeline.preparation import prepare_candidates
from ddirel.testing.corpus import AWKWARD_TEXTS, annotate, make_corpus
from ddirel.testing.folders import saved_and_moved
from ontoembed.core.arrays import Floats
from ontoembed.core.contracts import require
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings


def check_model(name: str, **settings: Any) -> None:
    """Raise `AssertionError` where the model, trained with these settings, breaks the contract.

    Args:
        name: Of a registered relation model.
        **settings: Fields of its settings class.
    """
    model = hooks.registry.get(hooks.Model, name)
    kind = resolve(model.classifier)
    chosen: Any = build_settings(model.settings, settings, f"The model {name}")
    task = _task(make_corpus(40, seed=1), Knowledge.open([f"random:{ontoembed.EXAMPLE},dim=8"]))
    classifier = kind.fit(task, chosen, None)
    unseen = _candidates(make_corpus(10, seed=2), task.context)
    require(held_out_f1(unseen, _logits(classifier, unseen)) > 0.9, "it does not learn four plain sentence patterns")

    documents = _candidates([annotate(str(n), text) for n, text in enumerate(AWKWARD_TEXTS)], task.context) + unseen
    logits = _logits(classifier, documents)
    alone = [_logits(classifier, [document])[0] for document in documents]
    require(_close(logits, alone), "a document's logits depend on the others in its batch")
    again = kind.fit(replace(task, history=[]), chosen, None)
    require(_close(logits, _logits(again, documents)), "the same seed gives another model")

    sentences = {c.document.text[s.start : s.end] for c in task.training for s in c.document.sentences}
    with saved_and_moved(classifier.save, sorted(sentences)) as folder:
        loaded = kind.load(folder, task.context, chosen)
        require(_close(logits, _logits(loaded, documents)), "saving changes the logits")

    with suppress(ontoembed.SettingError):  # a model may refuse this
        task = _task(list(map(_between_concepts, make_corpus(10, seed=3))), Knowledge())
        _logits(kind.fit(task, chosen, None), task.held_out)


def _task(documents: Sequence[Document], knowledge: Knowledge) -> Task:
    context = Context(infer_schema(list(map(with_sentences, documents))), knowledge, "cpu", "fp32")
    candidates = _candidates(documents, context)
    return Task(context, candidates[4:], candidates[:4])


def _between_concepts(document: Document) -> Document:
    """With each name as a concept, and the relations between those."""
    named = replace(document, mentions=tuple(replace(m, concepts=(m.name,)) for m in document.mentions or ()))
    entity = {mention.id: entity for entity in named.entities for mention in entity.mentions}
    relations = (replace(r, head=entity[r.head.id], tail=entity[r.tail.id]) for r in document.relations or ())
    return replace(named, relations=tuple(relations))


def _candidates(documents: Sequence[Document], context: Context) -> list[Candidates]:
    return prepare_candidates(list(map(with_sentences, documents)), context)


def _logits(classifier: Classifier, documents: Sequence[Candidates]) -> list[Floats]:
    logits = classifier.predict([replace(c, document=replace(c.document, relations=None)) for c in documents])
    shapes = [(len(candidates.pairs), candidates.schema.width) for candidates in documents]
    given = [getattr(table, "shape", None) for table in logits]
    require(given == shapes, f"predict gives the shapes {given}, and not each document's (pairs, outcomes): {shapes}")
    require(all(np.isfinite(table).all() for table in logits), "some logits are not finite")
    return logits


def _close(first: Sequence[Floats], second: Sequence[Floats]) -> bool:
    return np.allclose(np.concatenate(first), np.concatenate(second), rtol=1e-4, atol=1e-4)
