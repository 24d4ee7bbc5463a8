"""The support vector machine that classifies every representation."""

import logging
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from scipy import sparse

from ddirel.pairs.calibration import held_out_f1
from ddirel.pairs.candidates import Candidates
from ddirel.pairs.protocol import Context, Task
from ddirel.papers.features.pairs import IMPOSSIBLE, Pairs
from ddirel.papers.features.stored import load_complete
from ontoembed import InputError, SettingError
from ontoembed.core.arrays import Floats, Ints
from ontoembed.io.tensors import Array, save_arrays

log = logging.getLogger(__name__)
Matrix: TypeAlias = Floats | sparse.csr_array
_COSTS = (0.001, 0.01, 0.1, 1.0)
_CLEARLY_WORSE = 0.01


class ContextClassifier(ABC):
    """See `Classifier` for the methods. A subclass says how the text between two mentions becomes a vector."""

    array_names: ClassVar[tuple[str, ...]] = ()
    """Those that `prepare` puts into `arrays`."""

    def __init__(self, context: Context, settings: Any, arrays: dict[str, Array]) -> None:
        self.context, self.settings = context, settings
        self.arrays = arrays
        """Saved and loaded: the SVM's `weights` and `biases`, and whatever a subclass puts here."""

    @abstractmethod
    def prepare(self, task: Task, training: Pairs) -> None:
        """Learn or find all that `represent` needs."""

    @abstractmethod
    def represent(self, pairs: Pairs) -> Matrix:
        """(pairs, features)"""

    @classmethod
    def fit(cls, task: Task, settings: Any, start: Self | None = None) -> Self:
        if start:
            raise SettingError("An SVM cannot go on from a saved model. Train anew, on the old and the new documents.")
        if task.context.knowledge.sources:
            log.warning("This model reads only the text between two mentions, and not the ontology's vectors.")
        model, schema = cls(task.context, settings, {}), task.context.schema
        training, held_out = Pairs.to_learn(task.training, schema, settings), Pairs(task.held_out, schema, settings)
        if len(set(training.targets.tolist())) < 2:
            raise InputError("All pairs to learn from have the same label. Add documents with unrelated mentions.")
        model.prepare(task, training)
        features, unseen = model._features(training), model._features(held_out)
        trials: dict[float, tuple[float, dict[str, Array]]] = {}
        for cost in [settings.svm_c] if settings.svm_c else _COSTS:
            svm = _fit_svm(features, training.targets, len(schema.outcomes), cost)
            model.arrays |= svm
            f1 = held_out_f1(task.held_out, model._logits(held_out, unseen))
            if any(f1 < earlier_f1 - _CLEARLY_WORSE for earlier_f1, _ in trials.values()):
                break  # a higher C fits more closely still, and takes longer
            trials[cost] = f1, svm
        best_cost = max(trials, key=lambda cost: (trials[cost][0], cost))
        log.info(f"SVM with C = {best_cost}")
        model.arrays |= trials[best_cost][1]
        return model

    def predict(self, documents: Sequence[Candidates]) -> list[Floats]:
        pairs = Pairs(documents, self.context.schema, self.settings)
        return self._logits(pairs, self._features(pairs))

    def _features(self, pairs: Pairs) -> Matrix:
        """The representation, and the types and order of the mentions, which the text between them cannot tell."""
        types = np.eye(len(pairs.schema.entity_types), dtype=np.float32)[pairs.types]
        roles = np.hstack([types[:, 0], types[:, 1], pairs.places[:, :1] > pairs.places[:, 1:]])
        vectors = self.represent(pairs)
        return sparse.hstack([vectors, roles], "csr") if sparse.issparse(vectors) else np.hstack([vectors, roles])

    def _logits(self, pairs: Pairs, features: Matrix) -> list[Floats]:
        return pairs.by_document(features @ self.arrays["weights"] + self.arrays["biases"])

    def save(self, folder: Path) -> None:
        save_arrays(folder / "svm.safetensors", self.arrays)

    @classmethod
    def load(cls, folder: Path, context: Context, settings: Any) -> Self:
        return cls(
            context, settings, load_complete(folder / "svm.safetensors", ["weights", "biases", *cls.array_names])
        )


def _fit_svm(features: Matrix, targets: Ints, outcomes: int, cost: float) -> dict[str, Array]:
    """A linear SVM for each outcome against the rest. Dense features are standardised, within the weights."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    centre, spread = np.zeros(features.shape[1]), np.ones(features.shape[1])
    if isinstance(features, np.ndarray):
        centre, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 1e-4)
        features = np.asarray((features - centre) / spread, np.float32)
    else:
        features.indices, features.indptr = sparse.safely_cast_index_arrays(features)
    # The solver may stop short on features that are nearly alike. The held-out F1 judges its result all the same.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(C=cost, dual=False).fit(features, targets)
    signs = np.array([-1, 1]) if len(svm.classes_) == 2 else 1  # two classes share one SVM
    weights, biases = np.zeros((len(centre), outcomes), np.float32), np.full(outcomes, IMPOSSIBLE, np.float32)
    weights[:, svm.classes_] = (svm.coef_ / spread).T * signs
    biases[svm.classes_] = (svm.intercept_ - svm.coef_ @ (centre / spread)) * signs
    return {"weights": weights, "biases": biases}
