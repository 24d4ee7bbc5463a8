"""`corpus`: word2vec over the words around each match, which is replaced by its concept."""

import logging
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.extras import import_extra
from ontoembed.core.progress import progress
from ontoembed.embedding.model import Embedding
from ontoembed.matching.inputs import check_text, open_text
from ontoembed.matching.matcher import Matcher
from ontoembed.matching.streaming import Matched
from ontoembed.methods.builtin import CorpusSettings
from ontoembed.methods.neighbours import fill_from_neighbours
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)
_WORD = re.compile(r"[^\W\d_]\w*")
_CONCEPT = "#"
"""A concept's token is this and a number, which no word can be."""
_FREQUENT = 1e-3
"""Words above this share of the text are thinned out."""
_LEARNING_RATE = 0.1
"""Four times gensim's, which leaves a concept with a few mentions close to its random start."""


def fit(ontology: Ontology, settings: CorpusSettings) -> Embedding:
    if not settings.corpus:
        raise SettingError("The method corpus learns from text. Give --corpus FILE.")
    for name in settings.corpus:
        check_text(name)
    gensim_models = import_extra("gensim.models", "The method corpus")
    # Threads would race, and the same seed would no longer give the same vectors.
    model = gensim_models.Word2Vec(
        vector_size=settings.dim,
        window=settings.window,
        min_count=settings.min_count,
        sample=_FREQUENT,
        alpha=_LEARNING_RATE,
        sg=1,
        seed=settings.seed,
        workers=1,
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tokens.txt"
        tokens = _write_tokens(Matcher(ontology, learnt=False), settings, path)
        if tokens:
            model.build_vocab(corpus_file=str(path))
        if not (learnt := [concept for concept, token in tokens.items() if token in model.wv]):
            raise InputError(
                f"{', '.join(settings.corpus)} mentions no concept at least {settings.min_count} times. "
                "Give more text on the ontology's subject, or lower --min-count."
            )
        with progress("Training word2vec", settings.epochs) as advance:
            words = model.corpus_total_words
            callback = gensim_models.callbacks.CallbackAny2Vec()
            callback.on_epoch_end = lambda _model: advance(1)
            model.train(corpus_file=str(path), total_words=words, epochs=settings.epochs, callbacks=[callback])
    vectors, known = np.zeros((len(ontology), settings.dim), np.float32), np.zeros(len(ontology), bool)
    rows = ontology.indices(learnt)
    vectors[rows], known[rows] = model.wv[[tokens[concept] for concept in learnt]], True
    fill_from_neighbours(vectors, known, ontology)
    log.info(f"The text gave {len(learnt):,} of {len(ontology):,} concepts a vector; the rest have their neighbours'.")
    return Embedding(ontology, vectors)


def _write_tokens(matcher: Matcher, settings: CorpusSettings, path: Path) -> dict[str, str]:
    """Write what is to be learnt from as tokens, a stretch a line. Returns the token of each concept in it."""
    tokens: dict[str, str] = {}
    with path.open("w", encoding="utf-8") as file:
        for name in settings.corpus:
            with open_text(name, settings.encoding) as stream:
                parts = (part for part in matcher.find_in_lines(stream) if part.matches)
                file.writelines(" ".join(_tokens(part, settings.window, tokens)) + "\n" for part in parts)
    return tokens


def _tokens(part: Matched, window: int, tokens: dict[str, str]) -> Iterator[str]:
    """The concepts and the words within `window` of one. The rest of the text would only train words' own vectors."""
    bounds = [0, *(at - part.start for match in part.matches for at in (match.start, match.end)), len(part.text)]
    first, *gaps = (_WORD.findall(part.text[a:b].lower()) for a, b in zip(bounds[::2], bounds[1::2], strict=True))
    yield from first[-window:]
    for match, words in zip(part.matches, gaps, strict=True):
        yield tokens.setdefault(match.id, f"{_CONCEPT}{len(tokens)}")
        if match is part.matches[-1]:
            yield from words[:window]
        else:
            yield from words if len(words) <= 2 * window else [*words[:window], "\n", *words[-window:]]
