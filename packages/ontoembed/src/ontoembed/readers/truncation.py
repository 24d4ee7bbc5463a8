"""Notices a cut in the syntaxes that have no closing mark."""

import pyarrow.compute as pc

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.columns import texts
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import prefixes

_TYPED_BY_HAND = 20
"""Up to this many concepts, neither a missing line break nor a missing concept says much."""


class Ending:
    """Made before a file is read into the draft, to tell its statements from those of earlier files."""

    def __init__(self, source: InputFile, draft: Draft) -> None:
        self._source, self._draft = source, draft
        self._concepts, self._edges = draft.concepts.count(), draft.edges.count()

    def refuse_if_cut(self, last_word: str) -> None:
        """For a file whose last line has no line break.

        It was cut if its last word is half of an id, or if it names concepts of its own that no file has defined.
        """
        draft = self._draft
        known, targets = texts(draft.concepts.table()["id"]), pc.unique(draft.edges.table()["target"][self._edges :])
        declared, missing = known[self._concepts :], targets.filter(pc.invert(pc.is_in(targets, known)))
        if not len(declared) or not len(missing):
            return
        lacking = missing.filter(pc.and_(pc.equal(missing, last_word), pc.any(pc.starts_with(declared, last_word))))
        if not len(lacking) and len(declared) > _TYPED_BY_HAND and not draft.imports:
            own = max(pc.value_counts(prefixes(declared)).to_pylist(), key=lambda one: one["counts"])["values"]
            lacking = missing.filter(pc.equal(prefixes(missing), own))
        if len(lacking):
            raise InputError(
                f"{self._source} is truncated: it stops within a line, and lacks {lacking[0]}, which it refers to. "
                "Download it again or, if it is whole, end it with a line break."
            )
