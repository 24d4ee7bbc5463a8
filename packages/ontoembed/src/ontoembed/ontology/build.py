"""Draft to `Ontology`: the rules on old ids, edges and labels that hold for every format."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import TEXT, Indices, Mask, Texts, encode_distinct, positions, texts, to_numpy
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
    """Apply the shared rules. The draft is emptied as it is used, which keeps the peak of memory low.

    Until the concepts have their rows, an id is its position in `ids`, and -1 stands for none. An array that is
    indexed by such positions ends in an extra -1, so that none maps to none.
    """
    stated = draft.edges.take()
    stated_relations = encode_distinct(stated["relation"])
    columns = [*draft.concepts.take(), *draft.obsolete.take(), stated["subject"], stated["target"]]
    columns += [*draft.alt_ids.take(), *draft.replacements.take()]
    ids, (declared, retired, subjects, targets, *old_ids) = _number_ids(columns)
    del stated, columns

    itself = np.arange(len(ids))
    is_reserved = to_numpy(pc.match_substring_regex(ids, _NOT_CONCEPTS))
    is_obsolete = _mask(retired, len(ids))
    is_live = _mask(declared, len(ids)) & ~is_obsolete & ~is_reserved
    current = _current_ids(is_live, is_obsolete | is_reserved, *old_ids)
    keeps_its_texts = current == itself  # an obsolete term's texts are not its successor's; a joined term's are
    current = apply_mappings(draft, ids, current, declared)
    is_live &= current == itself

    has_reserved_end = is_reserved[subjects] | is_reserved[targets]
    subjects = np.where(is_obsolete[subjects], -1, current[subjects])  # nor are its edges
    targets = current[targets]
    has_both_ends = (subjects >= 0) & (targets >= 0)
    is_kept = has_both_ends & (subjects != targets)
    is_concept = is_live | _mask(subjects[has_both_ends], len(ids)) | _mask(targets[has_both_ends], len(ids))
    row = np.append(np.where(is_concept, np.cumsum(is_concept) - 1, -1), -1).astype(np.int32)
    draft.skipped["obsolete terms"] += int(is_obsolete.sum())
    draft.skipped["edges to owl:Thing, datatypes and the like"] += int(has_reserved_end.sum())
    draft.skipped["edges of or to obsolete terms"] += int((~has_both_ends & ~has_reserved_end).sum())
    draft.skipped["self loops"] += int((has_both_ends & ~is_kept).sum())

    relations, relation_names, codes = _number_relations(stated_relations, is_kept, draft)
    edges = distinct_edges(np.column_stack([row[subjects[is_kept]], codes, row[targets[is_kept]]]))
    del subjects, targets, codes, stated_relations

    is_alias = (row[current] >= 0) & ~is_concept
    dangling = ids.filter(is_concept & ~is_live)
    _warn_of_gaps(draft, dangling, ids.filter(is_live))
    owner = np.append(np.where(keeps_its_texts, row[current], -1), [-1]).astype(np.int32)
    tables = describe(draft, ids, row, owner, language)
    return Ontology(
        concepts=tables.pop("concepts").add_column(0, "id", ids.filter(is_concept)),
        edges=edges,
        relations=relations,
        relation_names=relation_names,
        aliases=pa.table({"concept": row[current[is_alias]], "text": ids.filter(is_alias)}),
        info={
            "sources": draft.sources,
            "dangling": len(dangling),
            "first dangling": dangling[:_DANGLING_SHOWN].to_pylist(),
            "missing imports": draft.missing_imports,
            "skipped": {kind: count for kind, count in draft.skipped.items() if count > 0},
            "warnings": draft.warnings,
        },
        **tables,
    )


def _number_relations(
    stated: pa.DictionaryArray, is_kept: Mask, draft: Draft
) -> tuple[tuple[str, ...], dict[str, list[str]], Indices]:
    """The relations of the kept edges, their other names, and each kept edge's position among them."""
    codes = to_numpy(stated.indices)[is_kept]
    main_names, other_names = unify_relations(stated.dictionary.to_pylist(), draft.relation_names.take())
    used = {main_names[code] for code in np.flatnonzero(np.bincount(codes))}
    relations = (IS_A, *sorted(used - {IS_A}))
    other_names = {name: others for name, others in other_names.items() if name in used}
    return relations, other_names, positions(texts(main_names), texts(relations))[codes]


def _number_ids(columns: list[pa.ChunkedArray]) -> tuple[Texts, list[Indices]]:
    """All distinct ids in order, and each column as positions among them."""
    encoded = encode_distinct(pa.chunked_array([chunk for column in columns for chunk in column.chunks], TEXT))
    spelt = pc.dictionary_encode(compact(encoded.dictionary))
    order = to_numpy(pc.sort_indices(spelt.dictionary))
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    codes = rank[to_numpy(spelt.indices)][to_numpy(encoded.indices)]
    return spelt.dictionary.take(order), np.split(codes, np.cumsum([len(column) for column in columns])[:-1])


def _warn_of_gaps(draft: Draft, dangling: Texts, declared: Texts) -> None:
    """Targets in other vocabularies are usual. Undefined ones in the ontology's own may mean a lost part."""
    if not len(dangling) or not len(declared) or draft.missing_imports:
        return
    main_prefix = prefixes(declared.slice(len(declared) // 2, 1))[0]  # sorted, so a majority has the middle
    gaps = dangling.filter(pc.equal(prefixes(dangling), main_prefix))
    if len(gaps):
        message = (
            f"{len(gaps):,} concepts, such as {gaps[0]}, are used but not defined. Is a part missing or truncated?"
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
        applies = ~live[old] & (old != new)
        old, new = old[applies], new[applies]
        step[old] = new
        has_rival = step[old] != new
        step[old[has_rival]] = -1
    is_final = step == np.arange(len(step))
    for _ in range(len(step).bit_length()):  # pointer jumping: each round doubles the length of the chains followed
        doubled = step[step]
        if np.array_equal(step, doubled):
            break
        step = doubled
    return np.where(is_final[step], step, -1)[:-1]  # a chain that runs in a circle ends nowhere
