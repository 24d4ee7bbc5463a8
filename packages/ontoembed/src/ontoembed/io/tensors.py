"""Arrays in safetensors files, read through a memory map."""

import json
import mmap
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ontoembed.core.errors import InputError

Array = NDArray[Any]
MAPS_FILES = os.name == "posix"
"""Windows cannot replace a file while it is mapped, nor rename its folder. So there the arrays are read whole."""


def save_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """Write arrays by name."""
    path.touch()
    mode = path.stat().st_mode
    try:
        save_file({name: np.require(array, requirements="C") for name, array in arrays.items()}, path)
    except SafetensorError as error:  # how it reports a full disk
        raise OSError(str(error)) from error
    path.chmod(mode)  # safetensors makes its files private, whatever the umask


def load_arrays(path: Path) -> dict[str, Array]:
    """Read-only arrays. Where the file is mapped, they cost no memory until they are read."""
    try:
        with safe_open(path, "numpy"):  # checks the header against the file; its own arrays would be copies
            pass
    except SafetensorError as error:
        raise InputError(f"{path} is damaged or truncated ({error}). Copy the model again, or retrain.") from error
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(size))
        file.seek(0)
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if MAPS_FILES else file.read()
    header.pop("__metadata__", None)
    return {
        name: np.ndarray(entry["shape"], _dtype(entry["dtype"]), data, 8 + size + entry["data_offsets"][0])
        for name, entry in header.items()
    }


def blocks(array: Array, rows: int) -> Iterator[tuple[int, Array]]:
    """Each run of `rows` rows, with its start. A mapped array leaves memory block by block, so any size can be read."""
    owner = array.base.base if isinstance(array.base, np.ndarray) else array.base
    for start in range(0, len(array), rows):
        yield start, array[start : start + rows]
        if len(array) > rows and isinstance(owner, mmap.mmap) and not array.flags.writeable:
            owner.madvise(mmap.MADV_DONTNEED)


def _dtype(code: str) -> str:
    return "?" if code == "BOOL" else f"<{code[0].lower()}{int(code[1:]) // 8}"
