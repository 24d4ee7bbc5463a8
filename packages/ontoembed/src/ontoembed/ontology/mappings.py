"""Applies mappings between vocabularies: they become xrefs, and exact ones join concepts."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.ontology.columns import Indices, Mask, Texts, positions, texts, to_numpy
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import compact, prefixes


def apply_mappings(draft: Draft, names: Texts, current: Indices, declared: Indices) -> Indices:
    """`current` (for each name, the one that stands for it) after the joins. Adds the xrefs to the draft.

    Of concepts that are joined, the one declared first keeps its id and label.
    """
    table = draft.mappings.table()
    if not len(table):
        return current
    subjects, subject_ids = _find_ends(table, "subject", names, current)
    targets, target_ids = _find_ends(table, "target", names, current)
    for concepts, other_ids in ((subjects, target_ids), (targets, subject_ids)):
        draft.xrefs.extend(names.take(concepts[concepts >= 0]), other_ids.filter(concepts >= 0))
    is_unknown = (subjects < 0) & (targets < 0)
    draft.skipped["mappings between ids that no input has"] += int(is_unknown.sum())
    if is_unknown.all():
        draft.warn("mappings", f"no input has any of their ids, such as {subject_ids[0]}. Check their curie_map.")
    is_join = to_numpy(pc.equal(table["use"], "join")) & (subjects >= 0) & (targets >= 0)
    return _join(draft, names, subjects[is_join], targets[is_join], declared)[current]


def _find_ends(table: pa.Table, side: str, names: Texts, current: Indices) -> tuple[Indices, Texts]:
    """One end of each mapping: its position in `names` or -1, and its spelling as an xref."""
    written, iris = texts(table[side]), compact(texts(table[f"{side}_iri"]))
    by_iri = positions(iris, names)
    by_curie = positions(pc.utf8_lower(written), pc.utf8_lower(names))  # `mesh:` is `MESH:`
    ends = np.append(current, [-1])[np.where(by_iri >= 0, by_iri, by_curie)]
    return ends, pc.if_else(pc.match_substring(iris, "://"), written, iris)


def _join(draft: Draft, names: Texts, subjects: Indices, targets: Indices, declared: Indices) -> Indices:
    """For each name, the first declared of those that the mappings connect it to; then a last -1."""
    from scipy.sparse import csgraph

    size = len(names)
    links = sparse.coo_array((np.ones(len(subjects), bool), (subjects, targets)), shape=(size, size))
    groups = csgraph.connected_components(links, directed=False)[1]
    members = np.unique([subjects, targets])
    members = members[_unambiguous(draft, names.take(members), groups[members])]
    first_declared_at = np.full(size, len(declared))
    np.minimum.at(first_declared_at, declared, np.arange(len(declared)))
    members = members[np.argsort(first_declared_at[members], kind="stable")]
    _, first, group = np.unique(groups[members], return_index=True, return_inverse=True)
    representative = np.append(np.arange(size), -1)
    representative[members] = members[first][group]
    return representative


def _unambiguous(draft: Draft, ids: Texts, groups: Indices) -> Mask:
    """A vocabulary that has two concepts means two, whatever mappings chain them together."""
    table = pa.table({"group": groups, "id": ids, "prefix": prefixes(ids)})
    listed = table.group_by(["group", "prefix"], use_threads=False).aggregate([("id", "list")])
    allowed = pc.if_else(pc.equal(listed["prefix"], ""), 2, 1)  # ids without a prefix may be of two vocabularies
    clashes = listed.filter(pc.greater(pc.list_value_length(listed["id_list"]), allowed))
    for same in clashes["id_list"].to_pylist():
        draft.warn("mappings", f"they equate {' and '.join(same[:3])}, so they are kept as xrefs and join nothing.")
    return ~np.isin(groups, to_numpy(clashes["group"]))
