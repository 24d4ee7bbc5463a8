"""Reads the table of names."""

from pathlib import Path

from ddirel import File, InputError
from ddirel_word2vec.vocabulary import Concept


def read_names(path: Path) -> dict[str, Concept]:
    """A row gives a concept one more name, one more parent, or both."""
    concepts: dict[str, Concept] = {}
    for line, (id, name, parent) in File(path).rows("id", "name", optional=["parent"]):
        if not id:
            raise InputError(f"{path}, line {line}: the row has no id. Add one.")
        concept = concepts.setdefault(id, Concept(names=[], parents=[]))
        if name and name not in concept["names"]:
            concept["names"].append(name)
        if parent and parent not in concept["parents"]:
            concept["parents"].append(parent)
    if not any(concept["names"] for concept in concepts.values()):
        raise InputError(f"{path} lists no names. Give each concept a row with its id and a name.")
    for parent in [parent for concept in concepts.values() for parent in concept["parents"]]:
        concepts.setdefault(parent, Concept(names=[], parents=[]))
    return concepts
