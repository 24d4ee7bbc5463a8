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
    lowered, ends, spelt = pc.utf8_lower(names), [], []
    for side in ("subject", "target"):
        written, iris = texts(table[side]), compact(texts(table[f"{side}_iri"]))
        found = positions(iris, names)
        found = np.where(found >= 0, found, positions(pc.utf8_lower(written), lowered))  # `mesh:` is `MESH:`
        ends.append(np.append(current, -1)[found])
        spelt.append(pc.if_else(pc.match_substring(iris, "://"), written, iris))
    for own, other in zip(ends, reversed(spelt), strict=True):
        draft.xrefs.extend(names.take(own[own >= 0]), other.filter(own >= 0))
    subjects, targets = ends
    draft.skipped["mappings between ids that no input has"] += int(((subjects < 0) & (targets < 0)).sum())
    joins = to_numpy(pc.equal(table["use"], "join")) & (subjects >= 0) & (targets >= 0)

    from scipy.sparse import csgraph

    size = len(names)
    links = sparse.coo_array((np.ones(joins.sum(), bool), (subjects[joins], targets[joins])), shape=(size, size))
    groups = csgraph.connected_components(links, directed=False)[1]
    members = np.unique([subjects[joins], targets[joins]])
    members = members[_unambiguous(draft, names.take(members), groups[members])]
    rank = np.full(size, len(declared))
    np.minimum.at(rank, declared, np.arange(len(declared)))
    members = members[np.argsort(rank[members], kind="stable")]
    _, first, group = np.unique(groups[members], return_index=True, return_inverse=True)
    joined = np.append(np.arange(size), -1)
    joined[members] = members[first][group]
    return joined[current]


def _unambiguous(draft: Draft, ids: Texts, groups: Indices) -> Mask:
    """A vocabulary that has two concepts means two, whatever mappings chain them together."""
    table = pa.table({"group": groups, "id": ids, "prefix": prefixes(ids)})
    listed = table.group_by(["group", "prefix"], use_threads=False).aggregate([("id", "list")])
    clashes = listed.filter(pc.greater(pc.list_value_length(listed["id_list"]), 1))
    for same in clashes["id_list"].to_pylist():
        draft.warn("mappings", f"they equate {' and '.join(same[:3])}, so they are kept as xrefs and join nothing.")
    return ~np.isin(groups, to_numpy(clashes["group"]))
