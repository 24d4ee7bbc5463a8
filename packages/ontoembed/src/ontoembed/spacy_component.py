"""The spaCy pipeline component `ontoembed`: spans with their concept's id, label, vector and context."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import ontoembed
from ontoembed.embedding.folder import FORMAT
from ontoembed.matching.english.context import read_context

_KEY = "ontoembed"
_CONCEPT_FACTS = ("id", "label", "vector")
_SPAN_FACTS = ("score", "negated", "uncertain", "family")
_BATCH_DOCUMENTS = 256


class ConceptSpans:
    """Puts what it finds in `doc.spans[spans_key]`; with `link_entities`, links `doc.ents` instead."""

    def __init__(self, source: str, spans_key: str, link_entities: bool, matching: dict[str, Any]) -> None:
        self.embedding = ontoembed.load(source) if FORMAT.holds(source) else None
        ontology = ontoembed.load_ontology(source) if self.embedding is None else self.embedding.ontology
        self.matcher = ontoembed.Matcher(ontology, **matching)
        self._spans_key, self._link_entities = spans_key, link_entities

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """`batch_size` counts documents, and only for linking: finding batches by characters."""
        if self._link_entities:
            for batch in minibatch(docs, batch_size or _BATCH_DOCUMENTS):  # type: ignore[no-untyped-call]
                yield from self._link(batch)
            return
        docs, ahead = tee(docs)
        for doc, matches in zip(docs, self.matcher.find_all(doc.text for doc in ahead), strict=True):
            spans = []
            for match in matches:
                span = doc.char_span(match.start, match.end, "CONCEPT", match.id, alignment_mode="expand")
                if span is not None:
                    spans.append(span)
                    _annotate(span, {name: getattr(match, name) for name in _SPAN_FACTS})
            doc.spans[self._spans_key] = spans
            self._describe(doc, {match.id: match.label for match in matches})
            yield doc

    def _link(self, docs: list[Doc]) -> Iterator[Doc]:
        texts = [doc.text for doc in docs]
        mentions = [entity.text for doc in docs for entity in doc.ents]
        documents = [text for doc, text in zip(docs, texts, strict=True) for _ in doc.ents]
        linked = iter(self.matcher.link(mentions, documents, count=1))
        for doc, text in zip(docs, texts, strict=True):
            spans, labels = [], {}
            earlier: list[tuple[int, int, None]] = []
            for entity, candidates in zip(doc.ents, linked, strict=False):
                for best in candidates:
                    span = Span(doc, entity.start, entity.end, entity.label, kb_id=best.id)
                    context = read_context(text, span.start_char, span.end_char, earlier[-8:])
                    _annotate(span, {"score": best.score, **context._asdict()})
                    spans.append(span)
                    labels[best.id] = best.label
                earlier.append((entity.start_char, entity.end_char, None))
            doc.set_ents(spans, default="unmodified")
            doc.spans[self._spans_key] = spans
            self._describe(doc, labels)
            yield doc

    def _describe(self, doc: Doc, labels: dict[str, str]) -> None:
        """The document carries the labels and vectors, so they survive `to_bytes` and other processes."""
        doc.user_data.setdefault(_KEY, {}).update(
            {
                concept: {"id": concept, "label": label, "vector": self.embedding[concept] if self.embedding else None}
                for concept, label in labels.items()
            }
        )


@Language.factory(
    "ontoembed",
    default_config={"spans_key": "concepts", "link_entities": False, "matching": {}},
    assigns=["doc.spans", *(f"span._.concept_{name}" for name in _CONCEPT_FACTS + _SPAN_FACTS)],
)
def create(
    nlp: Language, name: str, source: str, spans_key: str, link_entities: bool, matching: dict[str, Any]
) -> ConceptSpans:
    """`source` is a saved model, or an ontology (which gives no vectors). `matching` holds options of `Matcher`."""
    return ConceptSpans(source, spans_key, link_entities, matching)


def _annotate(span: Span, facts: dict[str, Any]) -> None:
    span.doc.user_data.setdefault(_KEY, {})[_place(span)] = facts


def _place(span: Span) -> str:
    return f"{span.start_char}-{span.end_char} {span.kb_id_}"


def _concept_fact(name: str, span: Span) -> Any:
    return span.doc.user_data.get(_KEY, {}).get(span.kb_id_, {}).get(name)


def _span_fact(name: str, span: Span) -> Any:
    return span.doc.user_data.get(_KEY, {}).get(_place(span), {}).get(name)


for _name in _CONCEPT_FACTS:
    Span.set_extension(f"concept_{_name}", getter=partial(_concept_fact, _name), force=True)
for _name in _SPAN_FACTS:
    Span.set_extension(f"concept_{_name}", getter=partial(_span_fact, _name), force=True)
