"""Names in words for concepts whose only name is their id, such as `http://example.org/pizza#CheeseTopping`."""

import numpy as np
import pyarrow.compute as pc

from ontoembed.ontology.columns import Indices, Texts, to_numpy
from ontoembed.ontology.ids import last_parts
from ontoembed.ontology.model import Ontology


def in_words(ids: Texts) -> Texts:
    """`Cheese Topping`. A serial number is no name, and gives an empty text."""
    ends = pc.replace_substring_regex(last_parts(ids), r".*\d{3}.*|^\d+$", "")
    return pc.replace_substring_regex(ends, r"(\p{Ll})(\p{Lu})", r"\1 \2")


def spoken_ids(ontology: Ontology) -> tuple[Indices, Texts]:
    """The concepts that have no label, or one that repeats the end of their IRI, where their id has other words."""
    ids, labels = ontology.column("id"), ontology.column("label")
    rows = np.flatnonzero(to_numpy(pc.or_(pc.equal(labels, ""), pc.starts_with(ids, "http"))))
    ids, labels = ids.take(rows), labels.take(rows)
    unnamed = to_numpy(pc.or_(pc.equal(labels, ""), pc.equal(labels, last_parts(ids))))
    words = in_words(ids.filter(unnamed))
    fresh = to_numpy(pc.and_(pc.not_equal(words, ""), pc.not_equal(words, labels.filter(unnamed))))
    return rows[unnamed][fresh], words.filter(fresh)
