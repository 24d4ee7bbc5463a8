"""Logistic regression on the hashed cues of a pair, and on the vectors of its two concepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from ddirel import Candidates, Context, InputError, Knowledge, SettingError, Task
from ddirel_ngrams import NgramSettings
from ddirel_ngrams.cues import Text

Array = NDArray[Any]
HASHES, AXES = 1 << 30, 32
_NEVER = -30.0
_FILE = "weights.npz"


@dataclass(frozen=True)
class Ngrams:
    """Follows `ddirel.Classifier`."""

    knowledge: Knowledge
    hashes: Array
    """Of the cues that training met more than once, in order. Hashes keep the corpus's words out of the model."""
    axes: Array
    """(knowledge.dim, up to `AXES`): the directions in which the mentions' vectors differ most."""
    weights: Array
    """(cues and concept features, outcomes)"""
    bias: Array

    @classmethod
    def fit(cls, task: Task, settings: NgramSettings, start: Self | None = None) -> Self:
        if start:
            raise SettingError("The model ngrams cannot go on from a saved one. Train it anew on both corpora.")
        documents, knowledge = task.training, task.context.knowledge
        cues, vectors = _cues(documents), knowledge.features([document.mentions for document in documents])
        hashes, counts = np.unique(cues.indices, return_counts=True)
        hashes, mentions = hashes[counts > 1], np.vstack(vectors)
        axes = np.linalg.eigh(mentions.T @ mentions)[1][:, -AXES:]
        features = _features(documents, cues, vectors, hashes, axes)
        targets = np.concatenate([document.targets[document.groups] for document in documents])
        # Between concepts, a decision counts once, however many pairs of mentions it has.
        shares = np.concatenate([1 / np.bincount(document.groups)[document.groups] for document in documents])

        outcomes = len(task.context.schema.outcomes)
        weights, bias = np.zeros((features.shape[1], outcomes), np.float32), np.full(outcomes, _NEVER, np.float32)
        seen = np.unique(targets)
        bias[seen] = 0
        if len(seen) > 1:
            fitted = LogisticRegression(C=1 / settings.penalty, max_iter=1000).fit(features, targets, shares)
            scored = seen[-len(fitted.coef_) :]  # of two classes, only the second has weights
            weights[:, scored], bias[scored] = fitted.coef_.T, fitted.intercept_
        return cls(knowledge, hashes, axes, weights, bias)

    def predict(self, documents: Sequence[Candidates]) -> list[Array]:
        if not documents:
            return []
        vectors = self.knowledge.features([document.mentions for document in documents])
        logits = _features(documents, _cues(documents), vectors, self.hashes, self.axes) @ self.weights + self.bias
        return np.split(logits, np.cumsum([len(document.pairs) for document in documents])[:-1])

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, hashes=self.hashes, axes=self.axes, weights=self.weights, bias=self.bias)

    @classmethod
    def load(cls, folder: Path, context: Context, settings: NgramSettings) -> Self:
        try:
            with np.load(folder / _FILE, allow_pickle=False) as arrays:
                return cls(context.knowledge, **arrays)
        except (OSError, EOFError, TypeError, ValueError, BadZipFile) as error:
            raise InputError(f"{folder / _FILE} is damaged ({error}). Copy the model again, or retrain.") from error


def _cues(documents: Sequence[Candidates]) -> sparse.csr_array:
    """(pairs, `HASHES`)"""
    if not any(len(document.pairs) for document in documents):
        return sparse.csr_array((0, HASHES), dtype=np.float32)
    named = (cues for document in documents for cues in starmap(Text(document).cues, document.pairs.tolist()))
    hasher = FeatureHasher(HASHES, input_type="string", dtype=np.float32, alternate_sign=False)
    return sparse.csr_array(hasher.transform(named))


def _features(
    documents: Sequence[Candidates], cues: sparse.csr_array, vectors: Sequence[Array], hashes: Array, axes: Array
) -> sparse.csr_array:
    """For each pair: its known cues, the vector of each concept, and their product, which shows what they share."""
    columns = np.searchsorted(hashes, cues.indices)
    known = np.append(hashes, [-1])[columns] == cues.indices
    words = sparse.csr_array((cues.data * known, columns, cues.indptr), shape=(cues.shape[0], len(hashes) + 1))
    ends = np.concatenate([(rows @ axes)[document.pairs] for document, rows in zip(documents, vectors, strict=True)])
    concepts = np.hstack([ends[:, 0], ends[:, 1], ends[:, 0] * ends[:, 1]])
    return sparse.hstack([words, sparse.csr_array(concepts)], format="csr", dtype=np.float32)
