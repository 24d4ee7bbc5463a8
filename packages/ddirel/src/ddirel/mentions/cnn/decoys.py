"""Words that are no mentions, put where mentions stood, so that a likely context alone does not make one."""

import numpy as np
import torch

from ddirel.mentions.cnn.features import NO_NAME, WHOLE_NAME, WordStream
from ontoembed.core.arrays import Ints

_SHARE = 0.1
_RARE = 3


class Decoys:
    """Half are names of the ontology that the corpus leaves unmarked, and half are its other rare words."""

    def __init__(self, stream: WordStream, tags: Ints) -> None:
        starts_mention = (tags > 0) & (tags % 2 == 1)
        is_continued = np.roll((tags > 0) & (tags % 2 == 0), -1)
        self._is_one_word_mention = starts_mention & ~is_continued
        is_never_marked = (tags == 0) & ~np.isin(stream.words, stream.words[tags > 0])
        is_rare = np.bincount(stream.words)[stream.words] <= _RARE
        names = np.flatnonzero(is_never_marked & (stream.name_places == WHOLE_NAME))
        words = np.flatnonzero(is_never_marked & is_rare & (stream.name_places == NO_NAME))
        self._pools = [pool for pool in (names, words) if len(pool)]

    def plant(self, positions: Ints) -> Ints:
        """The positions in the stream, with those of some one-word mentions replaced by those of decoys."""
        planted = positions.copy()
        for pool in self._pools:
            swapped = self._is_one_word_mention[planted] & (torch.rand(planted.shape).numpy() < _SHARE / 2)
            planted[swapped] = pool[torch.randint(len(pool), (int(swapped.sum()),)).numpy()]
        return planted
