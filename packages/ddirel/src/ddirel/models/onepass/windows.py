"""Candidates as the encoder sees them: windows of tokens, with one marker token per mention."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from ddirel.data.document import Span
from ddirel.data.sentences import sentence_numbers
from ddirel.models.onepass.features import entity_features, mention_features, pair_features
from ddirel.nn.encoder import Tokenizer
from ddirel.pairs.candidates import Candidates
from ontoembed.core.arrays import Ints

# Brackets, with at most one level of brackets inside.
_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]{0,100}[)\]]){1,300}[)\]]")
_LETTERS_PER_DIGIT = 4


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


class Passage(NamedTuple):
    """A stretch of text that holds pairs."""

    document: int
    text: str
    members: range  # of the document's mentions
    spans: list[list[Span]]  # of each member, in `text`
    rows: Ints  # of the document's candidate pairs


def make_windows(
    documents: Sequence[Candidates], tokenizer: Tokenizer, size: int, hide_names: bool, hide_statistics: bool = False
) -> list[Window]:
    """Give every candidate pair exactly one window, of at most `size` tokens of text."""
    passages = [passage for number, candidates in enumerate(documents) for passage in _passages(number, candidates)]
    texts = [_blank_statistics(passage) if hide_statistics else passage.text for passage in passages]
    windows = []
    for (number, _, members, spans, rows), encoding in zip(passages, tokenizer.encode(texts), strict=True):
        candidates = documents[number]
        mentions = candidates.mentions[members.start : members.stop]
        tokens, markers = _mark(encoding, spans, hide_names, tokenizer.marker)
        pairs = candidates.pairs[rows] - members.start
        of_markers = mention_features(mentions, candidates.schema, bool(candidates.document.subject))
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


def _passages(number: int, candidates: Candidates) -> Iterator[Passage]:
    document, mentions = candidates.document, candidates.mentions

    def passage(start: int, end: int, members: range, rows: Ints) -> Passage:
        spans = [[(a - start, b - start) for a, b in mentions[member].spans] for member in members]
        return Passage(number, document.text[start:end], members, spans, rows)

    if not len(candidates.pairs):
        return
    if candidates.schema.scope != "sentence":
        yield passage(0, len(document.text), range(len(mentions)), np.arange(len(candidates.pairs)))
        return
    of_mention = sentence_numbers(document, mentions)
    of_pair = of_mention[candidates.pairs[:, 0]]
    for index in np.unique(of_pair).tolist():
        sentence = document.sentences[index]
        members = range(*np.searchsorted(of_mention, [index, index + 1]))
        rows = np.arange(*np.searchsorted(of_pair, [index, index + 1]))
        yield passage(sentence.start, sentence.end, members, rows)


def _blank_statistics(passage: Passage) -> str:
    """The text with spaces in place of brackets such as "(2.7 vs 9.1 h; P < .01)", unless a mention is in them."""

    def blank(brackets: re.Match[str]) -> str:
        digits, letters = sum(map(str.isdigit, brackets[0])), sum(map(str.isalpha, brackets[0]))
        holds_mention = any(a < brackets.end() and brackets.start() < b for spans in passage.spans for a, b in spans)
        return brackets[0] if holds_mention or letters >= _LETTERS_PER_DIGIT * digits else " " * len(brackets[0])

    return _BRACKETS.sub(blank, passage.text)


def _mark(encoding: Encoding, spans: list[list[Span]], hide_names: bool, marker: int) -> tuple[Ints, Ints]:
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
