"""Word vectors: from a word2vec file, or trained on the user's text and kept in the cache folder."""

import itertools
import logging
import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ddirel.data.document import Document
from ddirel.data.logic import logic_digest
from ddirel.data.provenance import digest, files_digest
from ddirel.knowledge.word_vectors import read_word_vectors
from ddirel.papers.features.vocabulary import TOKEN, keys, normal
from ddirel.papers.settings import WordSettings
from ontoembed import InputError, OutputError, SettingError
from ontoembed.core.arrays import Floats
from ontoembed.core.extras import import_extra
from ontoembed.io.atomic import replace_file
from ontoembed.io.cache import cache_path
from ontoembed.io.input_file import InputFile
from ontoembed.io.tensors import Array, load_arrays, save_arrays

log = logging.getLogger(__name__)
_MOST_READ, _MOST_TRAINED = 200_000, 100_000  # of the commonest words; a saved model holds their vectors
_FEWEST_EPOCHS, _MOST_EPOCHS, _WANTED_TOKENS = 5, 30, 5_000_000
_SMALL_TEXT = 1_000_000  # in tokens


def word_vectors(settings: WordSettings, documents: Sequence[Document], bigrams: bool = False) -> dict[str, Array]:
    """Sorted `vector_keys`, and `vectors` that are centred and have components of about 1, after a row of zeros."""
    if settings.word_vectors and settings.text:
        raise SettingError("--word-vectors gives vectors and --text trains them. Use one of the two.")
    if settings.word_vectors:
        return _table(*read_word_vectors(settings.word_vectors, _MOST_READ))
    files = [Path(name) for name in settings.text]
    if missing := [path for path in files if not path.is_file()]:
        raise InputError(f"{missing[0]} is not a file. Check --text.")
    texts = [document.text for document in documents]
    key = digest(texts, files_digest(files), logic_digest(__name__), settings.word_dim, bigrams)
    cached = cache_path("word-vectors", f"{key}.safetensors")
    with suppress(OSError, InputError):
        return load_arrays(cached)
    log.info("Training word vectors, once.")
    table = _table(*_train(itertools.chain(*map(_lines, files), texts), settings.word_dim, bigrams))
    with suppress(OutputError), replace_file(cached) as staged:
        save_arrays(staged, table)
    return table


def _lines(path: Path) -> Iterator[str]:
    with InputFile(path).text() as stream:
        yield from stream


def _train(passages: Iterator[str], dim: int, bigrams: bool) -> tuple[list[str], Floats]:
    """CBOW. With `bigrams` it follows sent2vec: a word is predicted from the mean of the words and bigrams around."""
    gensim = import_extra("gensim.models", "Without --word-vectors, this model")
    rng, count = random.Random(0), 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tokens.txt"
        with path.open("w", encoding="utf-8", errors="replace") as file:
            for passage in passages:
                words = list(map(normal, TOKEN.findall(passage)))
                count += len(words)
                lines = [_join_some(words, rng), _join_some(words, rng)] if bigrams else [words]
                file.writelines(" ".join(line) + "\n" for line in lines)
        model = gensim.Word2Vec(
            corpus_file=str(path),
            vector_size=dim,
            window=20 if bigrams else 5,
            shrink_windows=not bigrams,
            alpha=0.05,
            min_count=1 if count < _SMALL_TEXT else 3,
            max_final_vocab=_MOST_TRAINED,
            epochs=min(max(_WANTED_TOKENS // count, _FEWEST_EPOCHS), _MOST_EPOCHS),
            seed=0,
            workers=1,  # threads would race, and the vectors would differ from run to run
        )
    return model.wv.index_to_key, model.wv.vectors


def _join_some(words: Sequence[str], rng: random.Random) -> Iterator[str]:
    """The words, some joined to bigrams at random. None overlap, since a bigram would give away its own words."""
    start = 0
    while start < len(words):
        stop = start + 1 + rng.getrandbits(1)
        yield "_".join(words[start:stop])
        start = stop


def _table(words: Sequence[str], vectors: Floats) -> dict[str, Array]:
    """Of words that differ only in case, the commonest is kept."""
    known, rows = np.unique(keys(map(normal, words)), return_index=True)
    centred = vectors[rows] - vectors.mean(axis=0)
    centred *= centred.shape[1] ** 0.5 / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    return {"vector_keys": known, "vectors": np.pad(centred.astype(np.float16), ((1, 0), (0, 0)))}
