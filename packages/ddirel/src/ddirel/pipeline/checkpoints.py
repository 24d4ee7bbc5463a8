"""The folder in which a run of training keeps its progress."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontoembed.io.atomic import StrPath

_PREFIX = "ddirel-run-"


@contextmanager
def checkpoint_folder(given: StrPath | None, output: StrPath | None, key: str) -> Iterator[Path | None]:
    """A folder, not yet made, that only a run with the same key shares. It is removed when the run has succeeded.

    It lies in the `given` folder, which other runs may use too, or else beside the `output`. There the abandoned runs
    for the same output are removed as well.
    """
    if given is None and output is None:
        yield None
        return
    root = Path(given or f"{Path(output or '').resolve()}.checkpoints")
    was_there = given is not None and root.exists()
    yield root / f"{_PREFIX}{key}"
    for folder in root.glob(_PREFIX + (key if given else "[0-9a-f]" * len(key))):
        shutil.rmtree(folder, ignore_errors=True)
    if not was_there and root.is_dir() and not any(root.iterdir()):
        root.rmdir()
