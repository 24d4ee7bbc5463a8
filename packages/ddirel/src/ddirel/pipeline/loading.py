"""Opens a saved model."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ddirel import hooks
from ddirel.data.schema import Schema
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.builtin import TRANSFORMER_TAGGER
from ddirel.mentions.protocol import Tagger
from ddirel.nn.context import Context
from ddirel.pairs.calibration import Calibration
from ddirel.pairs.screen import Screen
from ddirel.pipeline.extractor import SCREEN_FILE, Extractor
from ddirel.pipeline.info import ModelInfo
from ddirel.settings import FORMAT, Hardware
from ontoembed import InputError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, names_of
from ontoembed.io.atomic import StrPath


def load(folder: StrPath, *, device: str | None = None, precision: str | None = None) -> Extractor:
    """Open a saved model.

    Args:
        folder: The model's folder.
        device: Where it computes: auto (the default), cpu or cuda.
        precision: The number format: auto (the default), fp32, bf16 or int8.
    """
    manifest, path = FORMAT.read(folder), Path(folder).resolve()
    hardware = build_settings(Hardware, {"device": device, "precision": precision}, "Loading")
    if "tagger" in manifest["files"]:  # so release 0.1 lists its tagger, which was of one kind
        manifest.setdefault("tagger", {"name": TRANSFORMER_TAGGER, "settings": {}})
    try:
        schema, calibration = Schema.from_json(manifest["schema"]), Calibration(**manifest["decider"])
        info = ModelInfo(**{name: manifest[name] for name in names_of(ModelInfo) if name in manifest})
        kinds = manifest["knowledge"]
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder} is damaged ({error!r}). Copy the model again, or retrain.") from error
    model = hooks.registry.get(hooks.Model, info.model)
    context = Context(schema, Knowledge.load(path / "knowledge", kinds), hardware.device, hardware.precision)
    settings: Any = build_settings(model.settings, info.settings, f"The model {model.name}")
    classifier = resolve(model.classifier).load(path / "classifier", context, settings)
    open_tagger = partial(_load_tagger, path / "tagger", context, **info.tagger) if info.tagger else None
    screen = Screen.load(path / SCREEN_FILE, info.training["screen"]) if info.training.get("screen") else None
    return Extractor(context, classifier, calibration, info, open_tagger, screen)


def _load_tagger(folder: Path, context: Context, name: str, settings: Mapping[str, Any]) -> Tagger:
    model = hooks.registry.get(hooks.TaggerModel, name)
    tagger: Tagger = resolve(model.tagger).load(
        folder, context, build_settings(model.settings, settings, f"The tagger {name}")
    )
    return tagger


def load_knowledge(folder: StrPath) -> Knowledge:
    """The ontologies of a saved model, without its networks."""
    return Knowledge.load(Path(folder).resolve() / "knowledge", FORMAT.read(folder)["knowledge"])
