"""A split whose answers are what curators added in a later release."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.core.errors import InputError
from ontoembed.evaluation.split import Split, edge_keys
from ontoembed.methods.releases.changes import match_relations, previous_rows
from ontoembed.ontology.ancestors import with_ancestors
from ontoembed.ontology.columns import Indices, Mask, to_numpy
from ontoembed.ontology.model import Ontology, distinct_edges


def split_by_release(earlier: Ontology, later: Ontology) -> Split:
    """Train on the earlier release, just as it is.

    The hidden edges are those that the later release adds between concepts of the earlier one. The leaves are its new
    labelled concepts that have an old parent. Edges to new concepts, and of new relations, cannot be asked for.
    """
    rows = previous_rows(earlier, later)
    if (rows < 0).all():
        raise InputError("The later release shares no id with the ontology. Give a later release of the same one.")
    subjects, relations, targets = later.edges.T
    relations, targets = match_relations(later, earlier)[relations], rows[targets]
    can_be_asked = (relations >= 0) & (targets >= 0)
    is_labelled_and_new = (rows < 0) & to_numpy(pc.not_equal(later.column("label"), ""))
    new_concepts = np.unique(subjects[can_be_asked & (relations == 0) & is_labelled_and_new[subjects]])
    leaves = len(earlier) + np.arange(len(new_concepts))
    rows[new_concepts] = leaves

    added = np.column_stack([rows[subjects], relations, targets])[can_be_asked & (rows[subjects] >= 0)]
    among_old = added[added[:, 0] < len(earlier)]
    among_old = among_old[~_is_implied(earlier, among_old)]
    if not len(among_old) and not len(leaves):
        raise InputError("The later release adds no edge or concept that could be asked for. Check the files' order.")
    edges = distinct_edges(np.vstack([earlier.edges, among_old, added[added[:, 0] >= len(earlier)]]))
    whole = replace(_append_concepts(earlier, later.subset(new_concepts)), edges=edges)
    return Split(whole, np.isin(edge_keys(edges), edge_keys(among_old)), leaves)


def _is_implied(ontology: Ontology, edges: Indices) -> Mask:
    """Whether the two ends are linked already, or the target is an ancestor."""
    if not len(edges):
        return np.zeros(0, bool)
    subjects, positions = np.unique(edges[:, 0], return_inverse=True)
    known = with_ancestors(ontology.parents[subjects], ontology) + ontology.graph[subjects]
    return np.asarray(known[positions, edges[:, 2]])


def _append_concepts(ontology: Ontology, more: Ontology) -> Ontology:
    """With their texts and synonyms."""
    shifted = pa.array(to_numpy(more.synonyms["concept"]) + len(ontology), pa.int32())
    synonyms = pa.concat_tables([ontology.synonyms, more.synonyms.set_column(0, "concept", shifted)])
    return replace(ontology, concepts=pa.concat_tables([ontology.concepts, more.concepts]), synonyms=synonyms)
