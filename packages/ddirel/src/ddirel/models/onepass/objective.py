"""What the default model learns from in one step, and its loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ddirel.data.schema import Schema
from ddirel.models.onepass.windows import Window
from ddirel.nn.hardware import send
from ddirel.pairs.candidates import Candidates
from ddirel.pairs.qualifiers import UNKNOWN, qualifier_targets
from ontoembed.core.arrays import Floats, Ints

# Limits on one example, which bound the memory of a step whatever the document.
_DECISIONS_OF_A_KIND = 48
_PAIRS_OF_A_WINDOW = 768
_WINDOWS = 12
_ANCHOR_WEIGHT = 0.5


@dataclass(frozen=True)
class Example:
    """The windows that some decisions rest on: one, or for relations between entities those of a document."""

    windows: list[Window]
    groups: Ints  # for each pair of the windows, its decision
    targets: Ints
    qualifiers: Ints  # (decisions, qualifiers) their targets
    weights: Floats
    anchors: Floats  # (pairs, logits) those that a correction is to keep; NaN where there are none


class Answers(NamedTuple):
    """What is to be learnt about one document."""

    candidates: Candidates
    qualifiers: Ints  # (decisions, qualifiers)
    anchors: Floats  # (pairs, logits)

    @classmethod
    def of(cls, candidates: Candidates, earlier_logits: Floats | None) -> Self:
        """A model that is corrected keeps its `earlier_logits` for the pairs that it already decides rightly."""
        if earlier_logits is None:
            anchors = np.broadcast_to(np.float32("nan"), (len(candidates.pairs), candidates.schema.width))
        else:
            is_right = candidates.pool(earlier_logits)[0].argmax(axis=1) == candidates.targets
            anchors = np.where(is_right[candidates.groups, None], earlier_logits, np.float32("nan"))
        return cls(candidates, qualifier_targets(candidates), anchors)

    def are_all_negative(self, windows: Sequence[Window]) -> bool:
        """Whether the windows neither state a relation nor deny one."""
        decisions = self.candidates.groups[np.concatenate([window.rows for window in windows])]
        return not self.candidates.targets[decisions].any() and not (self.qualifiers[decisions] > 0).any()


def sample(windows: Sequence[Window], answers: Answers, rng: np.random.Generator) -> Example:
    """An example of bounded size. Its weights make up for the decisions that were left out."""
    candidates = answers.candidates
    windows = [windows[index] for index in rng.permutation(len(windows))[:_WINDOWS]]
    decisions = np.unique(np.concatenate([candidates.groups[window.rows] for window in windows]))
    # A long list yields hundreds of pairs but only one lesson, so they share their weight.
    weights = np.full(len(candidates.decisions), max(len(decisions) / 3, 1) ** -0.5, np.float32)
    chosen = np.zeros(len(candidates.decisions), dtype=bool)
    for related in (False, True):
        kind = decisions[(candidates.targets[decisions] > 0) == related]
        chosen[rng.permutation(kind)[:_DECISIONS_OF_A_KIND]] = True
        weights[kind] *= max(len(kind) / _DECISIONS_OF_A_KIND, 1)
    kept = []
    for window in windows:
        drawn = rng.permutation(np.flatnonzero(chosen[candidates.groups[window.rows]]))[:_PAIRS_OF_A_WINDOW]
        if len(drawn):
            rows, pairs, features = window.rows[drawn], window.pairs[drawn], window.pair_features[drawn]
            kept.append(replace(window, rows=rows, pairs=pairs, pair_features=features))
    rows = np.concatenate([window.rows for window in kept])
    used, groups = np.unique(candidates.groups[rows], return_inverse=True)
    targets, qualifiers = candidates.targets[used], answers.qualifiers[used]
    return Example(kept, groups, targets, qualifiers, weights[used], answers.anchors[rows])


def loss(logits: Tensor, examples: Sequence[Example], schema: Schema) -> Tensor:
    """The weighted sum of cross-entropies, with pairs pooled into decisions as `Candidates.pool` does."""

    def joined(arrays: Sequence[Ints] | Sequence[Floats]) -> Tensor:
        return send(np.concatenate(arrays), logits.device)

    firsts = np.cumsum([0, *(len(example.targets) for example in examples)])
    groups = joined([example.groups + first for example, first in zip(examples, firsts, strict=False)])
    targets = joined([example.targets for example in examples])
    weights = joined([example.weights for example in examples])
    odds = (logits[:, 1 : len(schema.outcomes)] - logits[:, :1]).double().clamp(-300, 300).exp()
    pooled = odds.new_zeros(len(targets), odds.shape[1]).index_add(0, groups, odds).log()
    total = (functional.cross_entropy(functional.pad(pooled, (1, 0)), targets, reduction="none") * weights).sum()
    qualifiers = joined([example.qualifiers for example in examples])[groups]
    for columns, classes in zip(schema.qualifier_columns.values(), qualifiers.T, strict=True):
        entropies = functional.cross_entropy(logits[:, columns], classes, ignore_index=UNKNOWN, reduction="none")
        total = total + (entropies * weights[groups]).sum()
    # Distillation. Unlike cross-entropy, it pulls back before a decision flips.
    anchors = joined([example.anchors for example in examples])
    drift = torch.where(anchors.isnan(), 0, logits - anchors.nan_to_num())
    return total + _ANCHOR_WEIGHT * (drift.square().mean(dim=1) * weights[groups]).sum()
