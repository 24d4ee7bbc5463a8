"""A page that lists and filters the pairs, and highlights their evidence."""

from collections.abc import Iterable
from typing import TextIO

from ddirel.document import Document
from ddirel.formats.summary import summarise
from ddirel.pages import render

_SENTENCES_OF_A_PAIR = 5


def write(documents: Iterable[Document], stream: TextIO) -> None:
    pairs = summarise(documents, _SENTENCES_OF_A_PAIR)
    stream.write(render("pairs.html", pairs=pairs, types=sorted({pair.type for pair in pairs})))
