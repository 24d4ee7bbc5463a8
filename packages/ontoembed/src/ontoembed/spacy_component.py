"""The spaCy pipeline component `ontoembed`: spans with their concept's id, label and vector."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

import ontoembed
from ontoembed.embedding.folder import FORMAT

_KEY = "ontoembed"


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
        """`batch_size` is spaCy's, and unused: the matcher batches by characters."""
        if self._link_entities:
            yield from map(self._linked, docs)
            return
        docs, ahead = tee(docs)
        for doc, matches in zip(docs, self.matcher.find_all(doc.text for doc in ahead), strict=True):
            spans = [doc.char_span(m.start, m.end, "CONCEPT", m.id, alignment_mode="expand") for m in matches]
            doc.spans[self._spans_key] = [span for span in spans if span is not None]
            self._describe(doc, {match.id: match.label for match in matches})
            yield doc

    def _linked(self, doc: Doc) -> Doc:
        entities = list(doc.ents)
        linked = self.matcher.link([entity.text for entity in entities], doc.text, count=1)
        spans = [Span(doc, e.start, e.end, e.label, kb_id=c[0].id) for e, c in zip(entities, linked, strict=True) if c]
        doc.set_ents(spans, default="unmodified")
        doc.spans[self._spans_key] = spans
        self._describe(doc, {candidates[0].id: candidates[0].label for candidates in linked if candidates})
        return doc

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
    assigns=["doc.spans", "span._.concept_id", "span._.concept_label", "span._.concept_vector"],
)
def create(
    nlp: Language, name: str, source: str, spans_key: str, link_entities: bool, matching: dict[str, Any]
) -> ConceptSpans:
    """`source` is a saved model, or an ontology (which gives no vectors). `matching` holds options of `Matcher`."""
    return ConceptSpans(source, spans_key, link_entities, matching)


def _fact(name: str, span: Span) -> Any:
    return span.doc.user_data.get(_KEY, {}).get(span.kb_id_, {}).get(name)


for _name in ("id", "label", "vector"):
    Span.set_extension(f"concept_{_name}", getter=partial(_fact, _name), force=True)
