"""Saves and loads a network's tensors. Loading takes exactly those that the network has, or refuses."""

from collections.abc import Collection, Mapping
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load, load_file, save
from torch import Tensor, nn

from ontoembed import InputError
from ontoembed.io.tensors import MAPS_FILES


def save_tensors(path: Path, tensors: Mapping[str, Tensor]) -> None:
    # Written by Python, since safetensors ignores the umask and hides a full disk in an error of its own.
    path.write_bytes(save({name: tensor.clone().contiguous() for name, tensor in tensors.items()}, {"format": "pt"}))


def read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path) if MAPS_FILES else load(path.read_bytes())
    except (OSError, SafetensorError) as error:
        raise damaged(path, str(error)[:200]) from error


def load_tensors(network: nn.Module, path: Path, apart_from: str | None = None) -> None:
    """Fill a network from a file. Its tensors whose names start with `apart_from` are stored elsewhere."""
    tensors, expected = read_tensors(path), network.state_dict()
    if apart_from:
        expected = {name: tensor for name, tensor in expected.items() if not name.startswith(apart_from)}
    check_tensors(path, tensors, expected)
    network.load_state_dict(tensors, strict=False)


def check_tensors(path: Path, tensors: Mapping[str, Tensor], expected: Mapping[str, Tensor]) -> None:
    reshaped = [name for name in expected if name in tensors and tensors[name].shape != expected[name].shape]
    refuse_tensors(path, expected.keys() - tensors.keys(), "missing")
    refuse_tensors(path, tensors.keys() - expected.keys(), "not this model's")
    refuse_tensors(path, reshaped, "of another shape")


def refuse_tensors(path: Path, names: Collection[str], fault: str) -> None:
    if names:
        raise damaged(path, f"{len(names)} tensors, such as {min(names)}, are {fault}")


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged or from another model ({cause}). Copy the model again, or retrain.")
