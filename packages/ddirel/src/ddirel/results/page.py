"""A page that lists and filters the pairs, and highlights their evidence."""

import logging
from collections.abc import Iterable
from typing import TextIO

from ddirel.data.document import Document
from ddirel.results.pages import render
from ddirel.results.summary import summarise

log = logging.getLogger(__name__)
_SENTENCES_OF_A_PAIR = 5
MOST_PAIRS = 20_000
"""About as many as a browser opens and filters without a long wait."""


def write(documents: Iterable[Document], stream: TextIO) -> None:
    pairs = summarise(documents, _SENTENCES_OF_A_PAIR)
    notice = ""
    if len(pairs) > MOST_PAIRS:
        notice = f"The page shows the {MOST_PAIRS:,} best attested of {len(pairs):,} pairs. --format summary has all."
        log.warning(notice)
        del pairs[MOST_PAIRS:]
    stream.write(render("pairs.html", pairs=pairs, types=sorted({pair.type for pair in pairs}), notice=notice))
