"""The one spelling of an id."""

import pyarrow.compute as pc

from ontoembed.ontology.columns import Texts, changed_where

_OBO_PURL = r"^https?://purl\.obolibrary\.org/obo/([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z]+)*?)_([^/#]+)$"


def compact(ids: Texts) -> Texts:
    """OBO PURLs as CURIEs; other ids as they are."""
    return changed_where(
        ids, pc.starts_with(ids, "http"), lambda iris: pc.replace_substring_regex(iris, _OBO_PURL, r"\1:\2")
    )


def as_typed(ids: Texts) -> Texts:
    """What people mean by a PURL or by `GO_0008150`."""
    return pc.replace_substring_regex(compact(pc.utf8_trim_whitespace(ids)), r"^([A-Za-z]\w*?)_([^:]+)$", r"\1:\2")
