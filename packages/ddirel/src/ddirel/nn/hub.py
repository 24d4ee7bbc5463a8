"""Finds an encoder's files, and uses the network only if they are not on this machine."""

import logging
from pathlib import Path

from ontoembed import ResourceError

log = logging.getLogger(__name__)
_SECONDS_TO_ANSWER = 5
_SMALL_FILES = [
    "config.json",
    "tokenizer*",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]
_SAFETENSORS, _TORCH_WEIGHTS = "model*.safetensors*", "pytorch_model*.bin*"


def encoder_folder(name: str) -> Path:
    """The folder of an encoder that is given as a folder or by its name on the Hugging Face hub."""
    if Path(name).is_dir():
        if not _is_complete(Path(name)):
            raise ResourceError(f"{name} is not an encoder. Copy config.json, the weights and the tokenizer there.")
        return Path(name)
    import huggingface_hub as hub

    try:
        config = hub.try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and _is_complete(Path(config).parent):
            return Path(config).parent
        files = [file.rfilename for file in hub.model_info(name, timeout=_SECONDS_TO_ANSWER).siblings or ()]
        weights = _SAFETENSORS if any(Path(file).match(_SAFETENSORS) for file in files) else _TORCH_WEIGHTS
        log.info(f"Downloading the encoder {name}, once.")
        return Path(hub.snapshot_download(name, allow_patterns=[*_SMALL_FILES, weights]))
    except Exception as error:  # the hub's client lets those of its HTTP library through
        raise ResourceError(
            f"The encoder {name} is not on this machine and could not be downloaded ({type(error).__name__}). Check "
            f"the name, or run `hf download {name} --local-dir encoder` on a machine with a network, copy that folder "
            "here and give it as --encoder."
        ) from error


def _is_complete(folder: Path) -> bool:
    needed = (["config.json"], [_SAFETENSORS, _TORCH_WEIGHTS], ["tokenizer.json", "vocab.*", "*.model"])
    return all(any(any(folder.glob(pattern)) for pattern in patterns) for patterns in needed)
