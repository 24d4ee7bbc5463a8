"""Learns from an ontology on first need, and keeps the result in the cache."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields
from functools import cached_property
from importlib import resources
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from ontoembed.core.errors import InputError, OutputError
from ontoembed.core.matrices import unit
from ontoembed.io.atomic import replace_file
from ontoembed.io.cache import cache_path
from ontoembed.io.tensors import Array, load_arrays, save_arrays
from ontoembed.matching.learnt.bags import Bags, collect_bags
from ontoembed.matching.learnt.encoder import Encoder, train_encoder
from ontoembed.matching.learnt.neighbours import Codes, NeighbourIndex, build_index, quantise
from ontoembed.matching.learnt.thesaurus import Thesaurus, learn_thesaurus
from ontoembed.matching.names import Names
from ontoembed.matching.pretrained import encode_texts
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)
Part = TypeVar("Part")
Arrays = dict[str, Array]

LEARNING_VERSION = 2
"""Raise this with any change to how vectors are learnt, so that old cache entries are not used."""
_THESAURUS_SOURCES = (
    *(f"english/{name}.py" for name in ("opposites", "spelling", "stems", "word_lists")),
    *(f"learnt/{name}.py" for name in ("bags", "thesaurus")),
)
_CACHED_FROM_NAMES, _ANNOUNCED_FROM_NAMES = 2000, 20_000


class LearntModel:
    """Finding needs only `bags` and `thesaurus`, which are quick to learn. Linking needs the vectors too."""

    def __init__(
        self, ontology: Ontology, names: Names, pretrained: str | None = None, vocabularies: Indices | None = None
    ) -> None:
        """`vocabularies` numbers the ontology that each concept comes from, where several are being aligned."""
        self._vocabularies = np.zeros(len(ontology), np.int8) if vocabularies is None else vocabularies
        self.ontology, self.names, self.pretrained = ontology, names, pretrained

    @cached_property
    def bags(self) -> Bags:
        return _unpack(Bags, self._words)

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return _unpack(Thesaurus, self._words)

    @cached_property
    def encoder(self) -> Encoder:
        return _unpack(Encoder, self._vectors)

    @property
    def stem_codes(self) -> Codes:
        """The quantised direction of each stem."""
        return self._vectors["stem_codes"]

    @cached_property
    def index(self) -> NeighbourIndex:
        """Of the bags, by the learnt vectors."""
        return _unpack(NeighbourIndex, self._vectors)

    @cached_property
    def pretrained_index(self) -> NeighbourIndex:
        """Of the bags, by the pretrained encoder's vectors of their names."""
        probe = encode_texts(["a name"], str(self.pretrained)).round(2)  # tells a folder's new model from its old one
        inputs = [*self._name_arrays(), self.bags.names, probe + 0.0]
        return _unpack(NeighbourIndex, self._cached(f"the vectors of {self.pretrained}", self._encode_names, inputs))

    def text_of(self, bag: int) -> str:
        return str(self.names.texts[self.bags.names.item(bag)].as_py())

    def texts_of(self, bags: Indices) -> list[str]:
        return self.names.take(self.bags.names[bags])

    @cached_property
    def _words(self) -> Arrays:
        return self._cached("a thesaurus", self._learn_words, self._name_arrays())

    @cached_property
    def _vectors(self) -> Arrays:
        return self._cached("vectors", self._learn_vectors, [*_pack(self.bags).values(), self.ontology.edges])

    @cached_property
    def _bags_and_stems(self) -> tuple[Bags, dict[str, str]]:
        return collect_bags(self.names)

    def _learn_words(self) -> Arrays:
        bags, word_of_stem = self._bags_and_stems
        return _pack(bags) | _pack(learn_thesaurus(bags, list(word_of_stem.values()), self._vocabularies))

    def _learn_vectors(self) -> Arrays:
        bags, word_of_stem = self._bags_and_stems
        encoder, stem_vectors = train_encoder(bags, list(word_of_stem), sparse.csr_array(self.ontology.parents))
        index = build_index(lambda rows: unit(bags.matrix[rows] @ stem_vectors), len(bags))
        return _pack(encoder) | _pack(index) | {"stem_codes": quantise(unit(stem_vectors))}

    def _encode_names(self) -> Arrays:
        names = self.names.take(self.bags.names)
        vectors = encode_texts([name.lower() for name in names], str(self.pretrained))
        return _pack(build_index(lambda rows: vectors[rows], len(vectors)))

    def _cached(self, what: str, learn: Callable[[], Arrays], inputs: Iterable[Array]) -> Arrays:
        if len(self.names.concepts) < _CACHED_FROM_NAMES:
            return learn()
        digest = hashlib.sha256(f"{LEARNING_VERSION} {what}".encode())
        for array in inputs:
            digest.update(np.ascontiguousarray(array).data)
        path = cache_path("linkers", digest.hexdigest()[:24])
        with suppress(OSError, InputError):  # an entry that is missing or damaged is learnt again
            return load_arrays(path)
        if len(self.names.concepts) > _ANNOUNCED_FROM_NAMES:
            log.info(f"Learning {what} from {len(self.names.concepts):,} names, once.")
        arrays = learn()
        try:
            with replace_file(path) as staged:
                save_arrays(staged, arrays)
        except (OSError, OutputError) as error:
            log.warning(f"What was learnt cannot be kept, so the next run will learn it again: {error}")
        return arrays

    def _name_arrays(self) -> Iterator[Array]:
        """All that the thesaurus is learnt from: the names, and the code that holds the stems and the word lists."""
        package = resources.files("ontoembed.matching")
        for file in _THESAURUS_SOURCES:
            yield np.frombuffer(package.joinpath(file).read_bytes(), np.uint8)
        for chunk in self.names.texts.chunks:
            if len(chunk):
                _, offsets, letters = chunk.buffers()
                bounds = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
                yield np.diff(bounds)
                yield np.frombuffer(letters or b"", np.uint8)[bounds[0] : bounds[-1]]
        yield from (self.names.concepts, self.names.sources, self._vocabularies)


def _pack(part: Any) -> Arrays:
    return {f"{type(part).__name__}.{field.name}": getattr(part, field.name) for field in fields(part)}


def _unpack(kind: Callable[..., Part], arrays: Arrays) -> Part:
    prefix = f"{kind.__name__}."
    return kind(**{name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)})
