"""The spaCy pipeline component `ddirel`: mentions as spans, and the relations between them."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ddirel.data.document import Document, Mention
from ddirel.pipeline.loading import load
from ddirel.results.records import Record, make_records

_KEY = "ddirel"


class SpanRelation(NamedTuple):
    """An item of `doc._.relations`. An end is None where the text only implies it."""

    head: Span | None
    tail: Span | None
    type: str
    probability: float
    precipitant: str | None
    change: str | None
    size: str | None
    negated: bool


class RelationFinder:
    """Puts the mentions in `doc.spans[spans_key]`, and the relations in `doc._.relations`. See `create`."""

    def __init__(self, model: str, spans_key: str, use_entities: bool, options: dict[str, Any]) -> None:
        self.extractor = load(model)
        self._spans_key, self._use_entities, self._options = spans_key, use_entities, options

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """`batch_size` is spaCy's, and unused: the model batches by characters."""
        docs, ahead = tee(docs)
        documents = (self._to_document(str(number), doc) for number, doc in enumerate(ahead, 1))
        for doc, document in zip(docs, self.extractor.stream(documents, **self._options), strict=True):
            mentions = [mention for mention in document.mentions or () if not mention.implied]
            spans = (_to_span(doc, mention.start, mention.end, mention.type, mention.concepts) for mention in mentions)
            doc.spans[self._spans_key] = [span for span in spans if span is not None]
            # Plain records, unlike spans, survive `to_bytes` and the way back from other processes.
            doc.user_data[_KEY] = list(make_records([document]))
            yield doc

    def _to_document(self, id: str, doc: Doc) -> Document:
        mentions = tuple(map(_to_mention, doc.ents)) if self._use_entities else None
        return Document(id, doc.text, mentions=mentions, subject=doc.user_data.get("subject", ""))


@Language.factory(
    "ddirel",
    default_config={
        "spans_key": "mentions",
        "use_entities": False,
        "min_probability": None,
        "negated": False,
        "type_map": {},
    },
    assigns=["doc.spans", "doc._.relations"],
)
def create(
    nlp: Language,
    name: str,
    model: str,
    spans_key: str,
    use_entities: bool,
    min_probability: float | None,
    negated: bool,
    type_map: dict[str, str],
) -> RelationFinder:
    """Make the component. spaCy calls this for `nlp.add_pipe("ddirel", config=...)`.

    Args:
        nlp: The pipeline.
        name: The component's name in it.
        model: The folder of a saved model.
        spans_key: Where in `doc.spans` the mentions go. A span's `kb_id_` is its concept.
        use_entities: Relate `doc.ents`, and not the mentions that the model finds.
        min_probability: Replaces the model's threshold.
        negated: Also give statements that two things are not related.
        type_map: The model's entity type for each label of `doc.ents`; "-" leaves a label out.

    Returns:
        The component.
    """
    options = {"min_probability": min_probability, "negated": negated, "type_map": type_map}
    return RelationFinder(model, spans_key, use_entities, options)


def _to_mention(entity: Span) -> Mention:
    concepts = (entity.kb_id_,) if entity.kb_id_ else ()
    return Mention(f"T{entity.start}", ((entity.start_char, entity.end_char),), entity.label_, entity.text, concepts)


def _to_span(doc: Doc, start: int, end: int, type: str, concepts: Iterable[str]) -> Span | None:
    """A mention as whole tokens. None if it has no words."""
    return doc.char_span(start, end, type, "|".join(concepts), alignment_mode="expand") if start < end else None


def _get_relations(doc: Doc) -> list[SpanRelation]:
    def span_of(end: Record) -> Span | None:
        return _to_span(doc, end["start"], end["end"], end["type"], end["concepts"])

    return [
        SpanRelation(
            span_of(record["head"]),
            span_of(record["tail"]),
            record["type"],
            record["probability"],
            record["precipitant"],
            record["change"],
            record["size"],
            record.get("negated", False),
        )
        for record in doc.user_data.get(_KEY, ())
    ]


Doc.set_extension("relations", getter=_get_relations, force=True)
