"""Sentence boundaries for documents that come without them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ddirel.data.document import Document, Mention, Sentence

_BOUNDARY = re.compile(r"""[.!?]["')\]”’]*\s+|\n[ \t\r]*\n\s*|(?:\n|[;,]\s)\s*(?=[-*•] )""")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(\[])(?:e\. ?g|i\. ?e|vs|cf|viz|al|approx|ca|figs?|dr|mrs?|st|inc|ltd|no"
    r"|i\.[vmp]|s\.c|p\.o|[bt]\.i\.d|q\.i?\.?d|u\.s)$",
    re.IGNORECASE,
)
_LINE_AND_CAPITAL = re.compile(r"^(.*[^\s,;:(\[-])[ \t\r]*\n[ \t]*(?=([A-Z]\S*))", re.MULTILINE)
_WRAPPED_WIDTHS = range(50, 131)


def with_sentences(document: Document, breaks: Sequence[int] = ()) -> Document:
    """The document with its own sentences or else with ones found by rule. One starts at each of `breaks`."""
    if document.sentences:
        return document
    text = document.text
    inside = np.zeros(len(text) + 1, dtype=bool)
    for mention in document.mentions or ():
        inside[mention.start + 1 : mention.end] = True
    found = {
        *breaks,
        *_after_headings(text),
        *(match.end() for match in _BOUNDARY.finditer(text) if _ends(text, match)),
    }
    cuts = sorted(cut for cut in found if cut < len(text) and not inside[cut])
    sentences: list[Sentence] = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        if length := len(text[start:end].rstrip()):
            sentences.append(Sentence(f"{document.id}.s{len(sentences)}", start, start + length, given=False))
    return replace(document, sentences=tuple(sentences))


def resplit(document: Document) -> Document:
    """The document with the sentences that it would get from a format that stores none."""
    if not (document.sentences and document.sentences[0].given):
        return with_sentences(document)
    flat = with_sentences(replace(document, text=document.text.replace("\n", " "), sentences=()))
    return replace(document, sentences=flat.sentences)


def _ends(text: str, boundary: re.Match[str]) -> bool:
    if boundary.group()[0] not in ".!?":
        return True
    before = text[max(0, boundary.start() - 12) : boundary.start()]
    following = text[boundary.end() : boundary.end() + 2]
    if _ABBREVIATION.search(before):
        return False
    # "E. coli", "spp. were" and "etc.) may" go on, whereas "... was given. warfarin ..." and "... 5 mg. mRNA" do not.
    small = following[:1].islower() and not following[1:].isupper() and not following[1:].isdigit()
    return not (small and (len(boundary.group().strip()) > 1 or not re.search(r"[^\W\d]{4}$", before)))


def _after_headings(text: str) -> Iterator[int]:
    """Where a capital starts a line, and the line before, such as a heading or a step, was not simply full."""
    width = max(map(len, text.split("\n")))
    for line in _LINE_AND_CAPITAL.finditer(text) if width < len(text) else ():
        full = width in _WRAPPED_WIDTHS and len(line[1]) + len(line[2]) > 0.8 * width
        if not full and line[1][-1] != ".":  # a full stop has its own rule
            yield line.end()


def sentence_numbers(document: Document, mentions: Sequence[Mention]) -> NDArray[np.int64]:
    """For each mention, the index of the sentence in which it starts."""
    return np.array([document.sentence_number(mention.start) for mention in mentions], dtype=np.int64)
