"""What the default model learns from in one step, and its loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from ddirel.models.onepass.windows import Window
from ddirel.nn.hardware import send
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Floats, Ints

# Limits on one example, which bound the memory of a step whatever the document.
_DECISIONS_OF_A_KIND = 48
_PAIRS_OF_A_WINDOW = 768
_WINDOWS = 12


@dataclass(frozen=True)
class Example:
    """The windows that some decisions rest on: one, or for relations between entities those of a document."""

    windows: list[Window]
    groups: Ints  # for each pair of the windows, its decision
    targets: Ints
    weights: Floats


def sample(windows: Sequence[Window], candidates: Candidates, rng: np.random.Generator) -> Example:
    """An example of bounded size. Its weights make up for the decisions that were left out."""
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
    for w in windows:
        if len(own := rng.permutation(np.flatnonzero(chosen[candidates.groups[w.rows]]))[:_PAIRS_OF_A_WINDOW]):
            kept.append(replace(w, rows=w.rows[own], pairs=w.pairs[own], pair_features=w.pair_features[own]))
    used, groups = np.unique(np.concatenate([candidates.groups[window.rows] for window in kept]), return_inverse=True)
    return Example(kept, groups, candidates.targets[used], weights[used])


def loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    """The weighted sum of cross-entropies, with pairs pooled into decisions as `Candidates.pool` does."""
    firsts = np.cumsum([0, *(len(example.targets) for example in examples)])
    parts = [(x.groups + first, x.targets, x.weights) for x, first in zip(examples, firsts, strict=False)]
    groups, targets, weights = (send(np.concatenate(x), logits.device) for x in zip(*parts, strict=True))
    odds = (logits[:, 1:] - logits[:, :1]).double().clamp(-300, 300).exp()
    pooled = odds.new_zeros(len(targets), odds.shape[1]).index_add(0, groups, odds).log()
    entropies = torch.nn.functional.cross_entropy(torch.nn.functional.pad(pooled, (1, 0)), targets, reduction="none")
    return (entropies * weights).sum()
