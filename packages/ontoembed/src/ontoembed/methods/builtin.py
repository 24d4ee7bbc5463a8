"""The built-in methods and their settings. Their code is imported only when one is used."""

from dataclasses import dataclass

from ontoembed.core.settings import ENCODING_HELP, setting
from ontoembed.hooks import Method, hookimpl

DEFAULT_METHOD = "text-graph"
MAX_DIM = 4096


@dataclass(frozen=True)
class Settings:
    """What every method has."""

    dim: int = setting(300, "Length of each vector.", minimum=1, maximum=MAX_DIM)
    seed: int = setting(0, "The same seed gives the same vectors on one machine.", minimum=0, maximum=2**32 - 1)


@dataclass(frozen=True)
class RelationSettings:
    relations: tuple[str, ...] | None = setting(
        None, "A relation to use beside is_a, by id or name; repeat it, or separate by commas. Default: all."
    )


@dataclass(frozen=True)
class IdentitySettings(RelationSettings):
    hops: int = setting(6, "How many is_a steps up a concept's identity reaches.", minimum=0)


@dataclass(frozen=True)
class DeviceSettings:
    device: str = setting("auto", "Where torch trains.", choices=("auto", "cpu", "cuda"))


@dataclass(frozen=True)
class TextGraphSettings(DeviceSettings, RelationSettings, Settings):
    """The settings of `text-graph`, the default method."""

    epochs: int = setting(2, "Passes over the data.", minimum=1)
    text: bool = setting(True, "Use labels, synonyms and definitions.")
    encoder: str | None = setting(None, "A pretrained text encoder to add: a Hugging Face name, or a folder.")


@dataclass(frozen=True)
class OlivSettings(DeviceSettings, IdentitySettings, Settings):
    """The settings of the method `oliv`."""

    epochs: int = setting(6, "Passes over the data.", minimum=1)


@dataclass(frozen=True)
class AutoencoderSettings(OlivSettings):
    """The settings of the method `autoencoder`."""


@dataclass(frozen=True)
class CivSettings(IdentitySettings, Settings):
    """The settings of the method `civ`."""

    dim: int | None = setting(  # type: ignore[assignment]
        None, "Reduce the sparse vectors to this length.", minimum=1, maximum=MAX_DIM
    )


@dataclass(frozen=True)
class OpevSettings(RelationSettings, Settings):
    """The settings of the method `opev`."""


@dataclass(frozen=True)
class CorpusSettings(Settings):
    """The settings of the method `corpus`."""

    corpus: tuple[str, ...] = setting((), "A text file to learn from, one passage a line; may be repeated.", path=True)
    epochs: int = setting(5, "Passes over the data.", minimum=1)
    window: int = setting(5, "How many words on each side are context.", minimum=1)
    min_count: int = setting(2, "Rarer words are ignored.", minimum=1)
    encoding: str | None = setting(None, ENCODING_HELP)


@hookimpl
def ontoembed_methods() -> list[Method]:
    return [
        Method(
            "text-graph",
            "Predicts edges from text and neighbours, and keeps path distances",
            "ontoembed.methods.text_graph.fitting:fit",
            TextGraphSettings,
            encode="ontoembed.methods.text_graph.encoding:encode",
            update="ontoembed.methods.text_graph.fitting:fit",
        ),
        Method("oliv", "Learns to predict each concept's identity set", "ontoembed.methods.oliv:fit", OlivSettings),
        Method("civ", "The identity vector itself; sparse without --dim", "ontoembed.methods.civ:fit", CivSettings),
        Method("autoencoder", "Compresses identity vectors", "ontoembed.methods.autoencoder:fit", AutoencoderSettings),
        Method("opev", "Paths from the roots, a block per relation", "ontoembed.methods.opev:fit", OpevSettings),
        Method(
            "corpus", "word2vec over text with its concepts matched", "ontoembed.methods.corpus:fit", CorpusSettings
        ),
    ]
