"""A trained model as users hold it: from texts to relations, and to and from its folder."""

import dataclasses
import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ddirel import hooks
from ddirel.data.document import Document
from ddirel.data.schema import Schema
from ddirel.knowledge.combined import Knowledge
from ddirel.pairs.calibration import Decider
from ddirel.pairs.candidates import Candidates, find_candidates
from ddirel.pairs.protocol import Classifier, Context
from ddirel.pipeline.card import DEMONSTRATION_NOTICE, write_card
from ddirel.pipeline.preparation import conform, linked
from ddirel.settings import FORMAT, Hardware
from ontoembed import InputError, SettingError
from ontoembed.core.arrays import Floats
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings
from ontoembed.io.atomic import StrPath

if TYPE_CHECKING:
    from ddirel.mentions.transformer.tagger import Tagger

log = logging.getLogger(__name__)
_CHARACTERS_AT_ONCE = 400_000
_DOCUMENTS_AT_ONCE = 2_000


@dataclass(eq=False, repr=False)
class Extractor:
    """A trained model, from `train` or `load`. It finds the relations in texts."""

    context: Context
    classifier: Classifier
    decider: Decider
    info: dict[str, Any]
    """As JSON: the `model` and its `settings`, the `training` settings, the `corpus`, and `held_out` scores."""
    open_tagger: "Callable[[], Tagger] | None" = None
    counts: Counter[str] = field(default_factory=Counter)
    """The documents read so far with mentions `given`, and `tagged`; and their candidate `pairs`."""

    @property
    def schema(self) -> Schema:
        return self.context.schema

    @cached_property
    def tagger(self) -> "Tagger | None":
        return self.open_tagger() if self.open_tagger else None

    def __repr__(self) -> str:
        return f"<Extractor ({self.info['model']}) of {', '.join(self.schema.labels)}>"

    def predict(self, texts: str | Document | Iterable[str | Document], **options: Any) -> list[Document]:
        """A document for each text, with its `mentions` and `relations`. The options are those of `stream`."""
        return list(self.stream([texts] if isinstance(texts, str | Document) else texts, **options))

    def stream(
        self,
        texts: Iterable[str | Document],
        min_probability: float | None = None,
        type_map: Mapping[str, str] | None = None,
        find_mentions: bool = False,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Iterator[Document]:
        """Predict in constant memory.

        Documents keep the mentions that they have, unless `find_mentions`; the tagger finds those of the others.
        `min_probability` replaces the threshold that training chose. `type_map` renames entity types. A document that
        cannot be used raises `InputError`, unless `on_error` takes it.
        """
        check_use(self.info, min_probability)
        yield from self.relate(texts, min_probability, type_map, find_mentions, on_error)

    def relate(
        self,
        texts: Iterable[str | Document],
        min_probability: float | None,
        type_map: Mapping[str, str] | None,
        find_mentions: bool,
        on_error: Callable[[InputError], None] | None,
    ) -> Iterator[Document]:
        """`stream`, for a job that has called `check_use` once for all its batches."""
        for document, candidates, logits in self.scored(self._accepted(texts, type_map, find_mentions, on_error)):
            relations = self.decider.relations(candidates, logits, min_probability)
            yield replace(document, mentions=candidates.mentions, relations=relations)

    def scored(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Candidates, Floats]]:
        """Each document, which conforms to the schema, with its candidates and their logits."""
        _keep_freed_memory()
        for chunk in chunks(documents):
            candidates = self._candidates(chunk)
            self.counts["pairs"] += sum(len(own.pairs) for own in candidates)
            # The classifier gets no answers, whoever wrote it.
            blind = [replace(own, document=replace(own.document, relations=None)) for own in candidates]
            yield from zip(chunk, candidates, self.classifier.predict(blind), strict=True)

    def _accepted(
        self,
        texts: Iterable[str | Document],
        type_map: Mapping[str, str] | None,
        find_mentions: bool,
        on_error: Callable[[InputError], None] | None,
    ) -> Iterator[Document]:
        for number, text in enumerate(texts, 1):
            document = Document(str(number), text) if isinstance(text, str) else text
            document = replace(document, mentions=None if find_mentions else document.mentions, relations=None)
            try:
                if document.mentions is None and not self.open_tagger:
                    raise InputError(
                        f"Document {document.id} has no mentions, and the model has no tagger. Give mentions, or "
                        "train without --no-tagger."
                    )
                document = conform(document, self.schema, type_map)
            except InputError as error:
                if on_error is None:
                    raise
                on_error(error)
            else:
                self.counts["tagged" if document.mentions is None else "given"] += 1
                yield document

    def _candidates(self, documents: Sequence[Document]) -> list[Candidates]:
        raw = [document for document in documents if document.mentions is None]
        tagged = iter(self.tagger.tag(raw) if raw and self.tagger else raw)
        documents = [next(tagged) if document.mentions is None else document for document in documents]
        return [find_candidates(d, self.schema) for d in linked(documents, self.schema, self.context.knowledge)]

    def save(self, folder: StrPath) -> None:
        """Write a self-contained model folder, whole or not at all."""
        if self.context.precision == "int8":
            raise SettingError("A model that was loaded as int8 cannot be saved. Load it with another precision.")
        manifest = self.info | {
            "schema": dataclasses.asdict(self.schema),
            "decider": dataclasses.asdict(self.decider),
            "knowledge": self.context.knowledge.kinds,
        }
        with FORMAT.saving(folder, manifest) as staged:
            (staged / "classifier").mkdir()
            self.classifier.save(staged / "classifier")
            self.context.knowledge.save(staged / "knowledge")
            if self.tagger:
                self.tagger.save(staged / "tagger")
            write_card(staged / "README.md", self.info, self.context, self.decider)


def load(folder: StrPath, **hardware: Any) -> Extractor:
    """Open a saved model. `device` and `precision` say where and how it computes."""
    manifest, path = FORMAT.read(folder), Path(folder).resolve()
    where = build_settings(Hardware, hardware, "Loading")
    try:
        schema, decider = Schema.from_json(manifest["schema"]), Decider(**manifest["decider"])
        info = {
            key: manifest[key] for key in ("model", "settings", "training", "corpus", "held_out", "history", "versions")
        }
        kinds = manifest["knowledge"]
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder} is damaged ({error!r}). Copy the model again, or retrain.") from error
    model = hooks.registry.get("ddirel_models", info["model"], "model")
    context = Context(schema, Knowledge.load(path / "knowledge", kinds), where.device, where.precision)
    settings = build_settings(model.settings, info["settings"], f"The model {model.name}")
    classifier = resolve(model.classifier).load(path / "classifier", context, settings)

    def open_tagger() -> "Tagger":
        from ddirel.mentions.transformer.tagger import Tagger

        return Tagger.load(path / "tagger", context)

    return Extractor(context, classifier, decider, info, open_tagger if "tagger" in manifest["files"] else None)


def load_knowledge(folder: StrPath) -> Knowledge:
    """The ontologies of a saved model, without its networks."""
    return Knowledge.load(Path(folder).resolve() / "knowledge", FORMAT.read(folder)["knowledge"])


def check_use(info: Mapping[str, Any], min_probability: float | None) -> None:
    """Refuse an impossible threshold, and warn of a model that is only a demonstration."""
    if min_probability is not None and not 0 <= min_probability <= 1:
        raise SettingError(f"min_probability must be between 0 and 1, not {min_probability}.")
    if info.get("corpus", {}).get("demonstration"):
        log.warning(DEMONSTRATION_NOTICE)


def chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """As many documents at a time as let inputs of like length be batched, in little memory."""
    documents = iter(documents)
    while True:
        chunk, size = [], 0
        for document in itertools.islice(documents, _DOCUMENTS_AT_ONCE):
            chunk.append(document)
            if (size := size + len(document.text)) >= _CHARACTERS_AT_ONCE:
                break
        if not chunk:
            return
        yield chunk


def _keep_freed_memory() -> None:
    """Spare the page faults of each layer's temporaries, which are a fifth of the time on Linux.

    glibc hands freed memory back at once, until it has seen a large block freed: see M_MMAP_THRESHOLD in mallopt(3).
    """
    np.empty(31 << 20, np.uint8)
