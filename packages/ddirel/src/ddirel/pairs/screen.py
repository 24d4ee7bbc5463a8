"""A cheap first stage: logistic regression on a sentence's words, which spares the classifier the hopeless ones."""

import itertools
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from ddirel.data.document import Document, Mention
from ontoembed import InputError
from ontoembed.core.arrays import Floats
from ontoembed.io.tensors import load_arrays, save_arrays

_BUCKETS = 1 << 18
_INVERSE_PENALTY = 3.0
_WORD = re.compile(r"([a-z]{1,6})[a-z]*|([^\w\s])")
"""The first letters of a word, which stand for its stem; or a sign."""
_MARKER = "@"


@dataclass(frozen=True, eq=False)
class Screen:
    weights: Floats
    """One for each bucket of hashed features, and then the intercept."""
    threshold: float

    @classmethod
    def fit(cls, documents: Sequence[Document], threshold: float) -> Self:
        """Learn which sentences state or deny a relation."""
        # Slow to import, and prediction does without them.
        from scipy import sparse
        from sklearn.linear_model import LogisticRegression

        rows, targets = [], []
        for document in documents:
            related = {relation.anchors[0] for relation in document.relations or () if relation.anchors}
            for sentence, mentions in document.mentions_by_sentence():
                if len(mentions) > 1:
                    rows.append(_features(document.text, sentence.start, sentence.end, mentions))
                    targets.append(not related.isdisjoint(mentions))
        if all(targets):
            raise InputError("A screen needs sentences without a relation to learn from. Leave out --screen.")
        ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        values = np.concatenate([np.full(len(row), len(row) ** -0.5) for row in rows])
        matrix = sparse.csr_array((values, np.concatenate(rows, dtype=np.int32), ends), (len(rows), _BUCKETS))
        regression = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", random_state=0).fit(matrix, targets)
        return cls(np.append(regression.coef_[0], regression.intercept_).astype(np.float32), threshold)

    def sift(self, document: Document) -> Document:
        """The document without the mentions of the sentences whose pairs are not worth scoring."""
        kept = []
        for sentence, mentions in document.mentions_by_sentence():
            if len(mentions) > 1:
                features = _features(document.text, sentence.start, sentence.end, mentions)
                logit = self.weights[features].sum() / len(features) ** 0.5 + self.weights[-1]
                if 1 / (1 + np.exp(-logit)) < self.threshold:
                    continue
            kept += mentions
        return replace(document, mentions=tuple(kept))

    def save(self, path: Path) -> None:
        save_arrays(path, {"weights": self.weights})

    @classmethod
    def load(cls, path: Path, threshold: float) -> Self:
        return cls(load_arrays(path)["weights"], threshold)


def _features(text: str, start: int, end: int, mentions: Sequence[Mention]) -> list[int]:
    """The buckets of a sentence's stems, of its pairs of stems, and of the stems between its mentions."""
    starts, ends = [start, *(mention.end for mention in mentions)], [*(mention.start for mention in mentions), end]
    parts = [
        [stem or sign for stem, sign in _WORD.findall(text[a:b].lower())] for a, b in zip(starts, ends, strict=True)
    ]
    stems = [stem for part in parts for stem in (*part, _MARKER)][:-1]
    features = [*stems, *map(" ".join, itertools.pairwise(stems)), *(f"in {x}" for part in parts[1:-1] for x in part)]
    return sorted({zlib.crc32(feature.encode(errors="replace")) % _BUCKETS for feature in features})
