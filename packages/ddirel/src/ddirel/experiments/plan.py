"""The TOML file that describes an experiment."""

import itertools
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ddirel import hooks
from ddirel.knowledge.specification import Specification
from ddirel.models.builtin import DEFAULT_MODEL
from ddirel.settings import TrainingSettings
from ontoembed import Error, InputError
from ontoembed.core.settings import build_settings, names_of, path_names_of
from ontoembed.io.input_file import InputFile

_KEYS = {
    "corpus": str | list,
    "test": str | list,
    "seeds": int | list,
    "settings": dict,
    "variants": dict,
    "vary": dict,
}
_MOST_TRIALS = 10_000


@dataclass(frozen=True)
class Variant:
    model: str
    ontology: tuple[str, ...]
    options: dict[str, Any]


@dataclass(frozen=True)
class Plan:
    name: str
    corpus: list[Path]
    test: list[Path]
    """Empty where the corpus's own test part is meant."""
    seeds: list[int]
    variants: dict[str, Variant]


def read_plan(path: Path, data: Path | None = None) -> Plan:
    """Read and check an experiment file. Paths in it start from `data`, or else from its own folder."""
    base = (data or path.parent).absolute()
    content = _read_toml(path)
    seeds = content.get("seeds", 3)
    seeds = range(seeds) if isinstance(seeds, int) else seeds
    tables = content.get("variants") or {"": {}}
    if not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(f"{path}: each variant is a table. Start it with a line such as [variants.small].")
    axes = {setting: _as_list(values) for setting, values in content.get("vary", {}).items()}
    grid = list(itertools.islice(itertools.product(tables, *axes.values()), _MOST_TRIALS + 1))
    if not 0 < len(grid) * len(seeds) <= _MOST_TRIALS or not all(isinstance(seed, int) and seed >= 0 for seed in seeds):
        raise InputError(f"{path} must ask for 1 to {_MOST_TRIALS:,} trials, with whole seeds. Check seeds and [vary].")
    variants = {}
    for table_name, *values in grid:
        varied = dict(zip(axes, values, strict=True))
        name = _variant_name(table_name, varied)
        try:
            variants[name] = _make_variant(content.get("settings", {}) | tables[table_name] | varied, base)
        except Error as error:
            raise InputError(f"{path}, variant '{name}': {error}") from error
    corpus, test = ([base / str(name) for name in _as_list(content.get(key, []))] for key in ("corpus", "test"))
    return Plan(path.stem, corpus, test, list(dict.fromkeys(seeds)), variants)


def _read_toml(path: Path) -> dict[str, Any]:
    with InputFile(path).text() as stream:
        text = stream.read()
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML: {error}. Correct it.") from error
    for key, value in content.items():
        if key not in _KEYS:
            raise InputError(f"{path} has the unknown key '{key}'. Use {', '.join(_KEYS)}; settings go in [settings].")
        if not isinstance(value, _KEYS[key]):
            raise InputError(f"{path}: {key} cannot be {value!r}. See docs/experiments.md for an example.")
    if not content.get("corpus"):
        raise InputError(f'{path} names no corpus. Add a line such as corpus = "DDICorpus-2013.zip".')
    return content


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _variant_name(table_name: str, varied: dict[str, Any]) -> str:
    choices = [f"{setting}={'none' if value in ('', []) else value}" for setting, value in varied.items()]
    return " ".join([table_name, *choices]).strip() or "default"


def _make_variant(table: dict[str, Any], base: Path) -> Variant:
    options: dict[str, Any] = {"tagger": False} | {key.replace("-", "_"): value for key, value in table.items()}
    model = hooks.registry.get(hooks.Model, str(options.pop("model", DEFAULT_MODEL)))
    method = options.pop("method", None)
    ontology = tuple(_specify(str(text), base, method) for text in _as_list(options.pop("ontology", [])) if text)
    if "seed" in options:
        raise InputError("seed is set for all variants alike. Write seeds = [...] at the top.")
    for name in options.keys() & path_names_of(model.settings):
        value = options[name]
        options[name] = [_locate(item, base) for item in value] if isinstance(value, list) else _locate(value, base)
    of_training = {name: value for name, value in options.items() if name in names_of(TrainingSettings)}
    of_model = {name: value for name, value in options.items() if name not in of_training}
    build_settings(TrainingSettings, of_training, "train")
    build_settings(model.settings, of_model, f"The model {model.name}")
    return Variant(model.name, ontology, options)


def _locate(value: Any, base: Path) -> Any:
    """A name that is no file there may be one on a model hub."""
    return str(base / value) if isinstance(value, str) and (base / value).exists() else value


def _specify(text: str, base: Path, method: object) -> str:
    specification = Specification.parse(text).relative_to(base)
    if method and specification.takes("method") and "method" not in specification.options:
        specification = replace(specification, options=specification.options | {"method": [str(method)]})
    return str(specification)
