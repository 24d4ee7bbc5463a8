"""Concepts that an embedding was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from ontoembed.ontology.columns import texts
from ontoembed.ontology.model import Ontology


@dataclass(frozen=True)
class NewConcept:
    """A concept that was not there in training.

    Args:
        label: Its name, or any free text.
        parents: Ids or names of known concepts.
        definition: What it means, in a sentence or two.
        synonyms: Its other names.
    """

    label: str = ""
    parents: Sequence[str] = ()
    definition: str = ""
    synonyms: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("parents", "synonyms"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, (value,))


def as_ontology(concepts: Sequence[NewConcept]) -> Ontology:
    """The concepts' texts, without ids or edges."""
    columns = {
        "id": texts([""] * len(concepts)),
        "label": texts([concept.label for concept in concepts]),
        "definition": texts([concept.definition for concept in concepts]),
    }
    ontology = Ontology(pa.table(columns))
    synonyms = [
        {"concept": row, "text": synonym, "scope": 0}
        for row, concept in enumerate(concepts)
        for synonym in concept.synonyms
    ]
    return replace(ontology, synonyms=pa.Table.from_pylist(synonyms, ontology.synonyms.schema))
