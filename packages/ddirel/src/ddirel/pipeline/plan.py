"""What `train` is to make: which model and tagger, with which settings, from which earlier model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ddirel import hooks
from ddirel.mentions.builtin import DEFAULT_TAGGER
from ddirel.models.builtin import DEFAULT_MODEL
from ddirel.pipeline.extractor import Extractor
from ddirel.pipeline.loading import load
from ddirel.settings import TrainingSettings, parse_label_thresholds
from ontoembed import SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, names_of
from ontoembed.io.atomic import StrPath

_FIXED_SETTINGS = ("scope", "sentences", "max_distance", "symmetric", "directed", "type_pair", "distinct")


@dataclass(frozen=True)
class TrainingPlan:
    settings: TrainingSettings
    model: hooks.Model
    model_settings: Any
    tagger: hooks.TaggerModel | None
    tagger_settings: Any
    earlier: Extractor | None
    files: list[Path]
    """What the networks start from: an earlier model, or pretrained files."""

    @property
    def correcting(self) -> bool:
        return self.earlier is not None and not self.settings.forget


def make_plan(model: str | None, start: StrPath | None, has_ontology: bool, options: Mapping[str, Any]) -> TrainingPlan:
    """Deal out the options, check them, and fetch what is needed, so that a mistake shows before any work."""
    settings = build_settings(TrainingSettings, _fields_of(TrainingSettings, options), "train")
    options = {name: value for name, value in options.items() if name not in names_of(TrainingSettings)}
    parse_label_thresholds(settings.raw_label_threshold)
    earlier = load(start, device=settings.device, precision="fp32") if start else None
    if earlier:
        _check_unchanged(earlier, settings, model, has_ontology, options)
        if settings.raw_threshold is None and not settings.raw_label_threshold:
            before = earlier.info.training
            by_label = tuple(before.get("raw_label_threshold", ()))
            settings = replace(settings, raw_threshold=before.get("raw_threshold"), raw_label_threshold=by_label)
    elif settings.forget:
        raise SettingError("--forget is for going on from a model. Give that with --from, or leave the option out.")
    chosen = hooks.registry.get(hooks.Model, earlier.info.model if earlier else model or DEFAULT_MODEL)
    tagger, tagger_settings = _plan_tagger(chosen, settings, earlier, options)
    only_the_taggers = set(names_of(tagger.settings) if tagger else ()) - set(names_of(chosen.settings))
    values = {name: value for name, value in options.items() if name not in only_the_taggers}
    if earlier:
        values = earlier.info.settings | {"epochs": None} | values  # that number suited the first corpus
    model_settings: Any = build_settings(chosen.settings, values, f"The model {chosen.name}")
    files = [Path(start)] if start else [*_fetch(chosen, model_settings), *_fetch(tagger, tagger_settings)]
    return TrainingPlan(settings, chosen, model_settings, tagger, tagger_settings, earlier, list(dict.fromkeys(files)))


def _plan_tagger(
    model: hooks.Model, settings: TrainingSettings, earlier: Extractor | None, options: Mapping[str, Any]
) -> tuple[hooks.TaggerModel | None, Any]:
    """The tagger, if there is to be one, and its settings."""
    name, values = settings.tagger_model or model.tagger or DEFAULT_TAGGER, {}
    if not settings.tagger:
        return None, None
    if earlier:
        if not earlier.info.tagger:
            return None, None
        name, values = earlier.info.tagger["name"], earlier.info.tagger["settings"] | {"tagger_epochs": None}
    tagger = hooks.registry.get(hooks.TaggerModel, name)
    return tagger, build_settings(tagger.settings, values | _fields_of(tagger.settings, options), f"The tagger {name}")


def _fields_of(settings: type, options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names_of(settings)}


def _check_unchanged(
    earlier: Extractor, settings: TrainingSettings, model: str | None, has_ontology: bool, options: Mapping[str, Any]
) -> None:
    earlier_tagger = earlier.info.tagger["name"] if earlier.info.tagger else None
    changes = {name: getattr(settings, name) for name in _FIXED_SETTINGS} | {
        "ontology": has_ontology,
        "encoder": options.get("encoder"),
        "model": model not in (None, earlier.info.model),
        "tagger": settings.tagger_model not in (None, earlier_tagger),
    }
    if changed := [name for name, value in changes.items() if value]:
        raise SettingError(f"Going on from a model keeps its {changed[0]}. Leave that option out, or train anew.")


def _fetch(plugin: hooks.Model | hooks.TaggerModel | None, settings: Any) -> list[Path]:
    return list(resolve(plugin.resources)(settings)) if plugin and plugin.resources else []
