"""Concepts with names, parents and vectors, as ddirel's models ask for them."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self, TypedDict

import numpy as np
from numpy.typing import NDArray

from ddirel import InputError, Mention, NotFoundError

WORD = re.compile(r"[\w\u0300-\u036f]+")  # accents may be characters of their own
MAX_ABBREVIATION = 4


class Concept(TypedDict):
    names: list[str]
    """The preferred one first."""
    parents: list[str]


def key_of(name: str) -> str:
    """Case and punctuation do not count, but a short name in capitals stays so: NO is not "no"."""
    words = " ".join(WORD.findall(unicodedata.normalize("NFC", name)))
    return words if words.isupper() and len(words) <= MAX_ABBREVIATION else words.casefold()


class Vocabulary:
    """Follows `ddirel.Source` and `ddirel.LabelledSource`. Row i of `matrix` belongs to the i-th concept."""

    def __init__(self, concepts: dict[str, Concept], matrix: NDArray[np.float32], description: str) -> None:
        self._concepts, self._matrix, self.description = concepts, matrix, description
        self._rows = {concept: row for row, concept in enumerate(concepts)}
        self.dim: int = matrix.shape[1]

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self._concepts).encode() + self._matrix.tobytes()).hexdigest()

    @cached_property
    def _named(self) -> dict[str, str | None]:
        """A preferred name wins over a synonym. A name that still fits several concepts stands for none."""
        preferred: dict[str, str | None] = {}
        synonyms: dict[str, str | None] = {}
        for concept, facts in self._concepts.items():
            for number, key in enumerate(map(key_of, facts["names"])):
                table = synonyms if number else preferred
                table[key] = concept if table.get(key, concept) == concept else None
        return synonyms | preferred | {"": None}

    @cached_property
    def _beginnings(self) -> set[str]:
        """The first words of longer names."""
        return {key[: space.start()].casefold() for key in self._named for space in re.finditer(" ", key)}

    def _concept_of(self, name: str) -> str | None:
        key = key_of(name)
        return self._named.get(key if key in self._named else key.casefold())

    def link(self, mentions: Sequence[Mention], texts: Sequence[str] = ()) -> list[str | None]:
        given = (next((concept for concept in mention.concepts if concept in self._rows), None) for mention in mentions)
        return [concept or self._concept_of(mention.text) for concept, mention in zip(given, mentions, strict=True)]

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        return [list(self._names_in(text)) for text in texts]

    def _names_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """From left to right, the longest name that starts at each word."""
        spans, done = [word.span() for word in WORD.finditer(text)], 0
        for first, (start, _) in enumerate(spans):
            if start < done:
                continue
            longest = None
            for last in range(first, len(spans)):
                name = text[start : spans[last][1]]
                if concept := self._concept_of(name):
                    longest = start, spans[last][1], concept
                if key_of(name).casefold() not in self._beginnings:
                    break
            if longest:
                done = longest[1]
                yield longest

    def vectors(self, concepts: Sequence[str]) -> NDArray[np.float32]:
        return self._matrix[[self._rows[concept] for concept in concepts]]

    def ancestors(self, concepts: Sequence[str]) -> list[list[str]]:
        lines = [[concept] for concept in concepts]
        for line in lines:
            for below in line:  # which grows meanwhile, level by level
                line += [parent for parent in self._concepts[below]["parents"] if parent not in line]
        return [line[1:] for line in lines]

    def labels(self, concepts: Sequence[str]) -> list[str]:
        return [next(iter(self._concepts[concept]["names"]), "") for concept in concepts]

    def lookup(self, name: str) -> str:
        concept = name if name in self._rows else self._concept_of(name)
        if concept is None:
            raise NotFoundError(f"'{name}' is not the name of one concept. Give an id or a name from the table.")
        return concept

    def save(self, folder: Path) -> None:
        np.save(folder / "vectors.npy", self._matrix)
        content = {"concepts": self._concepts, "description": self.description}
        (folder / "concepts.json").write_text(json.dumps(content), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            matrix, content = np.load(folder / "vectors.npy"), json.loads((folder / "concepts.json").read_bytes())
            if len(matrix) != len(content["concepts"]):
                raise ValueError("its vectors are not those of its concepts")
        except (OSError, EOFError, KeyError, ValueError) as error:
            raise InputError(f"{folder} is damaged ({error}). Copy the model again, or retrain.") from error
        return cls(matrix=matrix, **content)
