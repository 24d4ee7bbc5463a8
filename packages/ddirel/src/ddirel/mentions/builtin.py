"""The taggers that come with ddirel, and their settings."""

from dataclasses import dataclass

from ddirel.hooks import TaggerModel, hookimpl
from ontoembed.core.settings import setting

DEFAULT_TAGGER = "cnn"
TRANSFORMER_TAGGER = "transformer"
DEFAULT_ENCODER = "intfloat/e5-small-v2"
ENCODER_HELP = "A Hugging Face encoder, by name or as a folder."
_EPOCHS_HELP = "The tagger's passes over the corpus; by default a few, and more for a small corpus."


@dataclass(frozen=True)
class ConvolutionalTaggerSettings:
    tagger_epochs: int | None = setting(None, _EPOCHS_HELP, minimum=1)
    tagger_threshold: float = setting(
        0.5, "The probability from which a mention counts in a text without a subject.", minimum=0.5, maximum=1
    )


@dataclass(frozen=True)
class TransformerTaggerSettings:
    encoder: str = setting(DEFAULT_ENCODER, ENCODER_HELP, path=True)
    tagger_layers: int = setting(4, "How many of the encoder's lower layers the tagger keeps.", minimum=1)
    tagger_epochs: int | None = setting(None, _EPOCHS_HELP, minimum=1)


@hookimpl
def ddirel_taggers() -> list[TaggerModel]:
    return [
        TaggerModel(
            DEFAULT_TAGGER,
            "A small network over the spelling of words and the ontology's names; fast, and downloads nothing",
            "ddirel.mentions.cnn.tagger:ConvolutionalTagger",
            ConvolutionalTaggerSettings,
        ),
        TaggerModel(
            TRANSFORMER_TAGGER,
            "The lower layers of an encoder; slower, and better where no ontology knows the names",
            "ddirel.mentions.transformer.tagger:TransformerTagger",
            TransformerTaggerSettings,
            resources="ddirel.nn.resources:encoder_files",
        ),
    ]
