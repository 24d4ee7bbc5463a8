"""A trained model as users hold it: from texts to relations, and into its folder."""

import dataclasses
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ddirel.data.document import Document, Mention, Relation
from ddirel.data.schema import Schema
from ddirel.mentions.implied import add_anaphors, tag_subject
from ddirel.mentions.names import NameList, Names
from ddirel.mentions.protocol import Tagger
from ddirel.nn.context import Context
from ddirel.pairs.calibration import Calibration
from ddirel.pairs.candidates import Candidates
from ddirel.pairs.decisions import decide_relations
from ddirel.pairs.kinship import add_examples, are_distinct
from ddirel.pairs.protocol import Classifier
from ddirel.pairs.screen import Screen
from ddirel.pairs.sizes import read_size
from ddirel.pipeline.card import DEMONSTRATION_NOTICE, write_card
from ddirel.pipeline.info import ModelInfo
from ddirel.pipeline.preparation import conform, prepare_candidates
from ddirel.pipeline.texts import Texts, as_document, chunks, list_texts
from ddirel.settings import FORMAT, parse_label_thresholds
from ontoembed import InputError, SettingError
from ontoembed.core.arrays import Floats
from ontoembed.io.atomic import StrPath

log = logging.getLogger(__name__)
SCREEN_FILE = "screen.safetensors"
OnError = Callable[[InputError], None] | None


class Extractor:
    """A trained model, from `train` or `load`. It finds the relations in texts."""

    def __init__(
        self,
        context: Context,
        classifier: Classifier,
        calibration: Calibration,
        info: ModelInfo,
        open_tagger: Callable[[], Tagger] | None = None,
        screen: Screen | None = None,
    ) -> None:
        """:meta private:"""
        self.context, self.classifier, self.calibration = context, classifier, calibration
        self._open_tagger, self._screen = open_tagger, screen
        self._has_warned = False
        self.info = info
        """How the model was made."""
        self.counts: Counter[str] = Counter()
        """The documents read so far with mentions `given`, and `tagged`; and their candidate `pairs`."""

    @property
    def schema(self) -> Schema:
        """The labels and entity types that it knows."""
        return self.context.schema

    @cached_property
    def tagger(self) -> Tagger | None:
        """What finds the mentions in raw text, if the model has it. It is loaded at its first use."""
        return self._open_tagger() if self._open_tagger else None

    def __repr__(self) -> str:
        return f"<Extractor ({self.info.model}) of {', '.join(self.schema.labels)}>"

    def predict(
        self,
        texts: Texts,
        min_probability: float | None = None,
        type_map: Mapping[str, str] | None = None,
        find_mentions: bool = False,
        on_error: OnError = None,
        negated: bool = False,
        names: Names | None = None,
    ) -> list[Document]:
        """Find the relations in some texts.

        Args:
            texts: One or many strings, documents or spaCy `Doc`s; a table's column will do. A document keeps the
                mentions that it has, and the tagger finds those of the others.
            min_probability: Replaces the threshold that training chose.
            type_map: Renames entity types to the model's. Mentions of a type that is mapped to "-" are left out.
            find_mentions: Ignore the documents' mentions, and find them anew.
            on_error: Is given the error of a text that cannot be used, which is then skipped. By default it is raised.
            negated: Also give the relations that the text denies, marked as `negated`.
            names: Names that the tagger must find: a file with one a line, a list, or a dictionary of their entity
                types. The type "-" is for a name that is never a mention.

        Returns:
            A document for each text, with its `mentions` and `relations`.
        """
        return list(self.stream(texts, min_probability, type_map, find_mentions, on_error, negated, names))

    def stream(
        self,
        texts: Texts,
        min_probability: float | None = None,
        type_map: Mapping[str, str] | None = None,
        find_mentions: bool = False,
        on_error: OnError = None,
        negated: bool = False,
        names: Names | None = None,
    ) -> Iterator[Document]:
        """As `predict`, but lazily and in constant memory.

        Args:
            texts: As for `predict`.
            min_probability: As for `predict`.
            type_map: As for `predict`.
            find_mentions: As for `predict`.
            on_error: As for `predict`.
            negated: As for `predict`.
            names: As for `predict`.
        """
        check_use(self.info, min_probability)
        return self.relate(list_texts(texts), min_probability, type_map, find_mentions, on_error, negated, names)

    def relate(
        self,
        texts: Iterable[str | Document],
        min_probability: float | None = None,
        type_map: Mapping[str, str] | None = None,
        find_mentions: bool = False,
        on_error: OnError = None,
        negated: bool = False,
        names: Names | NameList | None = None,
        all_mentions: bool = True,
    ) -> Iterator[Document]:
        """`stream`, for a job that has called `check_use` once for all its batches.

        Without `all_mentions`, the tagger's mentions are left out where a relation is unlikely, by the model's screen.

        :meta private:
        """
        if negated and "negated" not in self.schema.qualifiers:
            raise SettingError(
                "This model has not learnt negated relations. Leave out --negated, or train on a corpus that has some."
            )
        if names is not None and not isinstance(names, NameList):
            names = NameList.for_types(names, self.schema.entity_types)
        lowest = parse_label_thresholds(self.info.training.get("raw_label_threshold", ()))
        documents = self._accept(texts, type_map, find_mentions, on_error)
        for document, candidates, logits in self.scored(documents, names, all_mentions or min_probability is not None):
            if min_probability is None and document.mentions is None and not document.subject:
                relations = self.decide(candidates, logits, self.info.training.get("raw_threshold"), negated)
                relations = tuple(r for r in relations if r.negated or (r.probability or 0) >= lowest.get(r.type, 0))
            else:
                relations = self.decide(candidates, logits, min_probability, negated)
            yield replace(document, mentions=candidates.mentions, relations=relations)

    def scored(
        self, documents: Iterable[Document], names: NameList | None = None, all_mentions: bool = True
    ) -> Iterator[tuple[Document, Candidates, Floats]]:
        """Each document, which conforms to the schema, with its candidates and their logits.

        :meta private:
        """
        _keep_freed_memory()
        for chunk in chunks(documents):
            with_mentions = self._tag(chunk, names, all_mentions)
            was_tagged = [document.mentions is None for document in chunk]
            candidates = prepare_candidates(with_mentions, self.context, was_tagged)
            self.counts["pairs"] += sum(len(document.pairs) for document in candidates)
            # The classifier gets no answers, whoever wrote it.
            blind = [replace(c, document=replace(c.document, relations=None)) for c in candidates]
            yield from zip(chunk, candidates, self.classifier.predict(blind), strict=True)

    def decide(
        self, candidates: Candidates, logits: Floats, min_probability: float | None = None, negated: bool = False
    ) -> tuple[Relation, ...]:
        """The relations of a document that was `scored`.

        :meta private:
        """
        relations: Sequence[Relation] = decide_relations(candidates, logits, self.calibration, min_probability, negated)
        document, knowledge = candidates.document, self.context.knowledge
        if self.schema.distinct:
            relations = [r for r in relations if r.anchors and are_distinct(document, *r.anchors, knowledge)]
        if self.schema.implied and document.subject:
            relations = add_examples(document, relations)
        if any(relation.change for relation in relations):
            document = replace(document, relations=tuple(relations))
            relations = [replace(relation, size=read_size(document, relation)) for relation in relations]
        return tuple(relations)

    def _accept(
        self, texts: Iterable[Any], type_map: Mapping[str, str] | None, find_mentions: bool, on_error: OnError
    ) -> Iterator[Document]:
        for number, text in enumerate(texts, 1):
            try:
                document = as_document(text, number)
                mentions = None if find_mentions else document.mentions
                if not mentions:
                    mentions = self._without_mentions(document.id, mentions)
                document = conform(replace(document, mentions=mentions, relations=None), self.schema, type_map)
            except InputError as error:
                if on_error is None:
                    raise
                on_error(error)
            else:
                self.counts["tagged" if document.mentions is None else "given"] += 1
                yield document

    def _without_mentions(self, id: str, mentions: tuple[Mention, ...] | None) -> tuple[Mention, ...] | None:
        """None, for the tagger to find them: an empty list mostly means that nobody has looked."""
        if self._open_tagger:
            return None
        message = f"Document {id} has no mentions, and the model has no tagger."
        if mentions is None:
            raise InputError(f"{message} Give mentions, or train without --no-tagger.")
        if not self._has_warned:
            log.warning(f"{message} So it has no relations, and neither have others like it.")
            self._has_warned = True
        return mentions

    def _tag(self, documents: Sequence[Document], names: NameList | None, all_mentions: bool) -> list[Document]:
        """The documents, with the tagger's mentions in those that have none."""
        results = list(documents)
        raw = [number for number, document in enumerate(documents) if document.mentions is None]
        if not raw or self.tagger is None:
            return results
        for number, document in zip(raw, self.tagger.tag([documents[number] for number in raw]), strict=True):
            if self.schema.implied:
                document = tag_subject(document, self.schema.entity_types[0])
            if names:
                document = names.overrule(document)
            results[number] = document if all_mentions or document.subject else self._shorten(document)
        return results

    def _shorten(self, document: Document) -> Document:
        """The document without the mentions that will hardly be in a relation, so that no time is spent on them."""
        if self._screen:
            document = self._screen.sift(document)
        can_relate = len(document.mentions or ()) > 1
        if can_relate and self.schema.scope == "sentence" and self.schema.sentences == "given":
            can_relate = any(len(mentions) > 1 for _, mentions in add_anaphors(document).mentions_by_sentence())
        return document if can_relate else replace(document, mentions=())

    def save(self, folder: StrPath) -> None:
        """Write a self-contained model folder, whole or not at all.

        Args:
            folder: It must be new, empty or a model.
        """
        if self.context.precision == "int8":
            raise SettingError("A model that was loaded as int8 cannot be saved. Load it with another precision.")
        manifest = self.info | {
            "schema": dataclasses.asdict(self.schema),
            "decider": dataclasses.asdict(self.calibration),
            "knowledge": self.context.knowledge.kinds,
        }
        with FORMAT.saving(folder, manifest) as staged:
            (staged / "classifier").mkdir()
            self.classifier.save(staged / "classifier")
            self.context.knowledge.save(staged / "knowledge")
            if self.tagger:
                (staged / "tagger").mkdir()
                self.tagger.save(staged / "tagger")
            if self._screen:
                self._screen.save(staged / SCREEN_FILE)
            write_card(staged / "README.md", self.info, self.context, self.calibration.threshold)


def check_use(info: Mapping[str, Any], min_probability: float | None) -> None:
    """Refuse an impossible threshold, and warn of a model that is only a demonstration."""
    if min_probability is not None and not 0 <= min_probability <= 1:
        raise SettingError(f"min_probability must be between 0 and 1, not {min_probability}.")
    if info.get("corpus", {}).get("demonstration"):
        log.warning(DEMONSTRATION_NOTICE)


def _keep_freed_memory() -> None:
    """Spare the page faults of each layer's temporaries, which are a fifth of the time on Linux.

    glibc hands freed memory back at once, until it has seen a large block freed: see M_MMAP_THRESHOLD in mallopt(3).
    """
    np.empty(31 << 20, np.uint8)
