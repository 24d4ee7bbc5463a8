import random
import re
import zlib

import numpy as np

from ontoembed.matching.rewording.word_cache import WordCache


def look_up(cache, words):
    text = b" ".join(words)
    starts, ends = np.array([word.span() for word in re.finditer(rb"\S+", text)], int).reshape(-1, 2).T
    return cache.look_up(text, starts, ends).tolist()


def test_words_that_share_a_start_or_a_slot_keep_their_own_values():
    generator, cache = random.Random(0), WordCache(zlib.crc32)
    words = [bytes(generator.choices(b"ab", k=generator.randint(1, 20))) for _ in range(20_000)]
    for _ in range(3):
        generator.shuffle(words)
        assert look_up(cache, words) == [zlib.crc32(word) for word in words]


def test_a_word_is_not_computed_again():
    computed = []
    cache = WordCache(lambda word: computed.append(word) or 1)
    look_up(cache, [b"microcephaly"])
    look_up(cache, [b"mild", b"microcephaly"])
    assert computed == [b"microcephaly", b"mild"]


def test_a_text_may_have_no_words():
    assert look_up(WordCache(zlib.crc32), []) == []
