"""Keeps embeddings in the cache folder, so that each is made once."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress

import ontoembed
from ontoembed import Embedding, InputError, OutputError
from ontoembed.io.cache import cache_path

log = logging.getLogger(__name__)


def cached_embedding(key: str, name: str, make: Callable[[], Embedding]) -> Embedding:
    """The embedding under `key`, made first if there is none. The key must cover all that changes the result."""
    folder = cache_path("embeddings", key)
    with suppress(InputError):
        return ontoembed.load(folder)
    log.info(f"Embedding {name}, once.")
    embedding = make()
    try:
        shutil.rmtree(folder, ignore_errors=True)
        embedding.save(folder)
    except OutputError as error:
        log.warning(f"The embedding is not kept for next time. {error} ONTOEMBED_CACHE names the place.")
    return embedding
