"""Opens a folder of shards for one run of a job, and refuses whatever would mix or lose results."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ddirel.corpus import shards
from ontoembed import OutputError
from ontoembed.io.atomic import PARTIAL, check_writable

_LOCK = ".lock"


@contextmanager
def claimed(folder: Path, job: Mapping[str, Any], plan: Mapping[str, list[str]]) -> Iterator[None]:
    """Hold the folder, marked as unfinished. `plan` gives the names of each shard's inputs."""
    from filelock import FileLock, Timeout

    check_writable(folder, folder=True)
    if not shards.holds(folder) and any(path.name[0] != "." for path in folder.glob("*")):
        raise OutputError(f"{folder} holds files, and no shards of ddirel. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise OutputError(f"Another ddirel is writing to {folder}. Wait for it, or name another folder.") from None
    with lock:
        regrouped = _check(folder, job, plan) if shards.holds(folder) else []
        shards.write_manifest(folder, job, plan)
        for shard in regrouped:
            shard.unlink(missing_ok=True)
            shards.receipt_of(shard).unlink(missing_ok=True)
        try:
            yield
        finally:
            for left in [*folder.glob(f"{PARTIAL}*"), *folder.glob(f"*/{PARTIAL}*")]:  # by killed workers
                shutil.rmtree(left, ignore_errors=True)


def _check(folder: Path, job: Mapping[str, Any], plan: Mapping[str, list[str]]) -> list[Path]:
    """The earlier shards whose inputs now belong to others."""
    earlier = shards.read_manifest(folder)
    made = {path: earlier["shards"][path.name] for path in folder.iterdir() if path.name in earlier["shards"]}
    if made and (changed := [key for key in {**earlier["job"], **job} if earlier["job"].get(key) != job.get(key)]):
        key = changed[0]
        raise OutputError(
            f"The shards in {folder} were made with another {key.replace('_', '-')} ({earlier['job'].get(key)}; now "
            f"{job.get(key)}). Go on with the same as before, or name a new folder."
        )
    given = {name for names in plan.values() for name in names}
    if gone := sorted(name for names in made.values() for name in names if name not in given):
        more = f" and {len(gone) - 1:,} more files" if len(gone) > 1 else ""
        raise OutputError(
            f"{folder} holds results for {gone[0]}{more}, which the inputs now lack. Give all inputs again, delete "
            "those shards, or name a new folder."
        )
    return [path for path in made if path.name not in plan]
