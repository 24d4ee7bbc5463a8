"""The models that come with ddirel, and their settings."""

from dataclasses import dataclass

from ddirel.hooks import Model, hookimpl
from ddirel.mentions.builtin import DEFAULT_ENCODER as DEFAULT_ENCODER
from ddirel.mentions.builtin import ENCODER_HELP, TRANSFORMER_TAGGER
from ontoembed.core.settings import setting

DEFAULT_MODEL = "onepass"


@dataclass(frozen=True)
class OnePassSettings:
    encoder: str = setting(DEFAULT_ENCODER, ENCODER_HELP, path=True)
    epochs: int | None = setting(None, "Passes over the corpus; by default 5, and more for a small corpus.", minimum=1)
    learning_rate: float | None = setting(
        None, "Of the encoder; by default lower for a wider one, and for relations between concepts.", minimum=0
    )
    batch_tokens: int | None = setting(
        None, "The most tokens in a step; by default 640, or 1400 for documents.", minimum=1
    )
    window: int = setting(384, "The most tokens that are encoded together.", minimum=16)
    names: str = setting(
        "auto",
        "Whether the encoder reads the names of mentions; auto shows them only with the scope window.",
        choices=("auto", "hide", "show"),
    )
    dropout: float = setting(0.1, "The share of activations dropped in training.", minimum=0, maximum=0.9)
    adversarial: float = setting(0.3, "The size of adversarial changes to the input; 0 halves the time.", minimum=0)
    statistics: str = setting(
        "show",
        "Whether the encoder reads brackets that hold mostly numbers; hide saves time.",
        choices=("hide", "show"),
    )
    unrelated_share: float = setting(
        1.0, "The share of the passages without a relation that each epoch draws.", minimum=0.01, maximum=1
    )


@hookimpl
def ddirel_models() -> list[Model]:
    return [
        Model(
            DEFAULT_MODEL,
            "Encodes each text once and scores all its pairs (the default)",
            "ddirel.models.onepass.classifier:OnePass",
            OnePassSettings,
            resources="ddirel.nn.resources:encoder_files",
            tagger=TRANSFORMER_TAGGER,
            qualifiers=True,
        )
    ]
