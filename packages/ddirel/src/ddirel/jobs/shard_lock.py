"""Holds a folder of shards for one run of a job."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ddirel.corpus import shards
from ddirel.corpus.inputs import Input
from ddirel.jobs.shard_plan import Shard, plan_shards
from ddirel.jobs.shard_writer import UNFINISHED
from ontoembed import OutputError
from ontoembed.io.atomic import check_writable

_LOCK = ".lock"


@contextmanager
def open_shard_folder(folder: Path, job: Mapping[str, Any], inputs: Sequence[Input]) -> Iterator[list[Shard]]:
    """Lock the folder, mark it as unfinished, and yield the shards to make."""
    from filelock import FileLock, Timeout

    check_writable(folder, folder=True)
    if not shards.is_shard_folder(folder) and any(path.name[0] != "." for path in folder.glob("*")):
        raise OutputError(f"{folder} holds files, and no shards of ddirel. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise OutputError(f"Another ddirel is writing to {folder}. Wait for it, or name another folder.") from None
    with lock:
        earlier = set(shards.read_manifest(folder)["shards"]) if shards.is_shard_folder(folder) else set()
        plan = plan_shards(folder, job, inputs)
        names = {shard.name for shard in plan}
        if strangers := sorted(name for name in names - earlier if (folder / name).exists()):
            raise OutputError(f"{folder / strangers[0]} is in the way of a shard, and is not one. Move it elsewhere.")
        shards.write_manifest(folder, job, {shard.name: shard.paths for shard in plan})
        for name in earlier - names:  # their inputs now belong to other shards
            (folder / name).unlink(missing_ok=True)
            shards.receipt_path(folder / name).unlink(missing_ok=True)
        yield plan
        shutil.rmtree(folder / UNFINISHED, ignore_errors=True)
