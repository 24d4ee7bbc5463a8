"""Turns the evidence for each retrieved name into the probability of its concept.

The model is a multinomial logit over the retrieved names and "none of them". `benchmarks/linking_weights.py` fits its
weights, which are the same for every ontology.
"""

import json
import re
from collections.abc import Iterator, Sequence
from importlib import resources
from itertools import groupby
from operator import itemgetter

import numpy as np

from ontoembed.io.tensors import Array
from ontoembed.matching.arrays import pair_keys
from ontoembed.matching.english.opposites import contradicts, has_look_alike
from ontoembed.matching.learnt.evidence import Evidence, EvidenceCollector
from ontoembed.matching.learnt.model import LearntModel
from ontoembed.matching.lexicon import Lexicon

LOWEST_PROBABILITY = 0.1
_NEGLIGIBLE = 0.04
"""A concept with less than this share of the odds is not worth testing for a contradiction."""
_BLOCK_MENTIONS = 5000
"""A block reads each cell of the index once, so large blocks are faster."""
_SUBSTANCE = re.compile(r"(?i)(?:[aeiouy]ne|[aiu]n|ol|ide|ate|ite|am|il|yl|ex|ab|ib|vir|[ao]se)s?$")
_DERIVED = re.compile(r"(?i)(?:ic|al|ous|ive|ful|ed|ing|ness|ity|ion|ism|ia|sis|y)s?$(?<!ys)")


class Ranker:
    def __init__(self, model: LearntModel, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon
        self.is_calibrated = not model.pretrained
        """Each pretrained encoder has its own scale of cosines, and the weights were fitted with just one."""
        self._collector = EvidenceCollector(model)

    def rank(self, mentions: Sequence[str]) -> Iterator[dict[int, float]]:
        """For each mention, the probability of each concept that it may mean."""
        weights = json.loads((resources.files(__package__) / "weights.json").read_bytes())
        weights = weights["with a pretrained encoder" if self._model.pretrained else "alone"]
        for start in range(0, len(mentions), _BLOCK_MENTIONS):
            block = mentions[start : start + _BLOCK_MENTIONS]
            ranked = self._rank_block(block, weights) if len(self._model.bags) else {}
            yield from (ranked.get(number, {}) for number in range(len(block)))

    def is_ruled_out(self, mention: str, evidence: Evidence, pair: int) -> bool:
        """Whether the pair's name or concept cannot be meant, whatever its score."""
        name, concept = evidence.names[pair], self._model.bags.concepts.item(evidence.bags[pair])
        if not (self._lexicon.allows(name, concept) and self._lexicon.allows(mention, concept)):
            return True
        features = evidence.features
        if not self._model.pretrained and _is_guess(mention, name, features, pair):
            return True
        if not features["name_is_covered"][pair] and has_look_alike(mention, name):
            return True
        return contradicts(mention, name, self._lexicon.describe(concept)[1])

    def _rank_block(self, mentions: Sequence[str], weights: dict[str, float]) -> dict[int, dict[int, float]]:
        evidence = self._collector.collect(mentions)
        odds = np.exp(weights["bias"] + sum(weights[name] * values for name, values in evidence.features.items()))
        concepts = self._model.bags.concepts[evidence.bags]
        keys = pair_keys(evidence.mentions, concepts)
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        best_pairs = np.lexsort((-odds, keys))[firsts]
        totals = np.bincount(keys.searchsorted(keys), odds)[firsts]
        all_odds = 1 + np.bincount(evidence.mentions, odds, len(mentions))
        owners = evidence.mentions[firsts]
        order = np.lexsort((-totals, owners))
        rows = zip(owners[order].tolist(), best_pairs[order].tolist(), totals[order].tolist(), strict=True)
        ranked = {}
        for owner, group in groupby(rows, itemgetter(0)):
            possible, total = {}, all_odds.item(owner)
            for _, pair, concept_odds in group:
                if concept_odds < _NEGLIGIBLE * total:
                    break
                if self.is_ruled_out(mentions[owner], evidence, pair):
                    total -= concept_odds
                else:
                    possible[concepts.item(pair)] = concept_odds
            ranked[owner] = {concept: concept_odds / total for concept, concept_odds in possible.items()}
        return ranked


def _is_guess(mention: str, name: str, features: dict[str, Array], pair: int) -> bool:
    """Whether only some letters tie the mention to the name. That is no evidence for drugs, which are spelt alike."""
    letters_alike = features["letters_alike"].item(pair)
    if letters_alike > 0.95:
        return False
    if features["nothing_shared"][pair] and features["mention_known"][pair] < 1:
        return bool(letters_alike < 0.6 or _SUBSTANCE.search(mention))
    # Two nouns can have one stem by chance: Pegasys and Pegasus.
    return mention.isalpha() and name.isalpha() and not (_DERIVED.search(mention) or _DERIVED.search(name))
