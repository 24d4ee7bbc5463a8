"""`train`: from a corpus to a calibrated model."""

import dataclasses
import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ddirel.corpus.reading import Corpus
from ddirel.corpus.split import content_digest, in_fixed_order, read_and_split, read_examples
from ddirel.data.document import Document
from ddirel.data.logic import TRAINING_CODE, logic_digest, module_of
from ddirel.data.provenance import digest, files_digest
from ddirel.data.schema import Schema, Scope, annotated_qualifiers, infer_schema
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.protocol import Tagger, TaggerTask
from ddirel.nn.context import Context
from ddirel.pairs.calibration import Calibration, held_out_f1
from ddirel.pairs.candidates import Candidates
from ddirel.pairs.protocol import Classifier, Task
from ddirel.pairs.screen import Screen
from ddirel.pipeline.checkpoints import checkpoint_folder
from ddirel.pipeline.corrections import with_rehearsal
from ddirel.pipeline.extractor import Extractor
from ddirel.pipeline.info import ModelInfo, corpus_facts
from ddirel.pipeline.plan import TrainingPlan, make_plan
from ddirel.pipeline.preparation import conform, prepare_candidates
from ddirel.settings import FORMAT
from ontoembed import InputError, SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import merge_options
from ontoembed.io.atomic import StrPath
from ontoembed.io.folders import library_versions

log = logging.getLogger(__name__)


def train(
    corpus: Corpus,
    model: str | None = None,
    ontology: StrPath | Sequence[StrPath] | Knowledge = (),
    output: StrPath | None = None,
    validation: Corpus | None = None,
    start: StrPath | None = None,
    checkpoints: StrPath | None = None,
    *,
    settings: object = None,
    **options: Any,
) -> Extractor:
    """Train a model on a corpus, never on its test part.

    Args:
        corpus: Annotated files, folders, zips or documents. Those with only mentions teach only the tagger.
        model: The name of a relation model. By default onepass.
        ontology: Ontology files, saved embeddings or `PLUGIN:ARGUMENT`, as for `--ontology`.
        output: The folder to save the model to.
        validation: The documents that choose the epoch and threshold. By default a share of the corpus is held out.
        start: A saved model to go on from. It keeps what it knew, unless the setting `forget` is given.
        checkpoints: The folder from which an interrupted run resumes. By default it lies beside `output`.
        settings: A `TrainingSettings`, an instance of the model's or the tagger's settings class, or a list of them.
        **options: Single fields of those classes, such as `seed=1, epochs=3`. They win over `settings`.

    Returns:
        The trained model.
    """
    if output:
        FORMAT.check_target(output)
    plan = make_plan(model, start, bool(ontology), merge_options(settings, options))
    documents, training, held_out = _choose_documents(corpus, validation, plan)
    context = _make_context(documents, ontology, plan)
    log.info(f"{len(training):,} documents to learn from, {len(held_out):,} held out.\n{context.schema}")
    training = [conform(document, context.schema) for document in training]
    held_out = [conform(document, context.schema) for document in held_out]
    key = _checkpoint_key(training, held_out, context, plan)

    with checkpoint_folder(checkpoints, output, key) as folder:
        task = Task(
            context,
            _candidates(training, context),
            _candidates(held_out, context),
            plan.settings.seed,
            folder,
            correcting=plan.correcting,
        )
        _check_reach(task)
        facts = corpus_facts(documents, plan.settings.licence, plan.earlier.info if plan.earlier else None)
        facts |= _measure_coverage([*task.training, *task.held_out], context)
        screen = _fit_screen(task, plan)
        tagger = _fit_tagger(training, held_out, context, plan, folder)
        earlier = plan.earlier.classifier if plan.earlier else None
        classifier = resolve(plan.model.classifier).fit(task, plan.model_settings, earlier)
        calibration, scores = _calibrate(classifier, task, plan)
        info = _describe(plan, facts, scores, task.history)
        extractor = Extractor(context, classifier, calibration, info, (lambda: tagger) if tagger else None, screen)
        if output:
            extractor.save(output)
    return extractor


def _choose_documents(
    corpus: Corpus, validation: Corpus | None, plan: TrainingPlan
) -> tuple[list[Document], list[Document], list[Document]]:
    """All of the user's documents, those to learn from, and those to hold out."""
    for_tagger = plan.tagger is not None
    if plan.earlier is None or not plan.correcting:
        training, held_out = read_and_split(corpus, validation, plan.settings, for_tagger)
        return training + held_out, training, held_out
    corrections = in_fixed_order(read_examples(corpus, "training", for_tagger=for_tagger))
    training, held_out = with_rehearsal(corrections, plan.earlier, plan.settings.seed)
    return corrections, training, read_examples(validation, "validation") if validation else held_out


def _make_context(
    documents: Sequence[Document], ontology: StrPath | Sequence[StrPath] | Knowledge, plan: TrainingPlan
) -> Context:
    device, precision = plan.settings.device, plan.settings.precision
    if plan.earlier:
        return replace(plan.earlier.context, device=device, precision=precision)
    schema = _make_schema(documents, plan)
    if not isinstance(ontology, Knowledge):
        ontology = Knowledge.open([ontology] if isinstance(ontology, str | os.PathLike) else ontology)
    return Context(schema, ontology, device, precision)


def _make_schema(documents: Sequence[Document], plan: TrainingPlan) -> Schema:
    settings = plan.settings
    schema = infer_schema(
        documents,
        cast(Scope | None, settings.scope),
        settings.symmetric,
        settings.directed,
        settings.max_distance,
        [(head, tail) for head, _, tail in (pair.partition(":") for pair in settings.type_pair)],
        settings.sentences,
    )
    qualifiers = annotated_qualifiers(documents)
    if qualifiers and not plan.model.qualifiers:
        log.warning(f"The model {plan.model.name} does not learn the corpus's {', '.join(qualifiers)}.")
        qualifiers = ()
    return replace(schema, qualifiers=qualifiers, distinct=settings.distinct)


def _checkpoint_key(
    training: Sequence[Document], held_out: Sequence[Document], context: Context, plan: TrainingPlan
) -> str:
    """A hash of all that the result depends on."""
    return digest(
        content_digest(training),
        content_digest(held_out),
        plan.model.name,
        plan.model_settings,
        plan.tagger_settings,
        plan.settings,
        logic_digest(*TRAINING_CODE, module_of(plan.model.classifier)),
        [source.fingerprint for source in context.knowledge.sources],
        files_digest(plan.files),
    )


def _candidates(documents: Sequence[Document], context: Context) -> list[Candidates]:
    labels = {relation.type for document in documents for relation in document.affirmed if relation.anchors}
    if new := sorted(labels - set(context.schema.labels)):
        raise InputError(
            f"The model has no label {', '.join(new)}. To learn new labels, give its folder classifier/encoder as "
            "--encoder instead."
        )
    return prepare_candidates([document for document in documents if document.relations is not None], context)


def _check_reach(task: Task) -> None:
    for name, part in (("to learn from", task.training), ("held out", task.held_out)):
        if not task.correcting and not any(candidates.targets.any() for candidates in part):
            raise InputError(f"The documents {name} have no relation within reach. Annotate more, or widen the schema.")


def _measure_coverage(documents: Sequence[Candidates], context: Context) -> dict[str, Any]:
    """Report and return the shares of mentions that each source links, and of relations that are out of reach."""
    mentions = [mention for candidates in documents for mention in candidates.mentions]
    linked = [sum(map(bool, source.link(mentions))) / len(mentions) for source in context.knowledge.sources]
    for source, share in zip(context.knowledge.sources, linked, strict=True):
        log.info(f"Linked {share:.1%} of {len(mentions):,} mentions to {source.description.partition(':')[0]}.")
    relations = sum(len(candidates.document.affirmed) for candidates in documents)
    lost = sum(candidates.out_of_reach() for candidates in documents) / max(relations, 1)
    pairs = sum(len(candidates.decisions) for candidates in documents)
    log.info(f"{pairs:,} candidate pairs; {lost:.1%} of {relations:,} relations are out of reach.")
    return {"linked": linked, "out_of_reach": lost}


def _fit_screen(task: Task, plan: TrainingPlan) -> Screen | None:
    if not plan.settings.screen:
        return None
    if task.context.schema.scope != "sentence":
        raise SettingError("--screen skips single sentences, and this corpus's relations cross them. Leave it out.")
    return Screen.fit([candidates.document for candidates in task.training], plan.settings.screen)


def _fit_tagger(
    training: Sequence[Document],
    held_out: Sequence[Document],
    context: Context,
    plan: TrainingPlan,
    folder: Path | None,
) -> Tagger | None:
    if plan.tagger is None:
        return None
    earlier = plan.earlier.tagger if plan.earlier else None
    training = [document for document in training if not document.partial]
    if not training:
        if earlier is None:
            raise InputError("No document has all its mentions marked, so a tagger cannot learn. Use --no-tagger.")
        return earlier
    task = TaggerTask(
        context,
        training,
        [document for document in held_out if not document.partial],
        plan.settings.seed,
        folder and folder / "tagger",
        correcting=plan.correcting,
    )
    tagger: Tagger = resolve(plan.tagger.tagger).fit(task, plan.tagger_settings, earlier)
    return tagger


def _calibrate(classifier: Classifier, task: Task, plan: TrainingPlan) -> tuple[Calibration, dict[str, Any]]:
    """The calibration, and the held-out scores. Corrections are too few and too odd to choose a threshold by."""
    if plan.earlier and plan.correcting:
        return plan.earlier.calibration, plan.earlier.info.held_out
    logits = classifier.predict(task.held_out)
    calibration = Calibration.fit(task.held_out, logits)
    f1, error = held_out_f1(task.held_out, logits), calibration.error(task.held_out, logits)
    log.info(
        f"Held out: F1 {f1:.3f} at the threshold {calibration.threshold}; calibration error {error['all']:.3f} "
        f"({error['likely']:.3f} among likely pairs)."
    )
    return calibration, {"documents": len(task.held_out), "f1": f1, "calibration_error": error}


def _describe(
    plan: TrainingPlan, corpus: dict[str, Any], held_out: dict[str, Any], history: list[dict[str, float]]
) -> ModelInfo:
    return ModelInfo(
        model=plan.model.name,
        settings=dataclasses.asdict(plan.model_settings),
        training=dataclasses.asdict(plan.settings),
        corpus=corpus,
        held_out=held_out,
        history=history,
        versions=library_versions("ddirel", "numpy", "torch", "transformers"),
        tagger={"name": plan.tagger.name, "settings": dataclasses.asdict(plan.tagger_settings)}
        if plan.tagger
        else None,
    )
