"""A split as files, for other tools to train on."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ontoembed.core.errors import InputError, OutputError
from ontoembed.evaluation.split import Split, edge_keys
from ontoembed.io.atomic import StrPath, atomic_folder
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import IS_A, SCOPES, Ontology

_IN_QUOTES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\n"}
_QUOTED = str.maketrans(_IN_QUOTES)
_BARE = str.maketrans(_IN_QUOTES | {"!": "\\!", "{": "\\{"})


def write_split(split: Split, folder: StrPath) -> None:
    """Write train.obo, train.tsv (its edges), leaves.obo (text only), and the answers in two JSON files.

    Args:
        split: What `hold_out` gave.
        folder: A new or empty folder.
    """
    if Path(folder).is_dir() and (any(Path(folder).iterdir()) or Path.cwd().samefile(folder)):
        raise OutputError(f"{folder} is in use, and a split needs a folder of its own. Name a new folder.")
    train, whole = split.train, split.whole
    files = {
        "train.obo": _obo_lines(train),
        "train.tsv": ("\t".join(edge) + "\n" for edge in _name_edges(train, train.edges)),
        "leaves.obo": _obo_lines(whole.subset(split.leaves)),
        "held_out.json": [json.dumps(_name_edges(whole, whole.edges[split.hidden]))],
        "held_out_leaves.json": [json.dumps([whole.ids[row] for row in split.leaves])],
    }
    with atomic_folder(folder) as staged:
        for name, lines in files.items():
            with (staged / name).open("w", encoding="utf-8", newline="") as file:
                file.writelines(lines)


def read_split(ontology: Ontology, folder: StrPath) -> Split:
    """The split of `ontology` that `write_split` left in `folder`."""
    of_edges, of_leaves = Path(folder) / "held_out.json", Path(folder) / "held_out_leaves.json"
    if not of_edges.is_file():
        raise InputError(f"{folder} has no {of_edges.name}. Give the folder that --write-split wrote.")
    try:
        subjects, relations, targets = np.array(InputFile(of_edges).json(), str).reshape(-1, 3).T.tolist()
        leaves = ontology.indices(InputFile(of_leaves).json() if of_leaves.exists() else [])
    except (InputError, ValueError, TypeError) as error:
        raise InputError(f"{folder} holds a damaged split ({error}). Write it again.") from error
    position = {name: at for at, name in enumerate(ontology.relations)}
    kinds = np.array([position.get(name, -1) for name in relations], int)
    wanted = edge_keys(np.column_stack([ontology.indices(subjects), kinds, ontology.indices(targets)]))
    present = edge_keys(ontology.edges)
    split = Split(ontology, np.isin(present, wanted), np.unique(leaves))
    has_unknown = split.hidden.sum() < len(wanted) or (leaves < 0).any()
    if has_unknown or np.isin(leaves, ontology.edges[:, 2]).any() or (split.hidden & split.of_leaves).any():
        raise InputError(f"{folder} is a split of another ontology. Give the whole ontology that it was made from.")
    return split


def _name_edges(ontology: Ontology, edges: Indices) -> list[tuple[str, str, str]]:
    ids, relations = ontology.ids, ontology.relations
    return [(ids[subject], relations[relation], ids[target]) for subject, relation, target in edges.tolist()]


def _obo_lines(ontology: Ontology) -> Iterator[str]:
    ids = [concept.translate(_BARE) for concept in ontology.ids]
    relations = [relation.translate(_BARE).replace(" ", "_") for relation in ontology.relations]
    lines: dict[int, list[str]] = defaultdict(list)
    for synonym in ontology.synonyms.to_pylist():
        text, scope = synonym["text"].translate(_QUOTED), SCOPES[synonym["scope"]]
        lines[synonym["concept"]].append(f'synonym: "{text}" {scope} []\n')
    for subject, relation, target in ontology.edges.tolist():
        tag = f"relationship: {relations[relation]}" if relation else f"{IS_A}:"
        lines[subject].append(f"{tag} {ids[target]}\n")
    yield "format-version: 1.4\nontology: split\n"
    for row, (label, definition) in enumerate(
        zip(ontology.labels, ontology.column("definition").to_pylist(), strict=True)
    ):
        yield f"\n[Term]\nid: {ids[row]}\n"
        if label:
            yield f"name: {label.translate(_BARE)}\n"
        if definition:
            yield f'def: "{definition.translate(_QUOTED)}" []\n'
        yield from lines.get(row, ())
    yield from (f"\n[Typedef]\nid: {relation}\n" for relation in relations[1:])
