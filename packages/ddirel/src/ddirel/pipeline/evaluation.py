"""`evaluate`: a model's scores on an annotated corpus."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ddirel.corpus.reading import Corpus
from ddirel.corpus.split import annotated
from ddirel.data.document import Document, Entity
from ddirel.mentions.scores import measures, mention_counts
from ddirel.pairs.scores import Comparison, Scores, annotated_concepts, as_annotated, score
from ddirel.pipeline.extractor import Extractor, check_use
from ddirel.pipeline.loading import load
from ddirel.pipeline.preparation import conform
from ontoembed import InputError
from ontoembed.io.atomic import StrPath

log = logging.getLogger(__name__)
_FEWEST_CONCEPTS_FOUND = 0.5


def evaluate(
    model: Extractor | StrPath,
    corpus: Corpus,
    part: str = "evaluation",
    *,
    min_probability: float | None = None,
    type_map: Mapping[str, str] | None = None,
    find_mentions: bool = False,
) -> Scores:
    """Score a model on an annotated corpus.

    Args:
        model: A trained model, or its folder.
        corpus: Annotated files, folders, zips or documents.
        part: train, dev, test or all. By default the test part, if the corpus has one.
        min_probability: Replaces the threshold that training chose.
        type_map: Renames entity types to the model's. Mentions of a type that is mapped to "-" are left out.
        find_mentions: Start from raw text. A relation is then right only if both its spans are exact.

    Returns:
        Precision, recall and F1, in all and by label and source.
    """
    model = model if isinstance(model, Extractor) else load(model)
    return compare(model, annotated(corpus, part), min_probability, type_map, find_mentions)[0]


def compare(
    model: Extractor,
    documents: Sequence[Document],
    min_probability: float | None = None,
    type_map: Mapping[str, str] | None = None,
    find_mentions: bool = False,
) -> tuple[Scores, list[Comparison]]:
    """The scores, and each document's annotated and predicted relations. The options are those of `evaluate`."""
    check_use(model.info, min_probability)
    gold = [conform(document, model.schema, type_map) for document in documents]
    _check_same_kind(gold, model)
    trained_on = set(model.info.corpus["fingerprints"])
    if seen := [document.id for document in gold if document.fingerprint in trained_on]:
        log.warning(
            f"{len(seen):,} of {len(gold):,} documents (such as {seen[0]}) were seen in training, so these scores are "
            "too high."
        )
    further: dict[str, Any]
    if find_mentions:
        predicted = list(model.relate(gold, min_probability, find_mentions=True))
        _check_concepts_found(gold, predicted)
        further = {"mentions": measures(map(mention_counts, gold, predicted))}
    else:
        _, candidates, logits = zip(*model.scored(gold), strict=True)
        gold = [document.document for document in candidates]
        predicted = [
            replace(document.document, relations=model.decide(document, scores, min_probability))
            for document, scores in zip(candidates, logits, strict=True)
        ]
        out_of_reach = sum(document.out_of_reach() for document in candidates)
        further = {
            "out_of_reach": out_of_reach / sum(len(document.affirmed) for document in gold),
            "calibration_error": model.calibration.error(candidates, logits),
        }
    comparisons = [Comparison.of(*pair, model.schema.symmetric) for pair in zip(gold, predicted, strict=True)]
    return replace(score(comparisons), seen_in_training=len(seen), **further), comparisons


def _check_same_kind(gold: Sequence[Document], model: Extractor) -> None:
    by_concept = any(isinstance(relation.head, Entity) for document in gold for relation in document.affirmed)
    if by_concept and model.schema.scope != "document":
        raise InputError("The corpus relates concepts, and the model mentions. Use another.")
    if not by_concept and model.schema.scope == "document":
        raise InputError("The corpus relates mentions, and the model concepts. Use another.")


def _check_concepts_found(gold: Sequence[Document], predicted: Sequence[Document]) -> None:
    """Relations between concepts are compared by id, so the model's ontologies must give the corpus's ids."""
    wanted, matched = [], 0
    for annotations, prediction in zip(gold, predicted, strict=True):
        ids = annotated_concepts(annotations)
        wanted += ids
        matched += len({as_annotated(entity.id, ids) for entity in prediction.entities}.intersection(ids))
    if matched >= _FEWEST_CONCEPTS_FOUND * len(wanted):
        return
    reason = (
        f"The corpus relates concepts by ids such as {wanted[0]}, and from raw text the model finds {matched:,} of "
        f"those {len(wanted):,}. Train with an --ontology that has these ids, or leave out --find-mentions."
    )
    if not matched:
        raise InputError(reason)
    log.warning(reason)
