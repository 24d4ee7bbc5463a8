"""Tells the training, development and test parts of a corpus by the names of its folders and files."""

import itertools
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

PARTS = ("train", "dev", "test", "all")
_WORDS = {
    **dict.fromkeys(("train", "training", "trainset", "trainingset"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation", "devset"), "dev"),
    **dict.fromkeys(("test", "testing", "testset"), "test"),
}


def parts_of(paths: Sequence[PurePosixPath]) -> list[str]:
    """For each file of a corpus its part: train, dev, test, "ner" (a test of mentions only) or ""."""
    levels = zip(*(path.parts[:-1] for path in paths), strict=False)
    shared = len(list(itertools.takewhile(lambda names: len(set(names)) == 1, levels)))
    parts = [next(filter(None, map(_part, reversed(path.parts[shared:-1]))), "") for path in paths]
    if any(parts):
        return parts
    # A file's own name counts only beside one for training: "glucose test.txt" is no test set.
    parts = [_part(path.name) for path in paths]
    return parts if "train" in parts and parts.count("") < len(parts) / 2 else [""] * len(paths)


def _part(name: str) -> str:
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    named = {_WORDS[word] for word in words if word in _WORDS}
    if named == {"test"}:
        return "ner" if "ner" in words else "test"
    return "train" if named == {"train", "dev"} else named.pop() if len(named) == 1 else ""


def wanted_parts(purpose: str, present: set[str]) -> set[str]:
    """The parts to read for `purpose`: one of `PARTS`, "training", "validation" or "evaluation"."""
    if purpose == "training":
        return present & {"train", "dev"} or present - {"test", "ner"}
    if purpose == "validation":
        return present & {"dev"} or wanted_parts("training", present)
    if purpose == "evaluation":
        return next(({part} for part in ("test", "dev") if part in present), present)
    return present if purpose == "all" else present & {purpose}
