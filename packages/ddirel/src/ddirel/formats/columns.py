"""Finds a record's id and text among its named columns or fields."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from ddirel.data.document import Document
from ddirel.data.sentences import with_sentences
from ddirel.formats.builtin import ColumnSettings
from ontoembed import InputError


def text_columns(settings: ColumnSettings) -> set[str]:
    """The names, in lower case, of which a header must have one."""
    return {name.casefold() for name in settings.text_column or ("text", "title", "abstract")}


def choose_columns(place: str, names: Iterable[str], settings: ColumnSettings) -> tuple[str | None, list[str]]:
    """The name of the id column, if there is one, and those of the text columns. Case does not matter."""
    known = {name.strip().casefold(): name for name in names}
    missing = [name for name in (*settings.text_column, settings.id_column) if name and name.casefold() not in known]
    usual = ["text"] if "text" in known else ["title", "abstract"]
    texts = [known[name.casefold()] for name in settings.text_column or usual if name.casefold() in known]
    if missing or not texts:
        cause = f"'{missing[0]}'. It has" if missing else "text, title or abstract. Name one with --text-column"
        raise InputError(f"{place} has no column {cause}: {', '.join(repr(name[:30]) for name in known.values())}.")
    ids = [settings.id_column.casefold()] if settings.id_column else ["id", "pmid"]
    return next((known[name] for name in ids if name in known), None), texts


def joined(id: str, parts: Sequence[str], split: bool = True) -> Document:
    """A document of several parts, such as title and abstract. If `split`, no sentence runs from one into the next."""
    parts = list(filter(None, parts))
    document = Document(id, " ".join(parts))
    return with_sentences(document, list(accumulate(len(part) + 1 for part in parts[:-1]))) if split else document
