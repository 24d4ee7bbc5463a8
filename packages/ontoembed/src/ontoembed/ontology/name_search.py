"""The columns in which a concept is sought by something other than its id."""

from collections.abc import Iterator
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.column_search import ColumnSearch
from ontoembed.ontology.columns import Indices, Texts, texts, to_numpy
from ontoembed.ontology.id_labels import names_in_ids
from ontoembed.ontology.ids import last_parts

_EXACT_SCOPE = 0


class NameSearch:
    """Made from an ontology's tables. It costs nothing until it is asked."""

    def __init__(self, concepts: pa.Table, synonyms: pa.Table, xrefs: pa.Table) -> None:
        self._ids, self._labels = texts(concepts["id"]), texts(concepts["label"])
        self._synonyms, self._xrefs = synonyms, xrefs
        self._by_label = ColumnSearch(self._labels, _lower)
        self._by_synonym = ColumnSearch(synonyms["text"], _lower)
        self._by_id = ColumnSearch(self._ids, _lower)
        self._by_xref = ColumnSearch(xrefs["text"], _lower)
        self._by_xref_code = ColumnSearch(xrefs["text"], _codes)
        self.by_iri_end = ColumnSearch(self._ids, _iri_ends)

    def candidates(self, query: str) -> Iterator[Indices]:
        """The rows that the query may name, from the surest kind of name to the least."""
        lowered = str(pc.utf8_lower(query))
        rows = self._by_label.rows(lowered)
        if len(rows):
            yield rows[to_numpy(pc.equal(self._labels.take(rows), query))]
            yield rows
        synonym_rows = self._by_synonym.rows(lowered)
        if len(synonym_rows):
            synonyms = self._synonyms.take(synonym_rows)
            rows = to_numpy(synonyms["concept"])
            has_same_case = to_numpy(pc.equal(synonyms["text"], query))
            is_exact = to_numpy(synonyms["scope"]) == _EXACT_SCOPE
            yield from (rows[has_same_case & is_exact], rows[has_same_case], rows[is_exact], rows)
        yield self._by_id.rows(lowered)
        for search in (self._by_xref, self._by_xref_code):
            yield to_numpy(self._xrefs["concept"].take(search.rows(lowered)))
        yield self.by_iri_end.rows(query)
        rows, search = self._by_name_in_id
        yield rows[search.rows(lowered)]

    @cached_property
    def _by_name_in_id(self) -> tuple[Indices, ColumnSearch]:
        rows, names = names_in_ids(self._ids, self._labels)
        return rows, ColumnSearch(names, _lower)


def _lower(values: Texts) -> Texts:
    return pc.utf8_lower(values)


def _codes(xrefs: Texts) -> Texts:
    """`d001241` of `MESH:D001241`."""
    return pc.replace_substring_regex(pc.utf8_lower(xrefs), "^[^:]*:?", "", max_replacements=1)


def _iri_ends(ids: Texts) -> Texts:
    return pc.if_else(pc.match_substring_regex(ids, "[#/]"), last_parts(ids), "")
