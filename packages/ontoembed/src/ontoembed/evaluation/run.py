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
from ontoembed.core.settings import build_settings, merge_options, names_of
from ontoembed.embedding.importing import import_vectors
from ontoembed.embedding.model import Embedding, load
from ontoembed.embedding.search import gathered
from ontoembed.evaluation.concept_map import draw_map, mapped_rows
from ontoembed.evaluation.later_release import split_by_release
from ontoembed.evaluation.questions import QuestionSet, rows_in
from ontoembed.evaluation.report import check_report_path, write_report
from ontoembed.evaluation.results import BASELINE, Evaluation, Result
from ontoembed.evaluation.split import Split, hold_out
from ontoembed.evaluation.split_files import read_split
from ontoembed.io.atomic import StrPath
from ontoembed.io.protection import protect_inputs
from ontoembed.methods.builtin import DEFAULT_METHOD
from ontoembed.methods.training import OntologyInput, method_of_settings, open_ontology, take_reader_options, train
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.lookup import find_concepts
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)


@protect_inputs()
def evaluate(
    ontology: OntologyInput,
    methods: str | Sequence[str] = (),
    vectors: Mapping[str, Embedding | StrPath] | None = None,
    *,
    later: OntologyInput | None = None,
    split: Split | StrPath | None = None,
    pool: Iterable[str] | None = None,
    dim: int | None = None,
    seed: int = 0,
    seeds: int = 1,
    report: StrPath | None = None,
    settings: object = None,
    **options: Any,
) -> Evaluation:
    """Score methods and ready-made vectors on one ontology.

    Args:
        ontology: An `Ontology`, or what `load_ontology` takes.
        methods: The names of the methods to train. With none and no `vectors`, the one that `settings` is for, or the
            default method.
        vectors: Embeddings, model folders or files of vectors, by the name to show. They may have seen any edge, so
            with them nothing is held out unless `split` or `later` is given.
        later: A later release. The methods train on all of `ontology`, and the answers are what that release added.
        split: What `hold_out` gave, or the folder that `write_split` wrote. By default each seed draws its own.
        pool: The concepts that the distance tests draw from. By default, all.
        dim: The length of the methods' vectors.
        seed: The first seed.
        seeds: How many times to split, train and score.
        report: An HTML file to write, with charts and a map.
        settings: A method's settings as an object, such as `OlivSettings(hops=3)`.
        **options: Single settings of the readers or the methods. Each goes to all the methods that have it.

    Returns:
        The figures of each method and of each of the vectors.
    """
    if seeds < 1 or seed < 0:
        raise SettingError(f"seeds must be at least 1 and seed at least 0, not {seeds} and {seed}.")
    if later is not None and split is not None:
        raise SettingError("A later release and a split each say what the answers are. Give one of the two.")
    names = [methods] if isinstance(methods, str) else list(methods)
    if not names and not vectors:
        names = [method_of_settings(settings) or DEFAULT_METHOD]
    chosen = [hooks.registry.get(hooks.Method, name) for name in names]
    options = merge_options(settings, {"dim": dim, **options})
    seed = seed or options.get("seed", 0)
    reader_options = take_reader_options(options, chosen)
    options_by_method = _share_options(chosen, options)
    if clash := {*names, BASELINE} & {*(vectors or ())}:
        raise SettingError(f"The name '{clash.pop()}' is taken by a method. Give the vectors another, such as ./NAME.")
    if report is not None:
        check_report_path(report)

    ontology = open_ontology(ontology, reader_options)
    if not len(ontology.edges):
        raise InputError("The ontology has no edges to compare vectors with. Give one that has is_a or other edges.")
    ready = {name: _open_vectors(given) for name, given in (vectors or {}).items()}
    later_release = None if later is None else open_ontology(later, reader_options)
    fixed = _fixed_split(ontology, split, later_release, bool(ready))
    pool_rows = None if pool is None else _pool_rows(ontology, pool)
    first = fixed or hold_out(ontology, seed)

    results = {name: Result(name) for name in [*names, *ready, BASELINE]}
    for run in range(seed, seed + seeds):
        questions = QuestionSet(first if fixed or run == seed else hold_out(ontology, run), run, pool_rows)
        _score_all(questions, ready, options_by_method, results, with_map=report is not None and run == seed)
    evaluation = Evaluation(
        ontology,
        list(range(seed, seed + seeds)),
        first.counts(),
        {name: result for name, result in results.items() if result.values},
        later_release.info.get("sources", []) if later_release else None,
    )
    if report is not None:
        write_report(evaluation, mapped_rows(first), report)
    return evaluation


def _share_options(methods: Sequence[hooks.Method], options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Each method's options. They are checked now, so that a slip shows before the first method has trained."""
    by_method = {}
    for method in methods:
        by_method[method.name] = {name: value for name, value in options.items() if name in names_of(method.settings)}
        build_settings(method.settings, by_method[method.name], f"The method {method.name}")
    if unused := set(options).difference(*by_method.values()):
        raise SettingError(f"No method that is evaluated has the setting {', '.join(sorted(unused))}. Leave it out.")
    return by_method


def _open_vectors(vectors: Embedding | StrPath) -> Embedding:
    if isinstance(vectors, Embedding):
        return vectors
    return load(vectors) if Path(vectors).is_dir() else import_vectors(vectors)


def _fixed_split(
    ontology: Ontology, split: Split | StrPath | None, later: Ontology | None, has_ready_vectors: bool
) -> Split | None:
    """The split that all seeds share, if they do."""
    if later is not None:
        return split_by_release(ontology, later)
    if isinstance(split, Split):
        if not np.array_equal(split.whole.edges, ontology.edges):
            raise SettingError("The split is of another ontology. Give the whole ontology that it was made from.")
        return split
    if split is not None:
        return read_split(ontology, split)
    if has_ready_vectors:
        log.info("Nothing is held out, since the vectors may have seen every edge. For that, see --write-split.")
        return Split.of_nothing(ontology)
    return None


def _pool_rows(ontology: Ontology, pool: Iterable[str]) -> Indices:
    rows = np.unique(find_concepts(ontology, pool))
    if len(rows) < 3:
        raise InputError(f"The pool has {len(rows)} concepts, too few to put in order. List at least 3.")
    return rows


def _score_all(
    questions: QuestionSet,
    ready: Mapping[str, Embedding],
    options_by_method: Mapping[str, Mapping[str, Any]],
    results: Mapping[str, Result],
    with_map: bool,
) -> None:
    """Add one seed's figures to the results."""
    split = questions.split
    for name in [*ready, *options_by_method]:
        result = results[name]
        embedding = ready[name] if name in ready else _train_timed(questions, options_by_method[name], result)
        log.info(f"Scoring {name}")
        questions.score(embedding, result)
        if name not in ready:
            questions.score_suggestions(embedding, result)
        if with_map:
            rows = rows_in(embedding, split, name)[mapped_rows(split)]
            result.map = draw_map(gathered(embedding.vectors, rows), embedding.metric)
        del embedding  # before the next one is trained
    results[BASELINE].add(questions.baseline())


def _train_timed(questions: QuestionSet, options: Mapping[str, Any], result: Result) -> Embedding:
    log.info(f"Training {result.name} with seed {questions.seed}")
    ontology = questions.split.train
    resolve(hooks.methods()[result.name].fit)  # so that the first method is not charged for importing torch
    start = time.perf_counter()
    embedding = train(ontology, result.name, **{**options, "seed": questions.seed})
    result.add({"seconds": time.perf_counter() - start})
    return embedding
