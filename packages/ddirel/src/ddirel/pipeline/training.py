"""`train`: from a corpus to a calibrated model."""

import dataclasses
import logging
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from ddirel import hooks
from ddirel.corpus.reading import Corpus
from ddirel.corpus.split import content_digest, learnt_and_held_out
from ddirel.data.document import Document
from ddirel.data.provenance import code_digest, digest, files_digest
from ddirel.data.schema import Schema, Scope, infer_schema
from ddirel.knowledge.combined import Knowledge
from ddirel.models.builtin import DEFAULT_ENCODER, DEFAULT_MODEL
from ddirel.nn.hub import encoder_folder
from ddirel.pairs.calibration import Decider, held_out_f1
from ddirel.pairs.candidates import Candidates, find_candidates
from ddirel.pairs.protocol import Context, Task
from ddirel.pipeline.card import corpus_facts
from ddirel.pipeline.extractor import Extractor, load
from ddirel.pipeline.preparation import conform, linked
from ddirel.settings import FORMAT, TrainingSettings
from ontoembed import InputError, SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, take_options
from ontoembed.io.atomic import StrPath
from ontoembed.io.folders import library_versions

log = logging.getLogger(__name__)
_OF_SCHEMA = ("scope", "sentences", "max_distance", "symmetric", "directed", "type_pair")


def train(
    corpus: Corpus,
    model: str | None = None,
    ontology: StrPath | Sequence[StrPath] | Knowledge = (),
    output: StrPath | None = None,
    validation: Corpus | None = None,
    start: StrPath | None = None,
    checkpoints: StrPath | None = None,
    **options: Any,
) -> Extractor:
    """Train on a corpus, never on its test part, and save the model to `output` if that is given.

    `validation` replaces the documents that are held out. `start` is a saved model to go on from. An interrupted run
    resumes from the folder `checkpoints`, which by default lies beside `output`. `options` are the fields of
    `TrainingSettings` and of the model's settings.
    """
    general = build_settings(TrainingSettings, take_options(options, TrainingSettings), "train")
    if output:
        FORMAT.check_target(output)
    earlier = _earlier(start, general, model, ontology, options) if start else None
    chosen = hooks.registry.get("ddirel_models", earlier.info["model"] if earlier else model or DEFAULT_MODEL, "model")
    given = {name: value for name, value in options.items() if value is not None}
    settings = build_settings(
        chosen.settings, (earlier.info["settings"] if earlier else {}) | given, f"The model {chosen.name}"
    )
    encoder = getattr(settings, "encoder", DEFAULT_ENCODER)
    needed = [encoder_folder(encoder)] if not earlier and (general.tagger or hasattr(settings, "encoder")) else []

    learnt, held_out = learnt_and_held_out(corpus, validation, general)
    documents = learnt + held_out
    schema = earlier.schema if earlier else _schema(documents, general)
    log.info(f"{len(learnt):,} documents to learn from, {len(held_out):,} held out.\n{schema}")
    if not isinstance(ontology, Knowledge):
        ontology = Knowledge.open([ontology] if isinstance(ontology, str | os.PathLike) else ontology)
    context = Context(schema, earlier.context.knowledge if earlier else ontology, general.device, general.precision)
    candidates, facts = _candidates(documents, context)

    key = digest(
        content_digest(documents),
        len(learnt),
        chosen.name,
        settings,
        general,
        code_digest("ddirel"),
        [source.fingerprint for source in ontology.sources],
        files_digest([Path(start)] if start else needed),
    )
    root = Path(checkpoints) if checkpoints else Path(f"{Path(output).resolve()}.checkpoints") if output else None
    task = Task(context, candidates[: len(learnt)], candidates[len(learnt) :], general.seed, root and root / key)
    for name, part in (("to learn from", task.training), ("held out", task.held_out)):
        if not any(own.targets.any() for own in part):
            raise InputError(f"The documents {name} have no relation within reach. Annotate more, or widen the schema.")

    classifier = resolve(chosen.classifier).fit(task, settings, earlier.classifier if earlier else None)
    logits = classifier.predict(task.held_out)
    decider = Decider.fit(task.held_out, logits)
    f1, error = held_out_f1(task.held_out, logits), decider.calibration_error(task.held_out, logits)
    log.info(
        f"Held out: F1 {f1:.3f} at the threshold {decider.threshold}; calibration error {error['all']:.3f} "
        f"({error['likely']:.3f} among likely pairs)."
    )
    info = {
        "model": chosen.name,
        "settings": dataclasses.asdict(settings),
        "training": dataclasses.asdict(general),
        "corpus": corpus_facts(documents, general.licence, earlier.info["corpus"] if earlier else {}) | facts,
        "held_out": {"documents": len(held_out), "f1": f1, "calibration_error": error},
        "history": task.history,
        "versions": library_versions("ddirel", "numpy", "torch", "transformers"),
    }
    extractor = Extractor(context, classifier, decider, info)
    if general.tagger and (earlier is None or earlier.tagger):
        from ddirel.mentions.transformer.tagger import Tagger

        tagger = Tagger.fit(task.stage("tagger"), encoder, earlier.tagger if earlier else None)
        extractor.open_tagger = lambda: tagger
    if output:
        extractor.save(output)
    if root:
        _clear(root)
    return extractor


def _earlier(
    start: StrPath, general: TrainingSettings, model: str | None, ontology: object, options: dict[str, Any]
) -> Extractor:
    earlier = load(start, device=general.device, precision="fp32")
    fixed = {name: getattr(general, name) for name in _OF_SCHEMA} | {
        "ontology": ontology,
        "encoder": options.get("encoder"),
    }
    fixed["model"] = model not in (None, earlier.info["model"])
    if changed := [name for name, value in fixed.items() if value]:
        raise SettingError(f"Going on from {start} keeps its {changed[0]}. Leave that option out, or train anew.")
    return earlier


def _schema(documents: Sequence[Document], general: TrainingSettings) -> Schema:
    pairs = [(head, tail) for head, _, tail in (pair.partition(":") for pair in general.type_pair)]
    scope = cast(Scope | None, general.scope)
    return infer_schema(
        documents, scope, general.symmetric, general.directed, general.max_distance, pairs, general.sentences
    )


def _candidates(documents: Sequence[Document], context: Context) -> tuple[list[Candidates], dict[str, Any]]:
    """The documents' candidates, and the shares of linked mentions and of relations out of reach."""
    schema = context.schema
    documents = linked([conform(document, schema) for document in documents], schema, context.knowledge)
    if new := sorted({r.type for d in documents for r in d.relations or () if r.anchors} - set(schema.labels)):
        raise InputError(
            f"The model has no label {', '.join(new)}. To learn new labels, give its folder classifier/encoder as "
            "--encoder instead."
        )
    mentions = [mention for document in documents for mention in document.mentions or ()]
    shares = [sum(map(bool, source.link(mentions))) / len(mentions) for source in context.knowledge.sources]
    for source, share in zip(context.knowledge.sources, shares, strict=True):
        log.info(f"Linked {share:.1%} of {len(mentions):,} mentions to {source.description.partition(':')[0]}.")
    candidates = [find_candidates(document, schema) for document in documents]
    relations = sum(len(document.relations or ()) for document in documents)
    lost = sum(own.out_of_reach() for own in candidates) / relations
    pairs = sum(len(own.decisions) for own in candidates)
    log.info(f"{pairs:,} candidate pairs; {lost:.1%} of {relations:,} relations are out of reach.")
    return candidates, {"linked": shares, "out_of_reach": lost}


def _clear(root: Path) -> None:
    """Remove the checkpoints of this run and of abandoned ones, and nothing else."""
    for folder in root.glob("[0-9a-f]" * len(digest())):
        shutil.rmtree(folder, ignore_errors=True)
    if root.is_dir() and not any(root.iterdir()):
        root.rmdir()
