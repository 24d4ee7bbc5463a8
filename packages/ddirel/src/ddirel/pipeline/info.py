"""What a model keeps about its training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ddirel.corpus.public import DEMONSTRATION
from ddirel.corpus.split import content_digest
from ddirel.data.document import Document
from ddirel.data.record import Record

_DEMONSTRATION_TERMS = "ddirel's demonstration corpus, under the licence of ddirel"
_NO_TERMS = "its licence was not stated"


@dataclass(frozen=True, eq=False)
class ModelInfo(Record):
    """How a model was made. `info["corpus"]` is `info.corpus`, and `json.dumps` takes it."""

    model: str
    """The name of the relation model."""
    settings: dict[str, Any]
    """The model's settings."""
    training: dict[str, Any]
    """The `TrainingSettings`."""
    corpus: dict[str, Any]
    """The number of `documents`, their `licences`, the shares of mentions `linked` and of relations `out_of_reach`."""
    held_out: dict[str, Any]
    """The number of held-out `documents`, and the `f1` and `calibration_error` on them."""
    history: list[dict[str, float]]
    """The `epoch`, `loss`, held-out `f1` and `seconds` of each epoch."""
    versions: dict[str, str]
    """Of the libraries that it was trained with."""
    tagger: dict[str, Any] | None = None
    """The `name` and `settings` of its tagger, if it has one."""


def corpus_facts(documents: Sequence[Document], licence: str | None, earlier: ModelInfo | None) -> dict[str, Any]:
    """What a model keeps about its corpus, added to what an `earlier` model had.

    The terms are those that the readers are sure of, and the user's `licence` for the other documents.
    """
    before = earlier.corpus if earlier else {}
    terms = [_terms(document) or licence or _NO_TERMS for document in documents]
    fingerprints = {document.fingerprint for document in documents}
    return {
        "documents": before.get("documents", 0) + len(documents),
        "hash": content_digest(documents),
        "licences": list(dict.fromkeys([*before.get("licences", ()), *sorted(terms), *filter(None, [licence])])),
        "demonstration": _DEMONSTRATION_TERMS in terms or before.get("demonstration", False),
        "fingerprints": sorted(fingerprints.union(before.get("fingerprints", ()))),
    }


def _terms(document: Document) -> str:
    return _DEMONSTRATION_TERMS if document.source == DEMONSTRATION else document.licence
