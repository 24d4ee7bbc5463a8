"""Hashes that tell whether work can be reused."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def digest(*values: object) -> str:
    """A hash of values that JSON or `repr` can spell."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def files_digest(paths: Iterable[Path]) -> str:
    """A hash of the content of files, and of all that is in folders."""
    total = hashlib.sha256()
    for path in paths:
        entries = sorted(path.rglob("*")) if path.is_dir() else [path]
        for file in filter(Path.is_file, entries):
            with file.open("rb") as stream:
                total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()[:24]
