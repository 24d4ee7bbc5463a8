"""What a draft says of each concept in words: its label, definition, synonyms, xrefs and types."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import Indices, Mask, Texts, positions, texts, to_numpy
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import compact
from ontoembed.ontology.model import SCOPES

STRUCTURE_KINDS = r"(?i)(^|[#/:])(smiles|inchi|inchikey|formula)$"
"""The types of synonyms that are not names."""
STRUCTURES = "SMILES, InChI and formulae given as synonyms"


def describe(draft: Draft, names: Texts, row: Indices, owner: Indices, language: str) -> dict[str, pa.Table]:
    """The ontology's tables. For each name, `row` is its own concept, and `owner` that or the one it was joined to."""
    tables = [draft.labels.take(), draft.definitions.take(), _names(draft), draft.xrefs.take(), draft.types.take()]
    places = _places(tables, names)

    def attached() -> tuple[pa.Table, Mask]:
        """The next table's rows about concepts, with numbers in place of ids; and which of them came by a join."""
        table, at = tables.pop(0), places.pop(0)
        said = (owner[at] >= 0) & to_numpy(pc.not_equal(table["text"], ""))
        table = table.set_column(0, "concept", pa.array(owner[at]))
        return table if said.all() else table.filter(said), row[at[said]] < 0

    size = int(row.max()) + 1
    label, others, foreign = _preferred(*attached(), size, language)
    draft.skipped["labels in other languages"] += foreign
    definition = _preferred(*attached(), size, language)[0]
    others = others.append_column("scope", pa.array(np.zeros(len(others), np.int8)))
    synonyms = _distinct(pa.concat_tables([attached()[0], others]))
    xrefs = attached()[0]
    return {
        "concepts": pa.table({"label": label, "definition": definition}),
        "synonyms": synonyms,
        "xrefs": _distinct(xrefs.set_column(1, "text", compact(texts(xrefs["text"])))),
        "types": _distinct(attached()[0]),
    }


def _names(draft: Draft) -> pa.Table:
    """The synonyms that are names."""
    synonyms = draft.synonyms.take()
    kinds = pc.dictionary_encode(synonyms["kind"]).combine_chunks()
    is_structure = to_numpy(pc.match_substring_regex(kinds.dictionary, STRUCTURE_KINDS))[to_numpy(kinds.indices)]
    draft.skipped[STRUCTURES] += int(is_structure.sum())
    scopes = pc.index_in(synonyms["scope"], texts(SCOPES)).cast(pa.int8())
    synonyms = synonyms.select(["id", "text"]).append_column("scope", scopes)
    return synonyms.filter(~is_structure) if is_structure.any() else synonyms


def _places(tables: list[pa.Table], names: Texts) -> list[Indices]:
    """Where each row's id is among the names. One search serves all tables, and all neighbours with the same id."""
    runs = [pc.run_end_encode(texts(table["id"])) for table in tables]
    found = positions(compact(pa.concat_arrays([run.values for run in runs])), names)
    parts = np.split(found, np.cumsum([len(run.values) for run in runs])[:-1])
    return [np.repeat(part, np.diff(to_numpy(run.run_ends), prepend=0)) for part, run in zip(parts, runs, strict=True)]


def _distinct(table: pa.Table) -> pa.Table:
    """Sorted, with the first row of each concept and text."""
    table = table.combine_chunks().sort_by([(name, "ascending") for name in table.column_names])
    concept, text = to_numpy(table["concept"]), table["text"]
    fresh = np.ones(len(table), bool)
    fresh[1:] = (concept[1:] != concept[:-1]) | to_numpy(pc.not_equal(text[1:], text[:-1]))
    return table if fresh.all() else table.filter(fresh).combine_chunks()


def _preferred(table: pa.Table, joined: Mask, size: int, language: str) -> tuple[Texts, pa.Table, int]:
    """The best text of each concept by its language; among equals, the concept's own and then the first stated.

    Also the other texts in the chosen one's language, and how many there are in other languages.
    """
    encoded = pc.dictionary_encode(table["language"]).combine_chunks()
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
    return [tag == wanted, main == wanted.partition("-")[0], tag == "en", main == "en", not tag, True].index(True)
