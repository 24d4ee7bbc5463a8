"""Notices a cut in the syntaxes that have no closing mark."""

import pyarrow.compute as pc

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.columns import Texts, texts
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import prefixes

_TYPED_BY_HAND = 20
"""Up to this many concepts, a concept that is used but not defined says little."""


def warn_of_open_end(place: str, last_word: str, draft: Draft) -> None:
    """For a file that stops without a line break, after a word that cannot be shown to be whole."""
    draft.warn(place, f"the file stops after '{last_word[-40:]}' without a line break. If it is cut, copy it again.")


class CutCheck:
    """Made before a file is read into the draft, to tell its statements from those of earlier files."""

    def __init__(self, source: InputFile, draft: Draft) -> None:
        self._source, self._draft = source, draft
        self._concepts_before, self._edges_before = draft.concepts.count(), draft.edges.count()

    def check_open_end(self, last_word: str, is_closed: bool) -> None:
        """For a file whose last line has no line break: refuse it if it was surely cut, and warn if it may be.

        Args:
            last_word: The last id, or else the last word.
            is_closed: Whether the last statement shows that it is whole, as by a closing bracket.
        """
        known = texts(self._draft.concepts.table()["id"])
        if lacking := self._find_lacking(known, last_word):
            raise InputError(
                f"{self._source} is truncated: it stops within a line, and lacks {lacking}, which it refers to. "
                "Download it again or, if it is whole, end it with a line break."
            )
        if not is_closed and not pc.any(pc.equal(known, last_word)).as_py():
            warn_of_open_end(self._source.name, last_word, self._draft)

    def _find_lacking(self, known: Texts, last_word: str) -> str:
        """A target that is half of an id, or that belongs to the file's own vocabulary and is defined nowhere."""
        declared = known[self._concepts_before :]
        targets = pc.unique(self._draft.edges.table()["target"][self._edges_before :])
        undefined = targets.filter(pc.invert(pc.is_in(targets, known)))
        if not len(declared) or not len(undefined):
            return ""
        if pc.any(pc.equal(undefined, last_word)).as_py() and pc.any(pc.starts_with(declared, last_word)).as_py():
            return last_word
        if len(declared) <= _TYPED_BY_HAND or self._draft.imports:
            return ""
        commonest = max(pc.value_counts(prefixes(declared)).to_pylist(), key=lambda prefix: prefix["counts"])
        lacking = undefined.filter(pc.equal(prefixes(undefined), commonest["values"]))
        return str(lacking[0]) if len(lacking) else ""
