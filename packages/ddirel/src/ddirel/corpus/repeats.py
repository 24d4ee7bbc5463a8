"""Finds the documents that are there twice, and the different ones that share an id."""

import logging
from collections.abc import Iterable, Iterator

from ddirel.data.document import Document

log = logging.getLogger(__name__)
_MOST_REMEMBERED = 500_000
"""Documents, of about 200 bytes each, so that memory stays bounded."""


def check_repeats(documents: Iterable[Document], drop: bool) -> Iterator[Document]:
    """The documents, with a warning at the end if ids recur.

    Args:
        documents: The documents.
        drop: Leave out one that has the id and text of an earlier one, unless both have mentions and those differ.
    """
    seen: dict[str, tuple[int, int | None]] = {}
    repeated: list[str] = []
    sharing: list[str] = []
    for document in documents:
        text = hash(document.text)
        spans = hash(tuple([mention.spans for mention in document.mentions])) if drop and document.mentions else None
        if (earlier := seen.get(document.id)) is None:
            if len(seen) < _MOST_REMEMBERED:
                seen[document.id] = text, spans
        elif earlier[0] == text and (spans is None or earlier[1] in (None, spans)):
            repeated.append(document.id)
            if drop:
                continue
        else:
            sharing.append(document.id)
        yield document
    if repeated:
        outcome = "The first of each is used." if drop else "Is an earlier result among the inputs?"
        log.warning(f"Documents that are there again: {len(repeated):,}, such as {repeated[0]}. {outcome}")
    if sharing:
        log.warning(f"Documents with the id of a different one: {len(sharing):,}, such as {sharing[0]}. All are used.")
