"""The `Embedding`: one vector per concept, with the ontology that it came from."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from ontoembed import hooks
from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import Dense
from ontoembed.core.registry import resolve
from ontoembed.embedding.exports import export
from ontoembed.embedding.folder import FORMAT
from ontoembed.embedding.metrics import Vectors, dense, metric_named
from ontoembed.embedding.new_concepts import NewConcept
from ontoembed.embedding.search import nearest
from ontoembed.io.atomic import StrPath
from ontoembed.io.tensors import Array, load_arrays, save_arrays
from ontoembed.ontology import storage
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.lookup import find_concept, find_concepts
from ontoembed.ontology.model import Ontology

if TYPE_CHECKING:
    import torch

    from ontoembed.matching.matcher import Matcher

MIN_LINK_SCORE = 0.3


class Neighbour(NamedTuple):
    """A concept that `similar` found. The score is the cosine, or the negated distance: higher is nearer."""

    id: str
    label: str
    score: float


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """One vector per concept of an ontology. `embedding["GO:0008150"]` takes ids and names, one or many."""

    ontology: Ontology
    vectors: Vectors
    """float32 (concepts, dim), in the order of `ids`. Sparse for `civ`; memory-mapped and read-only when loaded."""
    metric: str = "cosine"
    """How the vectors are compared: `cosine`, `euclidean`, or `poincare` for points within the unit ball."""
    state: dict[str, Array] = field(default_factory=dict)
    """What the method needs in order to encode new concepts."""
    info: dict[str, Any] = field(default_factory=dict)
    """As JSON: the `method`, its `settings`, and the `versions` of the libraries used."""

    def __post_init__(self) -> None:
        if self.vectors.ndim != 2 or self.vectors.shape[0] != len(self.ontology):
            raise InputError(f"Vectors of shape {self.vectors.shape} do not fit {len(self.ontology)} concepts.")
        metric_named(self.metric).check(self.vectors)

    @property
    def ids(self) -> list[str]:
        return self.ontology.ids

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    def __len__(self) -> int:
        return len(self.ontology)

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __repr__(self) -> str:
        return f"<Embedding of {len(self):,} concepts in {self.dim:,} dimensions>"

    def __contains__(self, concept: str) -> bool:
        """Whether this is a known id or old id."""
        return concept in self._row_of_id or self.ontology.indices([concept])[0] >= 0

    def __getitem__(self, concept: str | Iterable[str]) -> Dense:
        """The vector of an id, old id, label or synonym; for several, a matrix."""
        if not isinstance(concept, str):
            return self.rows(find_concepts(self.ontology, concept))
        row = self._row_of_id.get(concept)
        return np.asarray(self.rows([find_concept(self.ontology, concept) if row is None else row])[0])

    @cached_property
    def _row_of_id(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self)), strict=True))

    @cached_property
    def _squares(self) -> dict[int, Dense]:
        return {}

    @cached_property
    def _matcher(self) -> "Matcher":
        from ontoembed.matching.matcher import Matcher

        return Matcher(self.ontology)

    def rows(self, rows: Sequence[int] | Indices) -> Dense:
        """A dense copy of some of the vectors.

        Args:
            rows: Their positions in `ids`.
        """
        return dense(self.vectors[np.asarray(rows, int)])

    def similar(self, query: str | Dense, count: int = 10, *, subtree: str | Iterable[str] = ()) -> list[Neighbour]:
        """Find the nearest concepts, exactly.

        Args:
            query: A vector; or a concept's id, old id, label or synonym. That concept is left out.
            count: How many to find.
            subtree: Find only these concepts and their descendants.

        Returns:
            The neighbours, nearest first.
        """
        if count < 1:
            raise SettingError(f"count must be at least 1, not {count}.")
        query_row = find_concept(self.ontology, query) if isinstance(query, str) else -1
        vector = self.rows([query_row]) if query_row >= 0 else np.asarray(query, np.float32).reshape(1, -1)
        if vector.shape[1] != self.dim or not np.isfinite(vector).all():
            raise InputError(f"The query must be {self.dim} finite numbers.")
        metric = metric_named(self.metric)
        metric.check(vector)
        if not metric.usable(vector).all():
            raise InputError("The query shares nothing with the ontology: its vector is zero. Give other words.")
        if len(allowed := self._subtree_rows(subtree)):
            (scores,), (positions,) = nearest(self.vectors[allowed], vector, count + 1, self.metric)
            rows = allowed[positions]
        else:
            is_read_only = isinstance(self.vectors, np.ndarray) and not self.vectors.flags.writeable
            squares = self._squares if is_read_only else None
            (scores,), (rows,) = nearest(self.vectors, vector, count + 1, self.metric, squares)
        is_other = rows != query_row
        hits = zip(self.ontology.concepts.take(rows[is_other]).to_pylist(), scores[is_other].tolist(), strict=True)
        return [Neighbour(concept["id"], concept["label"], score) for concept, score in hits][:count]

    def similar_to_text(self, text: str, count: int = 10, *, subtree: str | Iterable[str] = ()) -> list[Neighbour]:
        """Find the nearest concepts to free text.

        The text is linked as by `Matcher.link`. The search starts between the concept that it probably names and the
        text's own vector, and the surer the link, the nearer to the concept.

        Args:
            text: Any wording, such as "yellow skin".
            count: How many to find.
            subtree: Find only these concepts and their descendants.

        Returns:
            The neighbours, nearest first.
        """
        (links,) = self._matcher.link([text], count=1)
        if not links or links[0].score < MIN_LINK_SCORE:
            return self.similar(self.encode(text), count, subtree=subtree)
        vector = self[links[0].id]
        with suppress(SettingError):  # a method that cannot encode has only the link to go by
            weights = sparse.csr_array([[links[0].score, 1 - links[0].score]])
            vector = dense(metric_named(self.metric).mean(weights, np.stack([vector, self.encode(text)])))[0]
        return self.similar(vector, count, subtree=subtree)

    def encode(self, concepts: str | NewConcept | Sequence[str | NewConcept]) -> Dense:
        """Give vectors to free text or new concepts, without retraining.

        Args:
            concepts: A text or a `NewConcept`, or several.

        Returns:
            One vector for one; a matrix for several.
        """
        name = self.info.get("method", "")
        method = hooks.methods().get(name)
        if method is None or method.encode is None or not self.state:
            raise SettingError(f"This {name} embedding cannot encode new concepts. Train one with the default method.")
        if isinstance(concepts, str | NewConcept):
            return np.asarray(self.encode([concepts])[0])
        new = [NewConcept(concept) if isinstance(concept, str) else concept for concept in concepts]
        return np.asarray(resolve(method.encode)(self, new))

    def select(self, ids: Iterable[str] = (), subtree: str | Iterable[str] = ()) -> "Embedding":
        """Keep only some of the concepts.

        Args:
            ids: Ids or names. These come first, in their order.
            subtree: Concepts to keep with all their descendants.

        Returns:
            A smaller embedding, which cannot encode new concepts.
        """
        rows = np.concatenate([find_concepts(self.ontology, ids), self._subtree_rows(subtree)])
        if not len(rows):
            raise InputError("No concept was chosen. Give ids or a subtree.")
        _, first_places = np.unique(rows, return_index=True)
        rows = rows[np.sort(first_places)]
        return replace(self, ontology=self.ontology.subset(rows), vectors=self.vectors[rows], state={})

    def _subtree_rows(self, roots: str | Iterable[str]) -> Indices:
        rows = find_concepts(self.ontology, roots)
        return self.ontology.subtree(rows) if len(rows) else rows

    def export(self, path: StrPath, format: str | None = None) -> None:
        """Write the vectors for another project.

        Args:
            path: The file. Its suffix names the format.
            format: The name of a format, in place of the suffix's.
        """
        export(self, path, format)

    def to_torch(self, freeze: bool = True) -> "torch.nn.Embedding":
        """Make a torch layer whose row i is the vector of `ids[i]`.

        Args:
            freeze: Whether training leaves the layer as it is.
        """
        import torch

        weights = torch.from_numpy(self.rows(np.arange(len(self))))
        return torch.nn.Embedding.from_pretrained(weights, freeze=freeze)  # type: ignore[no-untyped-call,no-any-return]

    def save(self, folder: StrPath) -> None:
        """Write a self-contained model folder, whole or not at all.

        Args:
            folder: A new folder, or an earlier model to replace.
        """
        tables, facts = storage.pack(self.ontology)
        manifest = {**self.info, "metric": self.metric, "shape": self.vectors.shape, "ontology": facts}
        vectors = self.vectors
        with FORMAT.saving(folder, manifest) as staged:
            save_arrays(staged / "ontology.safetensors", tables)
            save_arrays(staged / "state.safetensors", self.state)
            save_arrays(
                staged / "vectors.safetensors",
                {"data": vectors.data, "indices": vectors.indices, "indptr": vectors.indptr}
                if isinstance(vectors, sparse.csr_array)
                else {"vectors": vectors},
            )


def load(folder: StrPath) -> Embedding:
    """Open a saved model. Nothing is read from disk until it is used.

    Args:
        folder: What `ontoembed train` or `Embedding.save` wrote.
    """
    manifest = FORMAT.read(folder)
    tables, state, parts = (load_arrays(Path(folder) / f"{n}.safetensors") for n in ("ontology", "state", "vectors"))
    try:
        ontology = storage.unpack(tables, manifest.pop("ontology"))
        shape, metric = tuple(manifest.pop("shape")), manifest.pop("metric")
        vectors: Vectors = parts.get("vectors")
        if vectors is None:
            vectors = sparse.csr_array((parts["data"], parts["indices"], parts["indptr"]), shape)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder} is damaged ({error!r}). Copy the model again, or retrain.") from error
    info = {key: value for key, value in manifest.items() if key not in ("format", "format_version", "files")}
    return Embedding(ontology, vectors, metric, state, info)
