"""Draft to `Ontology`: the rules on old ids, edges and labels that hold for every format."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import TEXT, Indices, Mask, Texts, positions, texts, to_numpy
from ontoembed.ontology.descriptions import describe
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import compact, prefixes
from ontoembed.ontology.mappings import apply_mappings
from ontoembed.ontology.model import IS_A, Ontology, distinct_edges
from ontoembed.ontology.relations import unify_relations

_NOT_CONCEPTS = (
    r"^(_:|$|owl:(Thing|Nothing)$|http://www\.geneontology\.org/formats/oboInOwl#|http://www\.w3\.org/"
    r"(2002/07/owl|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns|2001/XMLSchema|2004/02/skos/core|2008/05/skos-xl)#)"
)
_DANGLING_SHOWN = 10


def build(draft: Draft, language: str = "en") -> Ontology:
    """The draft is emptied as it is used, which keeps the peak of memory low."""
    skipped, stated = draft.skipped, draft.edges.take()
    relation = pc.dictionary_encode(stated["relation"]).combine_chunks()
    columns = [*draft.concepts.take(), *draft.obsolete.take(), stated["subject"], stated["target"]]
    names, (declared, retired, subjects, targets, *old_ids) = _number_ids(
        [*columns, *draft.alt_ids.take(), *draft.replacements.take()]
    )
    del stated, columns
    reserved, obsolete = to_numpy(pc.match_substring_regex(names, _NOT_CONCEPTS)), _mask(retired, len(names))
    live = _mask(declared, len(names)) & ~obsolete & ~reserved
    current = _current_ids(live, obsolete | reserved, *old_ids)
    own = current == np.arange(len(names))
    current = apply_mappings(draft, names, current, declared)
    live &= current == np.arange(len(names))

    # An obsolete term's own edges are not its successor's.
    general = reserved[subjects] | reserved[targets]
    subjects, targets = np.where(obsolete[subjects], -1, current[subjects]), current[targets]
    alive = (subjects >= 0) & (targets >= 0)
    kept = alive & (subjects != targets)
    is_concept = live | _mask(subjects[alive], len(names)) | _mask(targets[alive], len(names))
    row = np.append(np.where(is_concept, np.cumsum(is_concept) - 1, -1), -1).astype(np.int32)  # row[-1] is -1
    skipped["obsolete terms"] += int(obsolete.sum())
    skipped["edges to owl:Thing, datatypes and the like"] += int(general.sum())
    skipped["edges of or to obsolete terms"] += int((~alive & ~general).sum())
    skipped["self loops"] += int((alive & ~kept).sum())

    codes = to_numpy(relation.indices)[kept]
    spelt, relation_names = unify_relations(relation.dictionary.to_pylist(), draft.relation_names.take())
    used = {spelt[code] for code in np.flatnonzero(np.bincount(codes))}
    relations = (IS_A, *sorted(used - {IS_A}))
    codes = positions(texts(spelt), texts(relations))[codes]
    edges = distinct_edges(np.column_stack([row[subjects[kept]], codes, row[targets[kept]]]))
    del subjects, targets, codes, relation

    is_alias, dangling = (row[current] >= 0) & ~is_concept, names.filter(is_concept & ~live)
    _warn_of_gaps(draft, dangling, names.filter(live))
    owner = np.append(np.where(own, row[current], -1), -1).astype(np.int32)
    tables = describe(draft, names, row, owner, language)
    return Ontology(
        concepts=tables.pop("concepts").add_column(0, "id", names.filter(is_concept)),
        edges=edges,
        relations=relations,
        relation_names={name: others for name, others in relation_names.items() if name in used},
        aliases=pa.table({"concept": row[current[is_alias]], "text": names.filter(is_alias)}),
        info={
            "sources": draft.sources,
            "dangling": len(dangling),
            "first dangling": dangling[:_DANGLING_SHOWN].to_pylist(),
            "missing imports": draft.missing_imports,
            "skipped": dict(+skipped),
            "warnings": draft.warnings,
        },
        **tables,
    )


def _number_ids(columns: list[pa.ChunkedArray]) -> tuple[Texts, list[Indices]]:
    """All distinct ids in order, and each column as positions among them."""
    encoded = pc.dictionary_encode(pa.chunked_array([c for column in columns for c in column.chunks], TEXT))
    encoded = encoded.combine_chunks()
    spelt = pc.dictionary_encode(compact(encoded.dictionary))
    order = to_numpy(pc.sort_indices(spelt.dictionary))
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    codes = rank[to_numpy(spelt.indices)][to_numpy(encoded.indices)]
    return spelt.dictionary.take(order), np.split(codes, np.cumsum([len(column) for column in columns])[:-1])


def _warn_of_gaps(draft: Draft, dangling: Texts, declared: Texts) -> None:
    """Targets in other vocabularies are usual. Undefined ones in the ontology's own may mean a lost part."""
    if len(dangling) and len(declared) and not draft.missing_imports:
        own = dangling.filter(pc.equal(prefixes(dangling), prefixes(declared[len(declared) // 2 :][:1])[0]))
        if len(own):
            message = (
                f"{len(own):,} concepts, such as {own[0]}, are used but not defined. Is a part missing or truncated?"
            )
            draft.warn(", ".join(source["name"] for source in draft.sources[:3]), message)


def _mask(members: Indices, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[members] = True
    return mask


def _current_ids(
    live: Mask, obsolete: Mask, owners: Indices, alts: Indices, replaced: Indices, successors: Indices
) -> Indices:
    """For each id, the one that stands for it today; -1 if it is obsolete without a single successor."""
    step = np.append(np.where(obsolete, -1, np.arange(len(live))), -1).astype(np.int32)
    for old, new in ((replaced, successors), (alts, owners)):  # an alt_id wins over a replaced_by
        counts = ~live[old] & (old != new)
        old, new = old[counts], new[counts]
        step[old] = new
        step[old[step[old] != new]] = -1
    final = step == np.arange(len(step))
    for _ in range(len(step).bit_length()):  # each round doubles the length of the chains followed
        if np.array_equal(step, step := step[step]):
            break
    return np.where(final[step], step, -1)[:-1]
