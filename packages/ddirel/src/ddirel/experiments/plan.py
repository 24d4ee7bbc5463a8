"""The TOML file that describes an experiment."""

import itertools
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ddirel import hooks
from ddirel.knowledge.builtin import DEFAULT_SOURCE
from ddirel.knowledge.specification import Specification
from ddirel.models.builtin import DEFAULT_MODEL
from ddirel.settings import TrainingSettings
from ontoembed import Error, InputError
from ontoembed.core.settings import build_settings, names_of

_KEYS = {
    "corpus": str | list,
    "test": str | list,
    "seeds": int | list,
    "settings": dict,
    "variants": dict,
    "vary": dict,
}
_PATHS = {"encoder", "word_vectors", "parser", "wordnet", "text"}
"""The settings that may name a file or a folder."""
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
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}. Correct it.") from error
    for key, value in content.items():
        if key not in _KEYS:
            raise InputError(f"{path} has the unknown key '{key}'. Use {', '.join(_KEYS)}; settings go in [settings].")
        if not isinstance(value, _KEYS[key]):
            raise InputError(f"{path}: {key} cannot be {value!r}. See docs/experiments.md for an example.")
    if not content.get("corpus"):
        raise InputError(f'{path} names no corpus. Add a line such as corpus = "DDICorpus-2013.zip".')
    seeds = content.get("seeds", 3)
    seeds = range(seeds) if isinstance(seeds, int) else seeds
    named, axes = content.get("variants") or {"": {}}, {k: _listed(v) for k, v in content.get("vary", {}).items()}
    if not all(isinstance(table, dict) for table in named.values()):
        raise InputError(f"{path}: each variant is a table. Start it with a line such as [variants.small].")
    grid = list(itertools.islice(itertools.product(named, *axes.values()), _MOST_TRIALS + 1))
    if not 0 < len(grid) * len(seeds) <= _MOST_TRIALS or not all(isinstance(seed, int) and seed >= 0 for seed in seeds):
        raise InputError(f"{path} must ask for 1 to {_MOST_TRIALS:,} trials, with whole seeds. Check seeds and [vary].")
    variants = {}
    for own, *values in grid:
        varied = dict(zip(axes, values, strict=True))
        name = (
            " ".join(filter(None, [own, *(f"{key}={'none' if v in ('', []) else v}" for key, v in varied.items())]))
            or "default"
        )
        try:
            variants[name] = _variant(content.get("settings", {}) | named[own] | varied, base)
        except Error as error:
            raise InputError(f"{path}, variant '{name}': {error}") from error
    corpus, test = ([base / str(name) for name in _listed(content.get(key, []))] for key in ("corpus", "test"))
    return Plan(path.stem, corpus, test, list(dict.fromkeys(seeds)), variants)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _variant(table: dict[str, Any], base: Path) -> Variant:
    options: dict[str, Any] = {"tagger": False} | {key.replace("-", "_"): value for key, value in table.items()}
    model = hooks.registry.get("ddirel_models", str(options.pop("model", DEFAULT_MODEL)), "model")
    method = options.pop("method", None)
    ontology = tuple(_located(str(text), base, method) for text in _listed(options.pop("ontology", [])) if text)
    if "seed" in options:
        raise InputError("seed is set for all variants alike. Write seeds = [...] at the top.")
    for key in options.keys() & _PATHS:
        found = [str(base / x) if isinstance(x, str) and (base / x).exists() else x for x in _listed(options[key])]
        options[key] = found if isinstance(options[key], list) else found[0]
    general = names_of(TrainingSettings)
    build_settings(TrainingSettings, {key: options[key] for key in general if key in options}, "train")
    build_settings(model.settings, {k: v for k, v in options.items() if k not in general}, f"The model {model.name}")
    return Variant(model.name, ontology, options)


def _located(specification: str, base: Path, method: object) -> str:
    parsed = Specification.parse(specification)
    kind, argument, options = parsed.kind, parsed.argument, parsed.options
    if method and kind == DEFAULT_SOURCE:
        options.setdefault("method", [str(method)])
    if "with" in options:
        options["with"] = [str(base / name) for name in options["with"]]
    place = base / argument if (base / argument).exists() else argument
    return f"{kind}:{place}" + "".join(f",{name}={value}" for name, values in options.items() for value in values)
