"""The representations that ignore the order of the words: their counts, and the mean of their vectors."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy import sparse

from ddirel.pairs.protocol import Task
from ddirel.papers.context.svm import ContextClassifier
from ddirel.papers.features.pairs import Pairs
from ddirel.papers.features.sequences import Sequences
from ddirel.papers.features.stored import WORD_VECTORS
from ddirel.papers.features.vocabulary import keys, rows_in
from ddirel.papers.features.word_vectors import word_vectors
from ontoembed.core.arrays import Floats, Ints


class BagOfWords(ContextClassifier):
    array_names = ("words",)

    def prepare(self, task: Task, training: Pairs) -> None:
        self.arrays["words"] = np.unique(training.tokens.keys[training.segments["middle"].take()[0]])

    def represent(self, pairs: Pairs) -> sparse.csr_array:
        return _counts(pairs.segments["middle"], pairs.tokens.keys, self.arrays["words"])


class WordAverage(ContextClassifier):
    """Words without a vector are left out of the mean."""

    array_names = WORD_VECTORS
    bigrams: ClassVar[bool] = False

    def prepare(self, task: Task, training: Pairs) -> None:
        self.arrays |= word_vectors(self.settings, training.tokens.documents, self.bigrams)

    def represent(self, pairs: Pairs) -> Floats:
        middle, words, known = pairs.segments["middle"], pairs.tokens.normal, self.arrays["vector_keys"]
        counts = _counts(middle, pairs.tokens.keys, known)
        if self.bigrams:
            counts += _counts(
                replace(middle, stops=middle.stops - 1), keys(map("{}_{}".format, words, words[1:])), known
            )
        used = np.unique(counts.indices)
        sums = counts[:, used] @ self.arrays["vectors"][used + 1].astype(np.float32)
        return np.asarray(sums / np.maximum(counts.sum(axis=1), 1)[:, None], np.float32)


class SentenceVector(WordAverage):
    bigrams = True


def _counts(sequences: Sequences, of_token: Ints, vocabulary: Ints) -> sparse.csr_array:
    """(sequences, vocabulary)"""
    tokens, lengths = sequences.take()
    rows, columns = np.repeat(np.arange(len(lengths)), lengths), rows_in(vocabulary, of_token)[tokens]
    shape = len(lengths), len(vocabulary) + 1
    return sparse.csr_array((np.ones(len(tokens), np.float32), (rows, columns)), shape)[:, 1:]
