"""Aligns two ontologies one to one: by names first, then by vectors and the graph."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontoembed.core.errors import InputError, SettingError
from ontoembed.curation.alignment.names import NameComparer, Pair, join
from ontoembed.curation.alignment.sssom import write_sssom
from ontoembed.curation.alignment.structure import shared_surroundings
from ontoembed.io.atomic import StrPath
from ontoembed.ontology.model import Ontology

MIN_CONFIDENCE = 0.8
"""Also the least confidence at which reading a mapping joins its two concepts."""
_BEST_THRESHOLD = 0.75
"""The score with the best F1 in `benchmarks/aligning.py`. Confidences are scaled so that it is `MIN_CONFIDENCE`."""
_ANCHOR_SCORE = 0.9
_SAME_ID = 2.0
"""Above every score, so that such a concept gets no other partner; and above every confidence that is written."""
_STRUCTURE_SHARE = 0.3
"""How much of a pair's distance from 1 its place in the graphs can take away, or add."""


class Mapping(NamedTuple):
    """Two concepts that are the same."""

    subject_id: str
    subject_label: str
    object_id: str
    object_label: str
    confidence: float
    """From 0 to 1. It orders the mappings, and is not a probability."""
    by_name: bool
    """Whether the two have the same label. If not, the evidence is of several kinds."""


@dataclass(frozen=True)
class Alignment:
    """The equivalent concepts of two ontologies. No concept is in two mappings."""

    source: Ontology
    target: Ontology
    mappings: list[Mapping]
    """The surest first. Subjects are of the source, and objects of the target."""

    def save(self, path: StrPath | None) -> None:
        """Write the mappings as SSSOM, which `load_ontology` and `train` can join the two ontologies by.

        Args:
            path: A file such as `mouse-human.sssom.tsv`, or None for standard output.
        """
        write_sssom(self, path)


def align(source: Ontology, target: Ontology, *, min_confidence: float = MIN_CONFIDENCE) -> Alignment:
    """Find the equivalent concepts of two ontologies, from their names, learnt vectors and graphs.

    A concept that both have under one id is already the same, and gets no mapping.

    Args:
        source: The ontology of the subjects.
        target: The ontology of the objects.
        min_confidence: Leave out the mappings below this. Lower it to get more to review.

    Returns:
        The mappings, one to one.
    """
    if not (isinstance(source, Ontology) and isinstance(target, Ontology)):
        raise InputError("align takes two Ontology objects. Pass load_ontology(path), or embedding.ontology.")
    if not 0 <= min_confidence <= 1:
        raise SettingError(f"min_confidence must be from 0 to 1, not {min_confidence}.")
    both = join(source, target)
    rows = target.indices(source.column("id"))
    shared = {(row, len(source) + rows.item(row)): _SAME_ID for row in np.flatnonzero(rows >= 0).tolist()}
    comparer = NameComparer(both, len(source))
    scores = comparer.equal() | shared
    anchors = [pair for pair in _choose_one_to_one(scores, both) if scores[pair] >= _ANCHOR_SCORE]
    anchored = {concept for anchor in anchors for concept in anchor}
    for pair, score in comparer.similar(anchored).items():
        scores[pair] = max(score, scores.get(pair, 0))
    scores = _weigh_structure(scores, both, anchors) | shared
    mappings = []
    for subject, target_row in _choose_one_to_one(scores, both):
        confidence = round(1 - (1 - scores[subject, target_row]) * (1 - MIN_CONFIDENCE) / (1 - _BEST_THRESHOLD), 3)
        if min_confidence <= confidence <= 1:
            labels = both.labels[subject], both.labels[target_row]
            by_name = labels[0].replace("_", " ").casefold() == labels[1].replace("_", " ").casefold()
            mappings.append(Mapping(both.ids[subject], labels[0], both.ids[target_row], labels[1], confidence, by_name))
    return Alignment(source, target, mappings)


def _weigh_structure(scores: dict[Pair, float], both: Ontology, anchors: list[Pair]) -> dict[Pair, float]:
    """Surroundings count by how they compare with those of the anchors, since graphs agree more or less."""
    if not anchors:
        return scores
    cosines = shared_surroundings(both, np.array(anchors), np.array([*anchors, *scores]))
    of_anchors, of_pairs = cosines[: len(anchors)], cosines[len(anchors) :]
    usual = np.mean(of_anchors[~np.isnan(of_anchors)]) if not np.isnan(of_anchors).all() else 0
    shifts = _STRUCTURE_SHARE * np.nan_to_num(of_pairs - usual)
    by_names = np.array(list(scores.values()))
    # Even equal names move a little, so that the graph settles ties between them.
    weighed = np.clip(by_names + shifts * (1.03 - by_names) - 0.01, 0, 1)
    return dict(zip(scores, weighed.tolist(), strict=True))


def _choose_one_to_one(scores: dict[Pair, float], both: Ontology) -> list[Pair]:
    """Greedily, the best first. Ids settle ties, so that the order of the files does not."""
    taken: set[int] = set()
    chosen = []
    for pair in sorted(scores, key=lambda pair: (-scores[pair], both.ids[pair[0]], both.ids[pair[1]])):
        if taken.isdisjoint(pair):
            taken.update(pair)
            chosen.append(pair)
    return chosen
