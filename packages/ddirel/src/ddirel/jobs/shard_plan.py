"""Deals a job's inputs into shards, and refuses a plan that would mix or lose the results of an earlier run."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ddirel.corpus import shards
from ddirel.corpus.inputs import Input
from ddirel.corpus.writing import FileNames
from ontoembed import OutputError
from ontoembed.io.packing import SUFFIXES

SMALL_BYTES = 1 << 16
GATHERED_BYTES = 1 << 20
"""Small plain files are gathered into shards of about this size, as one alone would not fill a batch."""


class Shard(NamedTuple):
    name: str
    inputs: list[Input]

    @property
    def paths(self) -> list[str]:
        return [_full_path(item) for item in self.inputs]

    @property
    def size(self) -> int:
        return sum(item.size for item in self.inputs)


def plan_shards(folder: Path, job: Mapping[str, Any], inputs: Sequence[Input]) -> list[Shard]:
    """The shards in order. Each is named after its first file, or as that file's shard was in an earlier run."""
    earlier = _earlier_shards(folder, job)
    name_by_path = _match_inputs(folder, earlier, inputs)
    new_names = FileNames(name.removesuffix(shards.SUFFIX) for name in earlier)
    runs = itertools.groupby(inputs, lambda item: item.format.name)
    return [
        Shard(name_by_path.pop(_full_path(group[0]), "") or new_names(group[0].file.stem) + shards.SUFFIX, group)
        for _, run in runs
        for group in _gather(run)
    ]


def _gather(inputs: Iterator[Input]) -> Iterator[list[Input]]:
    group: list[Input] = []
    total = 0
    for item in inputs:
        size = item.size
        size = size if size < SMALL_BYTES and item.file.path.suffix not in SUFFIXES else GATHERED_BYTES
        if group and total + size > GATHERED_BYTES:
            yield group
            group, total = [], 0
        group.append(item)
        total += max(size, 1)
    yield group


def _earlier_shards(folder: Path, job: Mapping[str, Any]) -> dict[str, list[str]]:
    """The paths of the inputs of each shard that is there. They must be of the same job."""
    if not shards.is_shard_folder(folder):
        return {}
    manifest = shards.read_manifest(folder)
    earlier = {name: paths for name, paths in manifest["shards"].items() if (folder / name).exists()}
    before = manifest["job"]
    if earlier and (changed := [key for key in {**job, **before} if before.get(key) != job.get(key)]):
        key = changed[0]
        raise OutputError(
            f"The shards in {folder} were made with another {key.replace('_', '-')} ({before.get(key)}; now "
            f"{job.get(key)}). Go on with the same as before, or name a new folder."
        )
    return earlier


def _match_inputs(folder: Path, earlier: Mapping[str, list[str]], inputs: Sequence[Input]) -> dict[str, str]:
    """For the input that an earlier shard started with, by its path now, that shard's name.

    An earlier input is still given if its path is, or a file of the same name and content: it was moved or copied.
    """
    paths = {_full_path(item) for item in inputs}
    earlier_paths = {path for shard_paths in earlier.values() for path in shard_paths}
    newcomers = defaultdict(list)
    for item in inputs:
        if _full_path(item) not in earlier_paths:
            newcomers[item.file.name].append(item)
    name_by_path, gone = {}, []
    for name, shard_paths in earlier.items():
        hashes = [] if paths.issuperset(shard_paths) else shards.read_receipt(folder / name).get("inputs", [])
        for number, path in enumerate(shard_paths):
            now = path if path in paths else _find_moved(newcomers[PurePath(path).name], hashes, number)
            if now is None:
                gone.append(path)
            elif number == 0:
                name_by_path[now] = name
    if gone:
        more = f" and {len(gone) - 1:,} more files" if len(gone) > 1 else ""
        raise OutputError(
            f"{folder} holds results for {gone[0]}{more}, which the inputs now lack. Give all inputs again, delete "
            "those shards, or name a new folder."
        )
    return name_by_path


def _find_moved(namesakes: list[Input], hashes: Sequence[str], number: int) -> str | None:
    """Take from `namesakes` the input that has the hash of this number, and return its path."""
    for position, item in enumerate(namesakes):
        # A shard without its receipt holds no result that could be lost.
        if number >= len(hashes) or item.content_hash() == hashes[number]:
            return _full_path(namesakes.pop(position))
    return None


def _full_path(item: Input) -> str:
    return str(item.file.path.resolve())
