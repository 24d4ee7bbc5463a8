"""The contract of a tagger."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ontoembed
from ddirel import hooks
from ddirel.data.document import Document
from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.protocol import Tagger, TaggerTask
from ddirel.mentions.scores import measures, mention_counts
from ddirel.nn.context import Context
from ddirel.testing.corpus import AWKWARD_TEXTS, annotate, make_corpus
from ddirel.testing.folders import saved_and_moved
from ontoembed.core.contracts import require
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings


def check_tagger(name: str, **settings: Any) -> None:
    """Raise `AssertionError` where the tagger, trained with these settings, breaks the contract.

    Args:
        name: Of a registered tagger.
        **settings: Fields of its settings class.
    """
    model = hooks.registry.get(hooks.TaggerModel, name)
    kind = resolve(model.tagger)
    chosen: Any = build_settings(model.settings, settings, f"The tagger {name}")
    corpus = list(map(with_sentences, make_corpus(40, seed=1)))
    context = Context(infer_schema(corpus), Knowledge.open([f"random:{ontoembed.EXAMPLE},dim=8"]), "cpu", "fp32")
    task = TaggerTask(context, corpus[4:], corpus[:4])
    tagger = kind.fit(task, chosen, None)
    unseen = list(map(with_sentences, make_corpus(10, seed=2)))
    f1 = measures(map(mention_counts, unseen, _tag(tagger, unseen, context))).f1
    require(f1 > 0.9, "it does not find eight common drugs in plain sentences")

    documents = [with_sentences(annotate(str(number), text)) for number, text in enumerate(AWKWARD_TEXTS)] + unseen
    tagged = _tag(tagger, documents, context)
    alone = [_tag(tagger, [document], context)[0] for document in documents]
    require(tagged == alone, "a document's mentions depend on the others in its batch")
    again = kind.fit(replace(task, history=[]), chosen, None)
    require(tagged == _tag(again, documents, context), "the same seed gives another tagger")

    sentences = {document.text[s.start : s.end] for document in corpus for s in document.sentences}
    with saved_and_moved(tagger.save, sorted(sentences)) as folder:
        require(tagged == _tag(kind.load(folder, context, chosen), documents, context), "saving changes the mentions")


def _tag(tagger: Tagger, documents: Sequence[Document], context: Context) -> list[Document]:
    raw = [replace(document, mentions=None, relations=None) for document in documents]
    tagged = tagger.tag(raw)
    unchanged = [replace(document, mentions=None) for document in tagged] == raw
    require(unchanged, "tag does not give the same documents, with nothing changed but their mentions")
    for document in tagged:
        require(document.mentions is not None, "a document without mentions has None, and not ()")
        mentions = document.mentions or ()
        require(len({mention.id for mention in mentions}) == len(mentions), "two mentions have the same id")
        for mention in mentions:
            written = " ".join(document.text[start:end] for start, end in mention.spans)
            require(mention.text == written, f"the spans of {mention.text!r} hold {written!r}")
            require(mention.type in context.schema.entity_types, f"the type {mention.type} is not in the schema")
            require(mention.end <= document.sentence_at(mention.start).end, f"{mention.text!r} crosses sentences")
    return tagged
