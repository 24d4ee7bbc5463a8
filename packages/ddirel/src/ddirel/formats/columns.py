"""Finds a record's id and text among its named columns or fields."""

from collections.abc import Iterable, Sequence

from ddirel.document import Document
from ddirel.formats.builtin import ColumnSettings
from ddirel.sentences import with_sentences
from ontoembed import InputError


def choose_columns(place: str, names: Iterable[str], settings: ColumnSettings) -> tuple[str | None, list[str]]:
    """The name of the id column, if there is one, and those of the text columns. Case does not matter."""
    known = {name.strip().casefold(): name for name in names}
    listed = ", ".join(repr(name[:30]) for name in known.values())
    for wanted in (*settings.text_column, settings.id_column):
        if wanted and wanted.casefold() not in known:
            raise InputError(f"{place} has no column '{wanted}'. It has: {listed}.")
    usual = ["text"] if "text" in known else ["title", "abstract"]
    texts = [known[name.casefold()] for name in settings.text_column or usual if name.casefold() in known]
    if not texts:
        raise InputError(f"{place} has no column text, title or abstract. Name one with --text-column: {listed}.")
    ids = [settings.id_column.casefold()] if settings.id_column else ["id", "pmid"]
    return next((known[name] for name in ids if name in known), None), texts


def joined(id: str, parts: Sequence[str]) -> Document:
    """A document of several parts, such as title and abstract. No sentence runs from one into the next."""
    text, breaks = "", []
    for part in filter(None, parts):
        text += " " if text else ""
        breaks.append(len(text))
        text += part
    return with_sentences(Document(id, text), breaks)
