"""What a caller may hand to a model as texts."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ddirel.data.document import Document
from ontoembed import InputError

Texts = str | Document | Iterable[str | Document]
"""One text or many: strings, documents or spaCy's `Doc`s."""

_CHARACTERS_AT_ONCE = 400_000
_DOCUMENTS_AT_ONCE = 2_000


def list_texts(texts: Any) -> Iterable[Any]:
    """The single texts. What would yield something else when iterated, such as a table's column names, is refused."""
    if isinstance(texts, str | Document) or _is_spacy_doc(texts):
        return [texts]
    if hasattr(texts, "columns"):
        raise InputError("A table is no list of texts. Give one of its columns, such as frame['abstract'].")
    if isinstance(texts, Mapping):
        raise InputError("A dictionary is no list of texts. Give its values, or a ddirel.Document for each item.")
    if isinstance(texts, os.PathLike):
        raise InputError(f"{texts} is a path, not a text. Give ddirel.read_corpus(path), or call ddirel.predict.")
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise InputError(f"Texts must be strings or documents, not {type(texts).__name__}.")
    return texts


def as_document(text: Any, number: int) -> Document:
    """A text that is not yet a document gets its number as its id."""
    if isinstance(text, Document):
        return text
    if _is_spacy_doc(text):
        text = text.text
    if not isinstance(text, str):
        raise InputError(
            f"Text {number} is {text!r:.40}, not a string or a ddirel.Document. If it is a missing value, drop it or "
            "fill it in, as with column.fillna('')."
        )
    return Document(str(number), str(text))


def _is_spacy_doc(text: Any) -> bool:
    return hasattr(type(text), "ents") and hasattr(type(text), "text")


def chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """As many documents at a time as let inputs of like length be batched, in little memory."""
    chunk: list[Document] = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += len(document.text)
        if characters >= _CHARACTERS_AT_ONCE or len(chunk) == _DOCUMENTS_AT_ONCE:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
