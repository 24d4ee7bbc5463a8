"""The settings of training and of running that are not particular to one model. Light, for the shell's help."""

from collections.abc import Iterable
from dataclasses import dataclass

from ontoembed.core.errors import SettingError
from ontoembed.core.settings import setting
from ontoembed.io.folders import FolderFormat

FORMAT = FolderFormat("ddirel", 2)


@dataclass(frozen=True)
class Hardware:
    """Where and how a model computes."""

    device: str = setting("auto", "Where torch computes.", choices=("auto", "cpu", "cuda"))
    precision: str = setting(
        "auto", "auto is bf16 where the hardware has it, else fp32.", choices=("auto", "fp32", "bf16", "int8")
    )


@dataclass(frozen=True)
class TrainingSettings(Hardware):
    """The options of `train` that hold for any model. `ddirel train --help` describes each."""

    precision: str = setting("auto", "auto is bf16 where the hardware has it.", choices=("auto", "fp32", "bf16"))
    seed: int = setting(0, "The same seed gives the same model on one machine.", minimum=0, maximum=2**32 - 1)
    held_out: float = setting(
        0.1, "The share of documents that choose the epoch and threshold.", minimum=0.01, maximum=0.9
    )
    fraction: float = setting(1.0, "Learn from only this share of the other documents.", minimum=0.001, maximum=1)
    tagger: bool = setting(True, "Also train the tagger that finds mentions in raw text.")
    tagger_model: str | None = setting(None, "Which tagger; by default the one that suits the model.")
    forget: bool = setting(False, "With --from, learn the new corpus in full, at the cost of what the model knew.")
    distinct: bool = setting(False, "Never relate a thing to its own synonym, class or metabolite.")
    raw_threshold: float | None = setting(
        None,
        "The threshold for raw text without a subject, where relations are rarer than in the held-out documents.",
        minimum=0,
        maximum=1,
    )
    raw_label_threshold: tuple[str, ...] = setting((), "LABEL=PROBABILITY, a higher --raw-threshold for one label.")
    screen: float | None = setting(
        None,
        "Also train a quick first stage. For relations-only output, it skips sentences below this probability.",
        minimum=0,
        maximum=1,
    )
    scope: str | None = setting(None, "Overrides the schema's scope.", choices=("sentence", "window", "document"))
    sentences: str | None = setting(
        None, "Use the input's sentences where it gives them, or always find them.", choices=("given", "found")
    )
    max_distance: int | None = setting(None, "Overrides how many characters may part two mentions.", minimum=0)
    symmetric: tuple[str, ...] = setting((), "A label that has no direction, whatever the corpus suggests.")
    directed: tuple[str, ...] = setting((), "A label that has a direction, whatever the corpus suggests.")
    type_pair: tuple[str, ...] = setting((), "HEAD:TAIL, entity types that may be related; overrides those seen.")
    licence: str | None = setting(None, "The corpus's licence, for the model's card; known for public corpora.")


def parse_label_thresholds(written: Iterable[str]) -> dict[str, float]:
    try:
        return {label: float(probability) for label, probability in (item.rsplit("=", 1) for item in written)}
    except ValueError as error:
        raise SettingError("Write --raw-label-threshold as LABEL=PROBABILITY, for example advise=0.8.") from error
