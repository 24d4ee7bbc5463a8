"""Candidates as the encoder sees them: windows of tokens, with one marker token per mention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Encoding

from ddirel.data.sentences import sentence_numbers
from ddirel.models.onepass.features import entity_features, mention_features, pair_features
from ddirel.nn.encoder import Tokenizer
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Window:
    """One input of the encoder, and the pairs that are scored from it."""

    document: int
    tokens: Ints  # [tokens]
    markers: Ints  # [markers] positions in `tokens`
    mentions: Ints  # [markers] the mention that each marker stands for
    marker_features: Ints  # [markers, features]
    rows: Ints  # [pairs] rows of the document's candidate pairs
    pairs: Ints  # [pairs, 2] indices into `markers`
    pair_features: Ints  # [pairs, features]


def make_windows(documents: Sequence[Candidates], tokenizer: Tokenizer, size: int, hide_names: bool) -> list[Window]:
    """Give every candidate pair exactly one window, of at most `size` tokens of text."""
    passages = [(n, *passage) for n, c in enumerate(documents) for passage in _passages(c)]
    encodings = tokenizer.encode([documents[n].document.text[a:b] for n, a, b, _, _ in passages])
    windows = []
    for (number, start, _, members, rows), encoding in zip(passages, encodings, strict=True):
        candidates = documents[number]
        mentions = candidates.mentions[members.start : members.stop]
        spans = [[(a - start, b - start) for a, b in mention.spans] for mention in mentions]
        tokens, markers = _mark(encoding, spans, hide_names, tokenizer.marker)
        pairs = candidates.pairs[rows] - members.start
        of_markers = mention_features(mentions, candidates.schema)
        content = np.cumsum(tokenizer.is_content[tokens].astype(np.int64))
        sentences = sentence_numbers(candidates.document, mentions)
        of_pairs = pair_features(mentions, pairs, markers, content[markers], sentences)
        if candidates.schema.scope == "document":
            of_pairs = np.hstack([of_pairs, entity_features(mentions, pairs, candidates.groups[rows], sentences)])
        for kept, chosen in _cut(len(tokens), markers[pairs], size):
            inside = np.flatnonzero(np.isin(markers, kept))
            windows.append(
                Window(
                    document=number,
                    tokens=tokenizer.wrap(tokens[kept]),
                    markers=np.searchsorted(kept, markers[inside]) + len(tokenizer.prefix),
                    mentions=inside + members.start,
                    marker_features=of_markers[inside],
                    rows=rows[chosen],
                    pairs=np.searchsorted(inside, pairs[chosen]),
                    pair_features=of_pairs[chosen],
                )
            )
    return windows


def _passages(candidates: Candidates) -> Iterator[tuple[int, int, range, Ints]]:
    """The stretches of text that hold pairs: start, end, their mentions and their rows."""
    document, mentions = candidates.document, candidates.mentions
    if not len(candidates.pairs):
        return
    if candidates.schema.scope != "sentence":
        yield 0, len(document.text), range(len(mentions)), np.arange(len(candidates.pairs))
        return
    of_mention = sentence_numbers(document, mentions)
    of_pair = of_mention[candidates.pairs[:, 0]]
    for number in np.unique(of_pair).tolist():
        sentence = document.sentences[number]
        members = range(*np.searchsorted(of_mention, [number, number + 1]))
        rows = np.arange(*np.searchsorted(of_pair, [number, number + 1]))
        yield sentence.start, sentence.end, members, rows


def _mark(encoding: Encoding, spans: list[list[tuple[int, int]]], hide_names: bool, marker: int) -> tuple[Ints, Ints]:
    """Put a marker before each mention, or in its place. Returns the tokens and the markers."""
    tokens = np.array(encoding.ids, dtype=np.int64)
    starts, ends = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2).T
    places = np.searchsorted(ends, [mention[0][0] for mention in spans], side="right")
    if hide_names:
        shown = np.ones(len(tokens), dtype=bool)
        for start, end in (span for mention in spans for span in mention):
            shown[np.searchsorted(ends, start, side="right") : np.searchsorted(starts, end)] = False
        tokens, places = tokens[shown], np.concatenate([[0], np.cumsum(shown)])[places]
    return np.insert(tokens, places, marker), places + np.arange(len(places))


def _cut(length: int, positions: Ints, size: int) -> Iterator[tuple[Ints, Ints]]:
    """Cover a passage with windows. Yields the tokens that each keeps, and the pairs it scores.

    A long passage is cut into blocks of half a window, and a window is two blocks. They are
    neighbours unless a pair lies further apart, in which case the text between is left out.
    """
    if length <= size:
        yield np.arange(length), np.arange(len(positions))
        return
    half = size // 2
    blocks = np.sort(positions, axis=1) // half
    # A pair within one block also gets the neighbouring block that it is closer to.
    alone = blocks[:, 0] == blocks[:, 1]
    first = np.clip((positions.sum(axis=1) - half) // (2 * half), 0, (length - 1) // half - 1)
    blocks[alone] = first[alone, None] + [0, 1]
    kinds, kind, counts = np.unique(blocks, axis=0, return_inverse=True, return_counts=True)
    members = np.split(np.argsort(kind.ravel(), kind="stable"), np.cumsum(counts)[:-1])
    for two, chosen in zip(kinds, members, strict=True):
        kept = (two[:, None] * half + np.arange(half)).ravel()
        yield kept[kept < length], chosen
