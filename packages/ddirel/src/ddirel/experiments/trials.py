"""One trial: a variant trained with one seed and scored. Its result is kept, and its model is not."""

import dataclasses
import json
import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ddirel.corpus.split import content_digest
from ddirel.data.document import Document, Relation
from ddirel.data.logic import TRAINING_CODE, logic_digest, module_of
from ddirel.data.provenance import digest, files_digest
from ddirel.experiments.plan import Variant
from ddirel.knowledge.combined import Knowledge
from ddirel.pairs.scores import Comparison, PairKey
from ddirel.pipeline.evaluation import compare
from ddirel.pipeline.plan import make_plan
from ddirel.pipeline.training import train
from ontoembed import Error
from ontoembed.io.atomic import replace_file

log = logging.getLogger(__name__)
Trial = tuple[Variant, int]
"""With its seed."""


class TrialRunner:
    """Runs trials on one training and test set, and keeps their results in `folder`."""

    def __init__(self, training: Sequence[Document], test: Sequence[Document], folder: Path) -> None:
        self._training, self._test, self._folder = training, test, folder
        self._inputs = [content_digest(training), content_digest(test)]
        self._knowledge: dict[tuple[str, ...], Knowledge] = {}

    def __call__(self, trial: Trial) -> dict[str, Any]:
        """The trial's result: an earlier one if nothing has changed since, and with an `error` if it fails."""
        variant, seed = trial
        try:
            if variant.ontology not in self._knowledge:
                self._knowledge = {variant.ontology: Knowledge.open(variant.ontology)}
            path = self._folder / f"{self._key(variant, seed)}.json"
            with suppress(FileNotFoundError, ValueError):
                result: dict[str, Any] = json.loads(path.read_bytes())
                log.info("Finished earlier; not repeated.")
                return result
            content = json.dumps(self._run(variant, seed, path.with_suffix(".checkpoints")))
            with replace_file(path) as staged:
                staged.write_text(content, encoding="utf-8")
            return dict(json.loads(content))
        except Exception as error:  # a plugin's model may fail in any way, and the other trials must go on
            message = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
            log.warning(f"A trial with seed {seed} failed: {message}")
            return {"seed": seed, "error": message}

    def _key(self, variant: Variant, seed: int) -> str:
        """A hash of all that decides the result."""
        plan = make_plan(variant.model, None, bool(variant.ontology), variant.options)
        settings = dataclasses.asdict(plan.model_settings)
        values = [item for value in settings.values() for item in (value if isinstance(value, tuple) else [value])]
        paths = [Path(value) for value in values if isinstance(value, str)]
        files = dict.fromkeys([*plan.files, *(path for path in paths if path.is_absolute() and path.exists())])
        sources = self._knowledge[variant.ontology].sources
        modules = [module_of(plan.model.classifier), *(type(source).__module__ for source in sources)]
        return digest(
            [self._inputs, files_digest(files), [source.fingerprint for source in sources]],
            [plan.model.name, settings, plan.settings, seed],
            logic_digest(*TRAINING_CODE, *modules),
        )

    def _run(self, variant: Variant, seed: int, checkpoints: Path) -> dict[str, Any]:
        started = time.monotonic()
        knowledge = self._knowledge[variant.ontology]
        model = train(self._training, variant.model, knowledge, checkpoints=checkpoints, seed=seed, **variant.options)
        seconds = time.monotonic() - started
        scores, comparisons = compare(model, self._test)
        return {
            "seed": seed,
            "seconds": seconds,
            "scores": scores,
            "held_out_f1": model.info.held_out["f1"],
            "history": model.info.history,
        } | per_document(comparisons)


def per_document(comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """What the significance test and the error analysis need of a trial."""
    return {
        "counts": [comparison.counts() for comparison in comparisons],
        "annotated": [_answers(comparison.gold) for comparison in comparisons],
        "predicted": [_answers(comparison.predicted) for comparison in comparisons],
    }


def _answers(facts: Mapping[tuple[PairKey, str], Relation]) -> dict[str, dict[str, Any]]:
    """For each related pair of a document, its `labels` and the `spans` to show."""
    answers: dict[str, dict[str, Any]] = {}
    for (pair, label), relation in sorted(facts.items(), key=lambda item: item[0]):
        if anchors := relation.anchors:
            spans = [mention.spans for mention in anchors]
            answer = answers.setdefault(str(sorted(pair)), {"labels": [], "spans": spans})
            answer["labels"].append(label if list(pair) == sorted(pair) else f"{label} (reversed)")
    return answers
