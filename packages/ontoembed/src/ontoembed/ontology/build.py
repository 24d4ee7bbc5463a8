"""Draft to `Ontology`: the rules on old ids, edges and labels that hold for every format."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import TEXT, Indices, Mask, Texts, positions, texts, to_numpy
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import compact
from ontoembed.ontology.mappings import apply_mappings
from ontoembed.ontology.model import IS_A, SCOPES, Ontology, distinct_edges

_STRUCTURE_KINDS = r"(?i)(^|[#/:])(smiles|inchi|inchikey|formula)$"


def build(draft: Draft) -> Ontology:
    skipped = draft.skipped
    stated = draft.edges.table()
    alt_ids, replacements = draft.alt_ids.table(), draft.replacements.table()
    columns = [draft.concepts.table()["id"], draft.obsolete.table()["id"], stated["subject"], stated["target"]]
    names, (declared, retired, subjects, targets, *old_ids) = _numbered(
        [*columns, alt_ids["old"], alt_ids["id"], replacements["old"], replacements["id"]]
    )
    obsolete = _mask(retired, len(names))
    live = _mask(declared, len(names)) & ~obsolete
    current = _current_ids(live, obsolete, *old_ids)
    own = current == np.arange(len(names))
    current = apply_mappings(draft, names, current, declared)
    live &= current == np.arange(len(names))

    # An obsolete term's own edges are not its successor's.
    subjects, targets = np.where(obsolete[subjects], -1, current[subjects]), current[targets]
    alive = (subjects >= 0) & (targets >= 0)
    kept = alive & (subjects != targets)
    is_concept = live | _mask(subjects[alive], len(names)) | _mask(targets[alive], len(names))
    size = int(is_concept.sum())
    row = np.append(np.where(is_concept, np.cumsum(is_concept) - 1, -1), -1).astype(np.int32)  # row[-1] is -1
    ids = names.filter(is_concept)
    owner = np.append(np.where(own, row[current], -1), -1).astype(np.int32)
    labels = draft.labels.table()
    joined = _attached(labels, names, np.where(row < 0, owner, -1))
    draft.synonyms.extend(ids.take(joined["concept"]), joined["text"], "EXACT", "")

    used = texts(stated["relation"].filter(kept))
    relations = (IS_A, *sorted(set(pc.unique(used).to_pylist()) - {IS_A}))
    edges = np.column_stack([row[subjects[kept]], positions(used, texts(relations)), row[targets[kept]]])
    relation_names: dict[str, list[str]] = {}
    for named in draft.relation_names.table().to_pylist():
        if named["relation"] in relations:
            relation_names.setdefault(named["relation"], []).append(named["text"])

    synonyms = draft.synonyms.table()
    kinds = pc.dictionary_encode(texts(synonyms["kind"]))
    is_structure = to_numpy(pc.match_substring_regex(kinds.dictionary, _STRUCTURE_KINDS))[to_numpy(kinds.indices)]
    synonyms = _attached(synonyms.drop_columns("kind").filter(~is_structure), names, owner)
    synonyms = synonyms.set_column(2, "scope", pc.index_in(synonyms["scope"], texts(SCOPES)).cast(pa.int8()))
    is_alias = (row[current] >= 0) & ~is_concept

    skipped["obsolete terms"] += int(obsolete.sum())
    skipped["edges of or to obsolete terms"] += int((~alive).sum())
    skipped["self loops"] += int((alive & ~kept).sum())
    skipped["SMILES, InChI and formulae given as synonyms"] += int(is_structure.sum())
    return Ontology(
        concepts=pa.table(
            {
                "id": ids,
                "label": _preferred(_attached(labels, names, row), size),
                "definition": _preferred(_attached(draft.definitions.table(), names, owner), size),
            }
        ),
        edges=distinct_edges(edges),
        relations=relations,
        relation_names=relation_names,
        synonyms=_distinct(synonyms),
        aliases=pa.table({"concept": row[current[is_alias]], "text": names.filter(is_alias)}),
        xrefs=_distinct(_attached(draft.xrefs.table(), names, owner)),
        types=_distinct(_attached(draft.types.table(), names, owner)),
        info={
            "sources": draft.sources,
            "dangling": int((is_concept & ~live).sum()),
            "skipped": dict(+skipped),
            "warnings": draft.warnings,
        },
    )


def _numbered(columns: list[pa.ChunkedArray]) -> tuple[Texts, list[Indices]]:
    """All distinct ids in order, and each column as positions among them."""
    encoded = pc.dictionary_encode(texts(pa.chunked_array([c for column in columns for c in column.chunks], TEXT)))
    spelt = compact(encoded.dictionary)
    names = pc.unique(spelt).sort()
    codes = positions(spelt, names)[to_numpy(encoded.indices)]
    return names, np.split(codes, np.cumsum([len(column) for column in columns])[:-1])


def _mask(members: Indices, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[members] = True
    return mask


def _current_ids(
    live: Mask, obsolete: Mask, alts: Indices, owners: Indices, replaced: Indices, successors: Indices
) -> Indices:
    """For each id, the one that stands for it today; -1 if it is obsolete without a single successor."""
    step = np.append(np.where(obsolete, -1, np.arange(len(live))), -1)
    for old, new in ((replaced, successors), (alts, owners)):  # an alt_id wins over a replaced_by
        old, new = np.unique(np.stack([old, new])[:, ~live[old] & (old != new)], axis=1)
        step[old] = np.where(np.bincount(old, minlength=1)[old] == 1, new, -1)
    final = step == np.arange(len(step))
    for _ in range(len(step).bit_length()):  # each round doubles the length of the chains followed
        step = step[step]
    return np.where(final[step], step, -1)[:-1]


def _attached(table: pa.Table, names: Texts, owner: Indices) -> pa.Table:
    """The rows that say something about a concept, with its number in place of its id."""
    rows = owner[positions(compact(texts(table["id"])), names)]
    return table.set_column(0, "concept", pa.array(rows)).filter(
        (rows >= 0) & to_numpy(pc.not_equal(table["text"], ""))
    )


def _distinct(table: pa.Table) -> pa.Table:
    """Sorted, with the first row of each concept and text."""
    table = table.sort_by([(name, "ascending") for name in table.column_names])
    concept, text = to_numpy(table["concept"]), table["text"]
    fresh = np.ones(len(table), bool)
    fresh[1:] = (concept[1:] != concept[:-1]) | to_numpy(pc.not_equal(text[1:], text[:-1]))
    return table.filter(fresh).combine_chunks()


def _preferred(table: pa.Table, size: int) -> Texts:
    """One text per concept: English, else untagged, else any; the first stated among equals."""
    language = pc.utf8_lower(table["language"])
    english = to_numpy(pc.or_(pc.equal(language, "en"), pc.starts_with(language, "en-")))
    order = np.lexsort([to_numpy(pc.not_equal(language, "")), ~english])
    concepts, first = np.unique(to_numpy(table["concept"])[order], return_index=True)
    chosen = np.full(size, -1)
    chosen[concepts] = order[first]
    return texts(table["text"]).take(pa.array(chosen, mask=chosen < 0)).fill_null("")
