"""The sparse identity matrix: what a concept is, by its ancestors and by what it and they are related to."""

import logging
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ontoembed.core.errors import SettingError
from ontoembed.core.matrices import row_of_entries, scaled_rows, strongest
from ontoembed.io.atomic import StrPath, atomic_file
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import IS_A, Ontology

log = logging.getLogger(__name__)

MAX_ENTRIES = 100_000_000
_SAMPLED_ROWS = 128
_BLOCK_ROWS = 20_000


def identity_matrix(
    ontology: Ontology, hops: int = 6, relations: Iterable[str] | None = None, max_entries: int = MAX_ENTRIES
) -> sparse.csr_array:
    """Boolean (concept, member), both in the order of `ontology.ids`.

    A concept's members are its nearer ancestors, and whatever it or they point to, but never itself.

    Args:
        ontology: Gives the concepts and their edges.
        hops: How many `is_a` steps up the ancestors reach.
        relations: Those by which a concept points to members; by default all.
        max_entries: If the matrix would have more, by an estimate, each concept keeps only its share of this many,
            nearest first.

    Returns:
        A sparse square matrix.
    """
    if hops < 0:
        raise SettingError(f"hops must be at least 0, not {hops}.")
    parents = ontology.parents
    related = ontology.matrix(name for name in ontology.chosen_relations(relations) if name != IS_A)
    hops = min(hops, len(ontology))
    if (estimate := _estimated_entries(parents, related, hops)) > max_entries:
        most = max(max_entries // len(ontology), 1)
        log.warning(
            f"The identity matrix would have about {estimate:,} entries; each concept keeps its nearest {most}."
        )
        members = _nearest_members(parents, related, hops, most)
    else:
        members, direct = related, parents + related
        for _ in range(hops):
            before, members = members.nnz, direct + parents @ members
            if members.nnz == before:
                break
    members.data[members.indices == row_of_entries(members)] = False
    members.eliminate_zeros()
    members.sort_indices()
    return members


def save_identity(matrix: sparse.csr_array, ontology: Ontology, path: StrPath) -> None:
    """An archive that `scipy.sparse.load_npz` opens. `numpy.load` gives its `row_ids` and `column_ids`."""
    ids = np.array(ontology.ids)
    with atomic_file(path) as staged, staged.open("wb") as file:
        np.savez(file, allow_pickle=False, row_ids=ids, column_ids=ids, **npz_parts(matrix))


def npz_parts(matrix: sparse.csr_array) -> dict[str, Indices]:
    """The arrays by which SciPy stores a matrix."""
    parts = {"format": b"csr", "shape": matrix.shape, "_is_array": True}
    parts |= {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    return {name: np.asarray(part) for name, part in parts.items()}


def _estimated_entries(parents: sparse.csr_array, related: sparse.csr_array, hops: int) -> int:
    """From evenly spaced rows. A member that is reached twice counts twice, so this errs on the high side."""
    size = parents.shape[0]
    reached = frontier = sparse.eye_array(size, dtype=bool, format="csr")[:: max(size // _SAMPLED_ROWS, 1)]
    for _ in range(hops):
        frontier = (frontier @ parents) > reached
        if not frontier.nnz:
            break
        reached = reached + frontier
    return int((reached.nnz + np.diff(related.indptr)[reached.indices].sum()) * size / reached.shape[0])


def _nearest_members(parents: sparse.csr_array, related: sparse.csr_array, hops: int, most: int) -> sparse.csr_array:
    """A member's weight falls with each step up, and only the heaviest are passed down."""
    direct = strongest(parents.astype(np.float32) * 2 + related.astype(np.float32), most)
    inheritance = scaled_rows(strongest(parents, most)) / 4
    members = strongest(related.astype(np.float32), most)
    for _ in range(min(hops, most)):
        blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, direct.shape[0], _BLOCK_ROWS))
        members = sparse.vstack([strongest(direct[rows] + inheritance[rows] @ members, most) for rows in blocks], "csr")
    return members.astype(bool)
