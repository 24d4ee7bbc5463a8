"""Notices a cut in the syntaxes that have no closing mark."""

import pyarrow.compute as pc

from ontoembed.ontology.columns import texts
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import prefixes
from ontoembed.readers.source import Source
from ontoembed.support.errors import InputError

_TYPED_BY_HAND = 20
"""Up to this many concepts, neither a missing line break nor a missing concept says much."""


def refuse_if_cut(source: Source, draft: Draft) -> None:
    """For a file whose last line has no line break: it was cut if it also lacks concepts of its own that it names."""
    declared, targets = texts(draft.concepts.table()["id"]), pc.unique(draft.edges.table()["target"])
    missing = targets.filter(pc.invert(pc.is_in(targets, declared)))
    if not len(declared) or not len(missing):
        return
    if len(declared) > _TYPED_BY_HAND and not draft.imports:
        own = pc.value_counts(prefixes(declared)).to_pylist()
        lacking = missing.filter(pc.equal(prefixes(missing), max(own, key=lambda one: one["counts"])["values"]))
    else:
        latest = missing[-1:]  # is it the start of a whole id?
        lacking = latest if pc.any(pc.starts_with(declared, latest[0].as_py())).as_py() else latest[:0]
    if len(lacking):
        raise InputError(
            f"{source} is truncated: it stops within a line, and lacks {lacking[0]}, which it refers to. "
            "Download it again or, if it is whole, end it with a line break."
        )
