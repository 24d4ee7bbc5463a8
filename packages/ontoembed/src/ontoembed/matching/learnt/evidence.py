"""Retrieves the names that mentions may mean, and measures each pair of a mention and a name."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from scipy import sparse

from ontoembed.core.matrices import Dense, unit
from ontoembed.io.tensors import Array
from ontoembed.matching.arrays import expand_ranges, pair_keys, search
from ontoembed.matching.english.abbreviations import is_short_form
from ontoembed.matching.english.stems import stems_of
from ontoembed.matching.learnt.model import LearntModel
from ontoembed.matching.learnt.neighbours import cosines
from ontoembed.matching.names import SYNONYM, TAUGHT
from ontoembed.matching.pretrained import encode_texts
from ontoembed.ontology.columns import Indices

MOST_STEMS = 24
NEIGHBOURS = 20
_BLOCK_PAIRS = 2000
"""Few enough for the arrays of their words to stay in the processor's cache."""
_MOST_STEMS_IN_SUBSETS = 7
_SUBSETS = (np.arange(1, 1 << _MOST_STEMS_IN_SUBSETS)[:, None] >> np.arange(_MOST_STEMS_IN_SUBSETS) & 1).astype(
    np.uint64
)
_TAUGHT_TO_SHOW_DOMAIN = 500
"""So many taught concepts show which branches are wanted. A handful says nothing of the others."""
_NO_LETTER = re.compile(r"[\W_]+")
_NO_ASCII_LETTER = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_AFTER_HEAD = re.compile(r" (?:of|in|with|on|to|by|during|from|due) .*|[,(].*")


class Evidence(NamedTuple):
    """One row for each pair of a mention and a bag, by mention and then by concept."""

    mentions: Indices
    bags: Indices
    names: list[str]
    features: dict[str, Array]


class _Mentions:
    """The stems of some mentions, one after the other."""

    def __init__(self, model: LearntModel, mentions: Sequence[str]) -> None:
        per_mention = [list(dict.fromkeys(stems_of(mention))) for mention in mentions]
        per_mention = [stems if len(stems) <= MOST_STEMS else [] for stems in per_mention]
        stems = [word_stem for stems in per_mention for word_stem in stems]
        self.offsets = np.cumsum([0, *map(len, per_mention)])
        self.owners = np.repeat(np.arange(len(mentions)), np.diff(self.offsets))
        self.numbers = model.bags.numbers(stems)
        self.idf = np.where(self.numbers >= 0, model.bags.idf[self.numbers], 1)
        heads = [stems_of(_AFTER_HEAD.sub("", mention))[-1:] for mention in mentions]
        self.is_head = np.array(
            [[stem] == heads[at] for stem, at in zip(stems, self.owners.tolist(), strict=True)], bool
        )
        vectors = model.encoder.encode(stems)
        self.stem_directions = unit(vectors)
        weights = sparse.csr_array((self.idf, np.arange(len(stems)), self.offsets), shape=(len(mentions), len(stems)))
        self.directions = unit(weights @ vectors)


class EvidenceCollector:
    def __init__(self, model: LearntModel) -> None:
        self._model = model

    def collect(self, mentions: Sequence[str]) -> Evidence:
        model, words = self._model, _Mentions(self._model, mentions)
        searches = {"cosine": (model.index, words.directions)}
        if model.pretrained:
            directions = encode_texts([mention.lower() for mention in mentions], model.pretrained)
            searches["pretrained_cosine"] = model.pretrained_index, directions
        retrieved = [self._contained(words)]
        for index, directions in searches.values():
            nearest = index.nearest(directions, NEIGHBOURS)
            is_useful = (nearest >= 0) & (np.diff(words.offsets) > 0)[:, None]
            retrieved.append(pair_keys(np.nonzero(is_useful)[0], nearest[is_useful]))
        pairs = np.unique(np.concatenate(retrieved))
        owners, bags = pairs >> 32, pairs & 0xFFFFFFFF
        features = {
            name: cosines(directions, owners, index.codes, bags) for name, (index, directions) in searches.items()
        }
        names = model.texts_of(bags)
        features["cosine"] **= 2
        features |= self._coverage(words, owners, bags) | self._priors(bags) | _spelling(mentions, owners, names)
        features["best_child"] = self._best_child(owners, bags, features["cosine"])
        return Evidence(owners, bags, names, features)

    def _best_child(self, owners: Indices, bags: Indices, scores: Dense) -> Dense:
        """For each pair, the best score of a child of its concept with the same mention."""
        parents, concepts = self._model.ontology.parents, self._model.bags.concepts[bags]
        pairs, places = expand_ranges(parents.indptr[concepts], parents.indptr[concepts + 1])
        keys = pair_keys(owners, concepts)
        best = np.zeros(len(keys) + 1, np.float32)  # the last is for parents that were not retrieved
        np.maximum.at(best, search(keys, pair_keys(owners[pairs], parents.indices[places])), scores[pairs])
        return best[keys.searchsorted(keys)]

    def _contained(self, words: _Mentions) -> Indices:
        """Each mention with the bags that some of its words make up, as `pair_keys`."""
        known = np.flatnonzero(words.numbers >= 0)
        owners = words.owners[known]
        places = np.arange(len(known)) - owners.searchsorted(owners)
        fits = places < _MOST_STEMS_IN_SUBSETS
        hashes = np.zeros((len(words.directions), _MOST_STEMS_IN_SUBSETS), np.uint64)
        hashes[owners[fits], places[fits]] = self._model.thesaurus.class_hashes[words.numbers[known[fits]]]
        counts = np.count_nonzero(hashes, axis=1)
        mentions, subsets = expand_ranges(np.zeros_like(counts), (1 << counts) - 1)
        hits, bags = self._model.thesaurus.propose((hashes[mentions] * _SUBSETS[subsets]).sum(axis=1))
        return pair_keys(mentions[hits], bags)

    def _coverage(self, words: _Mentions, owners: Indices, bags: Indices) -> dict[str, Array]:
        """How much of the mention the name's words account for, and how much of the name the mention's do."""
        blocks = np.array_split(np.arange(len(bags)), len(bags) // _BLOCK_PAIRS + 1)
        measured = [self._coverage_of_block(words, owners[block], bags[block]) for block in blocks]
        return {name: np.concatenate([features[name] for features in measured]) for name in measured[0]}

    def _coverage_of_block(self, words: _Mentions, owners: Indices, bags: Indices) -> dict[str, Array]:
        model = self._model
        our_pairs, ours = expand_ranges(words.offsets[owners], words.offsets[owners + 1])
        their_pairs, places = expand_ranges(model.bags.offsets[bags], model.bags.offsets[bags + 1])
        theirs = model.bags.stems[places]
        bounds = their_pairs.searchsorted(np.arange(len(bags) + 1))
        our_rows, their_rows = expand_ranges(bounds[our_pairs], bounds[our_pairs + 1])  # every word with every word

        distinct, inverse = np.unique(pair_keys(ours[our_rows], theirs[their_rows]), return_inverse=True)
        our_words, their_stems = distinct >> 32, distinct & 0xFFFFFFFF
        by_thesaurus = model.thesaurus.similarity(words.numbers[our_words], their_stems)
        by_vectors = cosines(words.stem_directions, our_words, model.stem_codes, their_stems).clip(by_thesaurus, 1)

        def total(pairs: Indices, values: Array) -> Array:
            return np.bincount(pairs, values, len(bags))

        features: dict[str, Array] = {}
        for side, pairs, rows, idf in (
            ("mention", our_pairs, our_rows, words.idf[ours]),
            ("name", their_pairs, their_rows, model.bags.idf[theirs]),
        ):
            hard, soft = np.zeros((2, len(pairs)), np.float32)
            np.maximum.at(hard, rows, by_thesaurus[inverse])
            np.maximum.at(soft, rows, by_vectors[inverse])
            weight = total(pairs, idf)
            features[f"{side}_covered"] = total(pairs, idf * hard) / weight
            features[f"{side}_nearly_covered"] = total(pairs, idf * soft) / weight
            features[f"{side}_left_over"] = np.minimum(total(pairs, idf * (1 - soft)), 2)
            features[f"{side}_is_covered"] = total(pairs, hard == 0) == 0
            if side == "mention":
                features["head_covered"] = total(pairs, soft * words.is_head[ours])
                in_any_name, missing = np.zeros(len(pairs), bool), np.flatnonzero(hard < 1)
                keys = pair_keys(model.bags.concepts[bags][pairs[missing]], words.numbers[ours[missing]])
                in_any_name[missing] = search(self._concept_stems, keys) >= 0
                features["covered_by_concept"] = total(pairs, idf * np.maximum(hard, in_any_name)) / weight
                features["mention_known"] = total(pairs, idf * (words.numbers[ours] >= 0)) / weight
                features["mention_weight"] = np.minimum(weight, 3)
        features["both_left_over"] = np.minimum(features["mention_left_over"], features["name_left_over"])
        features["both_covered"] = features["mention_is_covered"] & features["name_is_covered"]
        features["nothing_shared"] = features["mention_covered"] == 0
        return features

    def _priors(self, bags: Indices) -> dict[str, Array]:
        sources, concepts = self._model.bags.sources[bags], self._model.bags.concepts[bags]
        features = {name: values[concepts] for name, values in self._concept_priors.items()}
        return features | {"is_taught": sources == TAUGHT, "is_synonym": sources >= SYNONYM}

    @cached_property
    def _concept_priors(self) -> dict[str, Array]:
        bags, parents = self._model.bags, self._model.ontology.parents
        taught = np.bincount(bags.concepts[bags.sources == TAUGHT], minlength=parents.shape[0])
        is_taught = (taught > 0).astype(int)
        in_family = is_taught + parents.T @ is_taught
        is_apart = in_family + parents @ in_family == 0
        return {
            "lacks_taught_relatives": is_apart * min(is_taught.sum() / _TAUGHT_TO_SHOW_DOMAIN, 1),
            "names": np.log1p(np.bincount(bags.concepts, minlength=parents.shape[0])),
            "taught_names": np.log1p(taught),
            "children": np.log1p(np.bincount(parents.indices, minlength=parents.shape[0])),
        }

    @cached_property
    def _concept_stems(self) -> Indices:
        bags = self._model.bags
        return np.sort(pair_keys(np.repeat(bags.concepts, np.diff(bags.offsets)), bags.stems))


def _letters(text: str) -> str:
    """Only the letters and digits, in lower case."""
    if text.isascii():  # several times faster than the regular expression
        return text.lower().encode().translate(None, _NO_ASCII_LETTER).decode()
    return _NO_LETTER.sub("", text.lower())


def _spelling(mentions: Sequence[str], owners: Indices, names: list[str]) -> dict[str, Array]:
    """How alike the two are letter by letter, in order and without spaces."""
    letters = [_letters(mention) for mention in mentions]
    ours, theirs = [letters[owner] for owner in owners.tolist()], [_letters(name) for name in names]
    alike = process.cpdist(ours, theirs, scorer=fuzz.ratio) / 100
    is_one_word = np.array([" " not in mention for mention in mentions], bool)[owners]
    return {
        "letters_alike": alike,
        "letters_nearly_equal": np.maximum(alike - 0.8, 0) * 5,
        "is_one_word": is_one_word,
        "letters_of_one_word_alike": alike * is_one_word,
        "is_short_form": np.array([is_short_form(mention) for mention in mentions], bool)[owners],
    }
