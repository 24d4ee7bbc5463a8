"""The `resources` of the models and taggers that have an encoder."""

from pathlib import Path
from typing import Protocol

from ddirel.nn.encoder import Encoder
from ddirel.nn.hub import encoder_folder


class HasEncoder(Protocol):
    @property
    def encoder(self) -> str: ...


def encoder_files(settings: HasEncoder) -> list[Path]:
    """Fetch the encoder and load it once, so that one that does not fit is refused before any work."""
    Encoder(settings.encoder)
    return [encoder_folder(settings.encoder)]
