"""Tells the training, development and test parts of a corpus by the names of its folders and files."""

import itertools
import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

PARTS = ("train", "dev", "test", "all")
_PART_WORDS = {
    **dict.fromkeys(("train", "training", "trainset", "trainingset"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation", "devset"), "dev"),
    **dict.fromkeys(("test", "testing", "testset"), "test"),
}
_NEUTRAL_WORDS = {"set", "data", "dataset", "corpus", "part", "split", "gold", "gs", "and"}
_MENTION_TEST = "ner"


def parts_of(paths: Sequence[PurePosixPath]) -> list[str]:
    """For each file of a corpus its part: train, dev, test, "ner" (a test of mentions only) or ""."""
    levels = zip(*(path.parts[:-1] for path in paths), strict=False)
    shared = len(list(itertools.takewhile(lambda names: len(set(names)) == 1, levels)))
    folders = [path.parts[shared:-1] for path in paths]
    named = _folder_parts({name for names in folders for name in names})
    parts = [_part_of_folders(names, named) for names in folders]
    if any(parts):
        return parts
    # A file's own name counts only beside one for training: "glucose test.txt" is no test set.
    names = [path.name for path in paths]
    parts = [_part(name) for name in names]
    plainly_train = any(
        part == "train" and _is_plain(name.partition(".")[0]) for name, part in zip(names, parts, strict=True)
    )
    is_split = "train" in parts and (plainly_train or all(parts) or len(set(parts) - {""}) > 1)
    return parts if is_split and parts.count("") < len(parts) / 2 else [""] * len(paths)


def _folder_parts(names: Collection[str]) -> dict[str, str]:
    """The folders that are parts: `test`, and `cdr_test` beside `cdr_train` or `cdr`, but not `drug development`."""
    parts = {name: part for name in names if (part := _part(name))}
    plain = {name: part for name, part in parts.items() if _is_plain(name)}
    if "train" in plain.values():
        return parts
    topics = {name: _other_words(name) for name in names}
    return plain | {
        name: part
        for name, part in parts.items()
        if any(topics[other][:1] == topics[name][:1] and parts.get(other) != part for other in parts)
        or any(topics[other] == topics[name] and other not in parts for other in names)
    }


def _part_of_folders(folders: Sequence[str], named: dict[str, str]) -> str:
    part = next((named[name] for name in reversed(folders) if name in named), "")
    is_of_mentions = part == "test" and any(_MENTION_TEST in _words(name) and _part(name) for name in folders)
    return _MENTION_TEST if is_of_mentions else part


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _other_words(name: str) -> list[str]:
    return [word for word in _words(name) if word not in _PART_WORDS and word not in _NEUTRAL_WORDS]


def _is_plain(name: str) -> bool:
    return not _other_words(name)


def _part(name: str) -> str:
    parts = {_PART_WORDS[word] for word in _words(name) if word in _PART_WORDS}
    if parts == {"train", "dev"}:
        return "train"
    return parts.pop() if len(parts) == 1 else ""


def wanted_parts(purpose: str, present: set[str]) -> set[str]:
    """The parts to read for `purpose`: one of `PARTS`, "training", "validation" or "evaluation"."""
    if purpose == "training":
        return present & {"train", "dev"} if "train" in present else present - {"test", _MENTION_TEST}
    if purpose == "validation":
        return present & {"dev"} or wanted_parts("training", present)
    if purpose == "evaluation":
        return next(({part} for part in ("test", "dev") if part in present), present)
    return present if purpose == "all" else present & {purpose}
