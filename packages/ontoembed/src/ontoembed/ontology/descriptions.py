"""What a draft says of each concept in words: its label, definition, synonyms, xrefs and types."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import Indices, Mask, Texts, encode_distinct, positions, texts, to_numpy
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import compact
from ontoembed.ontology.model import SCOPES

STRUCTURE_KINDS = r"(?i)(^|[#/:])(smiles|inchi|inchikey|formula)$"
"""The types of synonyms that are not names."""
STRUCTURES = "SMILES, InChI and formulae given as synonyms"


def describe(draft: Draft, ids: Texts, row: Indices, owner: Indices, language: str) -> dict[str, pa.Table]:
    """The ontology's tables of texts.

    Args:
        draft: Its tables are taken, and each is freed as soon as it is used.
        ids: Every id that the draft mentions.
        row: For each of `ids`, the row of its concept; -1 if it is none.
        owner: For each of `ids`, the row that gets its texts: its own, or that of the concept it was joined to.
        language: Of the labels and definitions to prefer.
    """
    stated = {
        "labels": draft.labels.take(),
        "definitions": draft.definitions.take(),
        "synonyms": _names(draft),
        "xrefs": draft.xrefs.take(),
        "types": draft.types.take(),
    }
    places = dict(zip(stated, _places(list(stated.values()), ids), strict=True))

    def attach(name: str) -> tuple[pa.Table, Mask]:
        """A table's rows about concepts, with numbers in place of ids; and which of them came by a join."""
        table, place = stated.pop(name), places.pop(name)
        is_kept = (owner[place] >= 0) & to_numpy(pc.not_equal(table["text"], ""))
        table = table.set_column(0, "concept", pa.array(owner[place]))
        return table if is_kept.all() else table.filter(is_kept), row[place[is_kept]] < 0

    size = int(row.max()) + 1
    labels, other_labels, foreign_count = _choose_texts(*attach("labels"), size, language)
    draft.skipped["labels in other languages"] += foreign_count
    definitions, _, _ = _choose_texts(*attach("definitions"), size, language)
    other_labels = other_labels.append_column("scope", pa.array(np.zeros(len(other_labels), np.int8)))
    synonyms = _distinct(pa.concat_tables([attach("synonyms")[0], other_labels]))
    xrefs, _ = attach("xrefs")
    return {
        "concepts": pa.table({"label": labels, "definition": definitions}),
        "synonyms": synonyms,
        "xrefs": _distinct(xrefs.set_column(1, "text", compact(texts(xrefs["text"])))),
        "types": _distinct(attach("types")[0]),
    }


def _names(draft: Draft) -> pa.Table:
    """The synonyms that are names."""
    synonyms = draft.synonyms.take()
    kinds = encode_distinct(synonyms["kind"])
    is_structure = to_numpy(pc.match_substring_regex(kinds.dictionary, STRUCTURE_KINDS))[to_numpy(kinds.indices)]
    draft.skipped[STRUCTURES] += int(is_structure.sum())
    scopes = pc.index_in(synonyms["scope"], texts(SCOPES)).cast(pa.int8())
    synonyms = synonyms.select(["id", "text"]).append_column("scope", scopes)
    return synonyms.filter(~is_structure) if is_structure.any() else synonyms


def _places(tables: list[pa.Table], names: Texts) -> list[Indices]:
    """Where each row's id is among the names. One search serves all tables, and all neighbours with the same id."""
    runs = [pc.run_end_encode(texts(table["id"])) for table in tables]
    run_places = positions(compact(pa.concat_arrays([run.values for run in runs])), names)
    parts = np.split(run_places, np.cumsum([len(run.values) for run in runs])[:-1])
    return [np.repeat(part, np.diff(to_numpy(run.run_ends), prepend=0)) for part, run in zip(parts, runs, strict=True)]


def _distinct(table: pa.Table) -> pa.Table:
    """Sorted, with the first row of each concept and text."""
    table = table.combine_chunks().sort_by([(name, "ascending") for name in table.column_names])
    concept, text = to_numpy(table["concept"]), table["text"]
    fresh = np.ones(len(table), bool)
    fresh[1:] = (concept[1:] != concept[:-1]) | to_numpy(pc.not_equal(text[1:], text[:-1]))
    return table if fresh.all() else table.filter(fresh).combine_chunks()


def _choose_texts(table: pa.Table, joined: Mask, size: int, language: str) -> tuple[Texts, pa.Table, int]:
    """The best text of each concept by its language; among equals, the concept's own and then the first stated.

    Also the other texts in the chosen one's language, and how many there are in other languages.
    """
    encoded = encode_distinct(table["language"])
    tags = [tag.lower() for tag in encoded.dictionary.to_pylist()]
    concept, tag, text = to_numpy(table["concept"]), to_numpy(encoded.indices), texts(table["text"])
    order = np.lexsort([np.array([_rank(one, language.lower()) for one in tags], int)[tag], joined])
    concepts, first = np.unique(concept[order], return_index=True)
    chosen = np.full(size, -1)
    chosen[concepts] = order[first]
    best = text.take(pa.array(chosen, mask=chosen < 0)).fill_null("")

    main = np.array([one.partition("-")[0] or "en" for one in tags], object)
    rest = np.flatnonzero(chosen[concept] != np.arange(len(table)))
    rest = rest[to_numpy(pc.not_equal(text.take(rest), best.take(concept[rest])))]
    alike = main[tag[rest]] == main[tag[chosen[concept[rest]]]]
    return best, table.select(["concept", "text"]).take(rest[alike]), int((~alike).sum())


def _rank(tag: str, wanted: str) -> int:
    """The wanted language, else English, else untagged, else any. `en-GB` is English, after `en`."""
    main = tag.partition("-")[0]
    preferences = [tag == wanted, main == wanted.partition("-")[0], tag == "en", main == "en", not tag]
    return preferences.index(True) if any(preferences) else len(preferences)
