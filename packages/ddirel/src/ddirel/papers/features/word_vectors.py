"""Word vectors: from a word2vec file, or trained on the user's text and kept in the cache folder."""

import itertools
import logging
import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ddirel.data.document import Document
from ddirel.data.provenance import digest, files_digest
from ddirel.papers.features.vocabulary import TOKEN, keys, normal
from ddirel.papers.settings import WordSettings
from ontoembed import InputError, OutputError, SettingError, Source
from ontoembed.io.atomic import atomic_file
from ontoembed.io.downloads import cache_folder
from ontoembed.io.tensors import Array, load_arrays, save_arrays

log = logging.getLogger(__name__)
_MOST_READ, _MOST_TRAINED = 200_000, 100_000  # of the commonest words; a saved model holds their vectors
_FEWEST_EPOCHS, _MOST_EPOCHS, _WANTED_TOKENS = 5, 30, 5_000_000
_SMALL_TEXT = 1_000_000  # in tokens


def word_vectors(settings: WordSettings, documents: Sequence[Document], bigrams: bool = False) -> dict[str, Array]:
    """Sorted `vector_keys`, and `vectors` that are centred and have components of about 1, after a row of zeros."""
    if settings.word_vectors and settings.text:
        raise SettingError("--word-vectors gives vectors and --text trains them. Use one of the two.")
    files = [Path(name) for name in ([settings.word_vectors] if settings.word_vectors else settings.text)]
    if missing := [path for path in files if not path.is_file()]:
        raise InputError(f"{missing[0]} is not a file. Check --word-vectors and --text.")
    if settings.word_vectors:
        return _table(_read(files[0]))
    texts = [document.text for document in documents]
    name = digest(texts, files_digest([*files, Path(__file__)]), settings.word_dim, bigrams)
    kept = cache_folder() / "word-vectors" / f"{name}.safetensors"
    with suppress(OSError, InputError):
        return load_arrays(kept)
    log.info("Training word vectors, once.")
    table = _table(_trained(itertools.chain(*map(_lines, files), texts), settings.word_dim, bigrams))
    with suppress(OutputError), atomic_file(kept) as staged:
        save_arrays(staged, table)
    return table


def _read(path: Path) -> Any:
    from gensim.models import KeyedVectors

    try:
        read = KeyedVectors.load_word2vec_format(path.resolve(), binary=".bin" in path.suffixes, limit=_MOST_READ)
        if not len(read) or not np.isfinite(read.vectors).all():
            raise ValueError("no vectors, or some that are not finite")
    except (ValueError, EOFError, OSError) as error:
        raise InputError(
            f"{path} is not a word2vec file ({str(error)[:100]}). Write it with gensim's save_word2vec_format, and end "
            "its name in .bin if it is binary."
        ) from error
    return read


def _lines(path: Path) -> Iterator[str]:
    with Source(path).text() as stream:
        yield from stream


def _trained(passages: Iterator[str], dim: int, bigrams: bool) -> Any:
    """CBOW. With `bigrams` it follows sent2vec: a word is predicted from the mean of the words and bigrams around."""
    from gensim.models import Word2Vec

    rng, count = random.Random(0), 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tokens.txt"
        with path.open("w", encoding="utf-8", errors="replace") as file:
            for passage in passages:
                words = list(map(normal, TOKEN.findall(passage)))
                count += len(words)
                lines = [_tiled(words, rng), _tiled(words, rng)] if bigrams else [words]
                file.writelines(" ".join(line) + "\n" for line in lines)
        return Word2Vec(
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
        ).wv


def _tiled(words: Sequence[str], rng: random.Random) -> Iterator[str]:
    """The words, some joined to bigrams at random. None overlap, since a bigram would give away its own words."""
    start = 0
    while start < len(words):
        stop = start + 1 + rng.getrandbits(1)
        yield "_".join(words[start:stop])
        start = stop


def _table(read: Any) -> dict[str, Array]:
    """Of words that differ only in case, the commonest is kept."""
    known, rows = np.unique(keys(map(normal, read.index_to_key)), return_index=True)
    vectors = read.vectors[rows] - read.vectors.mean(axis=0)
    vectors *= vectors.shape[1] ** 0.5 / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return {"vector_keys": known, "vectors": np.pad(vectors.astype(np.float16), ((1, 0), (0, 0)))}
