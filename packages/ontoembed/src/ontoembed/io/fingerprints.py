"""Tells a model's files from those of another model, quickly enough to do so whenever it is opened."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from ontoembed.core.errors import InputError

_SAMPLES, _SAMPLE_BYTES = 256, 4096
_TEXT_SUFFIXES = (".json", ".txt", ".cfg")


def take_fingerprints(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """The fingerprint of each of a model's files. Its card has none, since people add to that."""
    return {name: _fingerprint(folder / name) for name in names if not name.endswith(".md")}


def check_fingerprints(folder: Path, fingerprints: Mapping[str, str]) -> None:
    """Refuse a folder in which a file is not the one that was saved."""
    for name, fingerprint in fingerprints.items():
        if not (folder / name).is_file() or _fingerprint(folder / name) != fingerprint:
            raise InputError(
                f"{folder / name} is damaged, truncated or from another model. Copy the model again, or retrain."
            )


def _fingerprint(path: Path) -> str:
    """A hash of the size and of a megabyte of evenly spaced samples. It can miss a few bytes of a large file."""
    if path.suffix in _TEXT_SUFFIXES:  # whose line ends git may change
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:16]
