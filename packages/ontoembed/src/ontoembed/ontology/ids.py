"""The one spelling of an id."""

import pyarrow.compute as pc

from ontoembed.ontology.columns import Texts, changed_where

# A prefix may hold underscores (APOLLO_SV_00000001) and so may the rest (NCBITaxon_species_group): digits decide.
_UNDERSCORED = r"(?:([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z]+)+)#?_(\d+)|([A-Za-z][A-Za-z0-9]*)#?_([^/#]+))$"
_AS_CURIE = r"\1\3:\2\4"
_PURL = "http://purl.obolibrary.org/obo/"


def compact(ids: Texts) -> Texts:
    """OBO PURLs as CURIEs; other ids as they are."""
    return changed_where(ids, pc.starts_with(ids, "http"), _compact_iris)


def as_typed(ids: Texts) -> Texts:
    """What people mean by a PURL or by `GO_0008150`."""
    ids = compact(pc.utf8_trim_whitespace(ids))
    bare = pc.and_not(pc.match_substring(ids, "_"), pc.match_substring(ids, ":"))
    return changed_where(ids, bare, lambda some: pc.replace_substring_regex(some, f"^{_UNDERSCORED}", _AS_CURIE))


def prefixes(ids: Texts) -> Texts:
    """What names the vocabulary of each id: `GO:`, or an IRI up to its last part."""
    return pc.replace_substring_regex(ids, "[^:#/]*$", "")


def last_parts(ids: Texts) -> Texts:
    """What follows each id's prefix."""
    return pc.replace_substring_regex(ids, ".*[:#/]", "")


def _compact_iris(iris: Texts) -> Texts:
    # Matching is ten times as fast as capturing, and nearly every PURL is of the plain kind.
    plain = pc.match_substring_regex(iris, r"^http://purl\.obolibrary\.org/obo/[A-Za-z][A-Za-z0-9]*_[A-Z]?\d+$")
    pattern = rf"^https?://purl\.obolibrary\.org/obo/{_UNDERSCORED}"
    iris = changed_where(iris, pc.invert(plain), lambda some: pc.replace_substring_regex(some, pattern, _AS_CURIE))
    return changed_where(
        iris, plain, lambda some: pc.replace_substring(pc.utf8_slice_codeunits(some, len(_PURL)), "_", ":")
    )
