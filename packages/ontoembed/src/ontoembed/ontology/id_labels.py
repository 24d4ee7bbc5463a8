"""Names in words for concepts whose only name is their id, such as `http://example.org/pizza#CheeseTopping`."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow.compute as pc

from ontoembed.ontology.columns import Indices, Texts, to_numpy
from ontoembed.ontology.ids import last_parts

if TYPE_CHECKING:
    from ontoembed.ontology.model import Ontology


def in_words(ids: Texts) -> Texts:
    """`Cheese Topping`. A serial number is no name, and gives an empty text."""
    ends = pc.replace_substring_regex(last_parts(ids), r".*\d{3}.*|^\d+$", "")
    return pc.replace_substring_regex(ends, r"(\p{Ll})(\p{Lu})", r"\1 \2")


def spoken_ids(ontology: "Ontology") -> tuple[Indices, Texts]:
    """`names_in_ids` for an ontology's concepts."""
    return names_in_ids(ontology.column("id"), ontology.column("label"))


def names_in_ids(ids: Texts, labels: Texts) -> tuple[Indices, Texts]:
    """The rows whose label is missing or repeats the end of their IRI, and the words in their ids, if those are new."""
    rows = np.flatnonzero(to_numpy(pc.or_(pc.equal(labels, ""), pc.starts_with(ids, "http"))))
    ids, labels = ids.take(rows), labels.take(rows)
    unnamed = to_numpy(pc.or_(pc.equal(labels, ""), pc.equal(labels, last_parts(ids))))
    words = in_words(ids.filter(unnamed))
    fresh = to_numpy(pc.and_(pc.not_equal(words, ""), pc.not_equal(words, labels.filter(unnamed))))
    return rows[unnamed][fresh], words.filter(fresh)
