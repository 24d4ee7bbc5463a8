"""`evaluate`: a model's scores on an annotated corpus."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ddirel.corpus.reading import Corpus
from ddirel.corpus.split import annotated
from ddirel.data.document import Document
from ddirel.pairs.scores import Comparison, measures, mention_counts, score
from ddirel.pipeline.extractor import Extractor, check_use, load
from ddirel.pipeline.preparation import conform
from ontoembed import InputError
from ontoembed.io.atomic import StrPath

log = logging.getLogger(__name__)


def evaluate(model: Extractor | StrPath, corpus: Corpus, part: str = "evaluation", **options: Any) -> dict[str, Any]:
    """Score a model on a corpus: on its test part, if it has one.

    The options are `min_probability`, `type_map` and `find_mentions`, as for `Extractor.stream`.
    """
    model = model if isinstance(model, Extractor) else load(model)
    return compare(model, annotated(corpus, part), **options)[0]


def compare(
    model: Extractor,
    documents: Sequence[Document],
    min_probability: float | None = None,
    type_map: Mapping[str, str] | None = None,
    find_mentions: bool = False,
) -> tuple[dict[str, Any], list[Comparison]]:
    """The scores, and each document's annotated and predicted relations. The options are as for prediction."""
    check_use(model.info, min_probability)
    gold = [conform(document, model.schema, type_map) for document in documents]
    by_concept = any(r.head not in r.head.mentions for document in gold for r in document.relations or ())
    if by_concept != (model.schema.scope == "document"):
        kinds = ("mentions", "concepts")
        raise InputError(f"The corpus relates {kinds[by_concept]}, and the model {kinds[not by_concept]}. Use another.")
    trained_on = set(model.info["corpus"]["fingerprints"])
    if seen := [document.id for document in gold if document.fingerprint in trained_on]:
        log.warning(
            f"{len(seen):,} of {len(gold):,} documents (such as {seen[0]}) were seen in training, so these scores are "
            "too high."
        )
    if find_mentions:
        predicted = list(model.relate(gold, min_probability, None, find_mentions=True, on_error=None))
        extra: dict[str, Any] = {"mentions": measures(map(mention_counts, gold, predicted))}
    else:
        _, candidates, logits = zip(*model.scored(gold), strict=True)
        predicted = [
            replace(own.document, relations=model.decider.relations(own, scores, min_probability))
            for own, scores in zip(candidates, logits, strict=True)
        ]
        extra = {
            "out_of_reach": sum(own.out_of_reach() for own in candidates) / sum(len(d.relations or ()) for d in gold),
            "calibration_error": model.decider.calibration_error(candidates, logits),
        }
    comparisons = [Comparison.of(*pair, model.schema.symmetric) for pair in zip(gold, predicted, strict=True)]
    return score(comparisons) | extra | {"seen_in_training": len(seen)}, comparisons
