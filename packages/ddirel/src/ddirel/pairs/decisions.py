"""From a document's logits to its relations, with their direction, roles and change."""

from dataclasses import replace

import numpy as np

from ddirel.data.document import Relation
from ddirel.data.schema import CHANGES, PRECIPITANTS
from ddirel.pairs.calibration import Calibration, allowed_odds, softmax
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Floats

_NEGATION_THRESHOLD = 0.5


def decide_relations(
    candidates: Candidates,
    logits: Floats,
    calibration: Calibration,
    threshold: float | None = None,
    negated: bool = False,
) -> tuple[Relation, ...]:
    """The relations of one document. With `negated`, also those that the text denies."""
    if not len(candidates.pairs):
        return ()
    odds, best_pairs = allowed_odds(candidates, logits)
    probabilities = calibration.probabilities(odds)
    related = probabilities[:, 1:].max(axis=1) >= (calibration.threshold if threshold is None else threshold)
    denied = np.zeros_like(related)
    if negated:
        denials = softmax(logits[:, candidates.schema.qualifier_columns["negated"]])
        denials *= probabilities[:, :1]
        denied = ~related & (denials[:, 1:].sum(axis=1) >= max(_NEGATION_THRESHOLD, threshold or 0))
        probabilities[denied] = denials[denied]
    relations: list[Relation] = []
    for row in np.flatnonzero(related | denied).tolist():
        for relation in _relations_of(candidates, row, best_pairs[row], probabilities[row]):
            if denied[row]:
                relation = replace(relation, negated=True, probability=min(float(probabilities[row, 1:].sum()), 1))
            else:
                relation = _qualify(relation, candidates, row, logits)
            relations.append(replace(relation, id=f"R{len(relations) + 1}"))
    return tuple(relations)


def _relations_of(candidates: Candidates, decision: int, best_pair: int, probabilities: Floats) -> list[Relation]:
    """A relation for each label of the decision's most probable outcome."""
    schema, relations = candidates.schema, []
    for label, backwards in schema.outcomes[probabilities[1:].argmax() + 1]:
        head, tail = (candidates.arguments[index] for index in candidates.decisions[decision])
        head_mention, tail_mention = (candidates.mentions[index] for index in candidates.pairs[best_pair])
        if backwards:
            head, tail, head_mention, tail_mention = tail, head, tail_mention, head_mention
        has_label = [(label, backwards) in outcome for outcome in schema.outcomes]
        probability = min(float(probabilities[has_label].sum()), 1)
        evidence = (head_mention, tail_mention)
        relations.append(Relation("", label, head, tail, probability, evidence, label in schema.symmetric))
    return relations


def _qualify(relation: Relation, candidates: Candidates, row: int, logits: Floats) -> Relation:
    """The relation with its precipitant and change, as far as the model predicts them."""
    columns = candidates.schema.qualifier_columns
    if "change" in columns:
        relation = replace(relation, change=CHANGES[logits[row, columns["change"]].argmax()])
    if "precipitant" in columns:
        scores = logits[row, columns["precipitant"]].copy()
        if relation.change:  # a change is somebody's doing
            scores[PRECIPITANTS.index(None)] = -np.inf
        if place := PRECIPITANTS[scores.argmax()]:
            head_is_first = relation.head == candidates.arguments[candidates.decisions[row, 0]]
            relation = replace(relation, precipitant="head" if (place == "first") == head_is_first else "tail")
    return relation
