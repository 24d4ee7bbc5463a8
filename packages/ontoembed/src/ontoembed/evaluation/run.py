"""`evaluate`: splits an ontology, trains each method, and scores them beside other tools' vectors."""

import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ontoembed import hooks
from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, names_of
from ontoembed.embedding.importing import import_vectors
from ontoembed.embedding.model import Embedding, load
from ontoembed.embedding.search import gathered
from ontoembed.evaluation.concept_map import layout, mapped_rows
from ontoembed.evaluation.questions import Exam, rows_in
from ontoembed.evaluation.report import write_report
from ontoembed.evaluation.results import BASELINE, Evaluation, Result
from ontoembed.evaluation.split import Split, hold_out
from ontoembed.evaluation.split_files import read_split
from ontoembed.io.atomic import StrPath, check_writable
from ontoembed.methods.builtin import DEFAULT_METHOD
from ontoembed.methods.training import train
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.lookup import find_concepts
from ontoembed.ontology.model import Ontology
from ontoembed.readers.loading import load_ontology

log = logging.getLogger(__name__)


def evaluate(
    ontology: Ontology | StrPath,
    methods: str | Sequence[str] = (),
    vectors: Mapping[str, Embedding | StrPath] | None = None,
    *,
    split: Split | StrPath | None = None,
    pool: Iterable[str] | None = None,
    seed: int = 0,
    seeds: int = 1,
    report: StrPath | None = None,
    **options: Any,
) -> Evaluation:
    """Score `methods` and ready-made `vectors` (embeddings, model folders or files, by name), or the default.

    Each of `seeds` runs draws its own split, unless `split` gives one. Ready-made vectors may have seen any edge,
    so with them nothing is held out unless `split` says what they were trained without. `pool` lists the concepts
    that the distance tests draw from, `report` is an HTML file to write, and each of `options` goes to the methods
    that have such a setting.
    """
    if seeds < 1 or seed < 0:
        raise SettingError(f"seeds must be at least 1 and seed at least 0, not {seeds} and {seed}.")
    methods = [methods] if isinstance(methods, str) else methods or ([] if vectors else [DEFAULT_METHOD])
    settings = _settings_by_method(methods, options)
    if clash := {*settings, BASELINE} & {*(vectors or ())}:
        raise SettingError(f"The name '{clash.pop()}' is taken by a method. Give the vectors another, such as ./NAME.")
    if report is not None:
        check_writable(report)
    ontology = ontology if isinstance(ontology, Ontology) else load_ontology(ontology)
    if not len(ontology.edges):
        raise InputError("The ontology has no edges to compare vectors with. Give one that has is_a or other edges.")
    ready = {name: _opened(given) for name, given in (vectors or {}).items()}
    if split is None and ready:
        log.info("Nothing is held out, since the vectors may have seen every edge. For that, see --write-split.")
        split = Split.of_nothing(ontology)
    fixed = split if split is None or isinstance(split, Split) else read_split(ontology, split)
    if fixed and not np.array_equal(fixed.whole.edges, ontology.edges):
        raise SettingError("The split is of another ontology. Give the whole ontology that it was made from.")
    rows = None if pool is None else _pool_rows(ontology, pool)

    results = {name: Result(name) for name in [*settings, *ready, BASELINE]}
    for run in range(seed, seed + seeds):
        exam = Exam(fixed or hold_out(ontology, run), run, rows)
        if run == seed:
            first = exam.split
        for name in [*ready, *settings]:
            result = results[name]
            embedding = ready[name] if name in ready else _trained(exam.split.train, settings[name], run, result)
            log.info(f"Scoring {name}")
            exam.score(embedding, result)
            if report is not None and run == seed:
                mapped = gathered(embedding.vectors, rows_in(embedding, first, name)[mapped_rows(first)])
                result.positions = layout(mapped, embedding.metric)
            del embedding  # before the next one is trained
        results[BASELINE].add(exam.baseline())

    is_a = ontology.edges[first.hidden, 1] == 0
    held_out = {"parents": int(is_a.sum()), "relations": int((~is_a).sum()), "leaves": len(first.leaves)}
    scored = {name: result for name, result in results.items() if result.values}
    evaluation = Evaluation(ontology, list(range(seed, seed + seeds)), held_out, scored)
    if report is not None:
        write_report(evaluation, mapped_rows(first), report)
    return evaluation


def _settings_by_method(methods: Sequence[str], options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Checked now, so that a slip shows before the first method has trained."""
    given = {name: value for name, value in options.items() if value is not None}
    found = {}
    for name in methods:
        settings = hooks.registry.get("ontoembed_methods", name, "method").settings
        found[name] = {key: value for key, value in given.items() if key in names_of(settings)}
        build_settings(settings, found[name], f"The method {name}")
    if unused := set(given).difference(*found.values()):
        raise SettingError(f"No method that is evaluated has the setting {', '.join(sorted(unused))}. Leave it out.")
    return found


def _opened(vectors: Embedding | StrPath) -> Embedding:
    if isinstance(vectors, Embedding):
        return vectors
    return load(vectors) if Path(vectors).is_dir() else import_vectors(vectors)


def _pool_rows(ontology: Ontology, pool: Iterable[str]) -> Indices:
    rows = np.unique(find_concepts(ontology, pool))
    if len(rows) < 3:
        raise InputError(f"The pool has {len(rows)} concepts, too few to put in order. List at least 3.")
    return rows


def _trained(ontology: Ontology, options: Mapping[str, Any], seed: int, result: Result) -> Embedding:
    log.info(f"Training {result.name} with seed {seed}")
    resolve(hooks.methods()[result.name].fit)  # so that the first method is not charged for importing torch
    start = time.perf_counter()
    embedding = train(ontology, result.name, **options, seed=seed)
    result.add({"seconds": time.perf_counter() - start})
    return embedding
