"""Finds a record's id and text among its named columns or fields."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_TITLES = ("title", "article title")
_ABSTRACTS = ("abstract", "abstract note")
"""The second spellings are those of Web of Science and of Zotero."""
USUAL_TEXT_COLUMNS = ("text", *_TITLES, *_ABSTRACTS)
_IDS = ("id", "pmid")
_RESULT_COLUMNS = ({"document", "head", "tail"}, {"head_text", "tail_text"}, {"head_concepts", "tail_concepts"})
_FEWEST_WORDS_OF_PROSE = 8


class Columns(NamedTuple):
    id: str | None
    texts: list[str]
    others: list[str]

    @property
    def only_titles(self) -> bool:
        return all(name.strip().casefold() in _TITLES for name in self.texts)


def choose_columns(place: str, names: Collection[str], texts: Sequence[str], id: str | None) -> Columns:
    """The columns of a record by their use. Case does not matter.

    Args:
        place: Where the names stand, for messages.
        names: The names of all its columns.
        texts: The columns of text that the user has named, if any.
        id: The column of ids that the user has named, if any.
    """
    columns = _choose(tuple(names), tuple(texts), id)
    if isinstance(columns, str):
        raise InputError(f"{place} {columns}")
    return columns


@lru_cache(maxsize=64)
def _choose(names: tuple[str, ...], texts: tuple[str, ...], id: str | None) -> Columns | str:
    """The columns, or what is wrong. JSON Lines asks the same for each line."""
    known = {name.strip().casefold(): name for name in names}
    listed = ", ".join(repr(name[:30]) for name in names[:50])
    if missing := [name for name in (*texts, id) if name and name.casefold() not in known]:
        return f"has no column '{missing[0]}'. It has: {listed}."
    usual = ["text"] if "text" in known else [*_TITLES, *_ABSTRACTS]
    text_columns = [known[name.casefold()] for name in texts or usual if name.casefold() in known]
    if not text_columns:
        return f"has no column text, title or abstract. Name one with --text-column: {listed}."
    id_column = next((known[name] for name in ([id.casefold()] if id else _IDS) if name in known), None)
    return Columns(id_column, text_columns, [name for name in names if name not in (id_column, *text_columns)])


def are_results(names: Collection[str]) -> bool:
    """Whether these are the columns of relations that ddirel has written."""
    return "text" not in names and any(columns.issubset(names) for columns in _RESULT_COLUMNS)


def pass_over_results(file: InputFile) -> Unused:
    """A file of results is counted if it merely lies in a folder of inputs, and refused if the user named it."""
    if file.named:
        raise InputError(f"{file} holds results, a relation at a time, and no documents. `ddirel query` reads it.")
    return Unused({"files of results, which hold no documents": 1})


def count_unused(record: Mapping[str, object], names: Sequence[str], unused: Unused) -> None:
    """Count those of the named values that hold prose, or what may be annotations."""
    for name in names:
        value = record.get(name)
        if isinstance(value, str) and value.count(" ") + 1 >= _FEWEST_WORDS_OF_PROSE:
            unused[f"texts in the column {name[:30]!r}, which --text-column can name"] += 1
        elif isinstance(value, list) and value and isinstance(value[0], dict | list):
            unused[f"items in the field {name[:30]!r}"] += len(value)
