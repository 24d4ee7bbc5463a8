"""Sentence boundaries for documents that come without them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ddirel.data.document import Document, Mention, Sentence, Span

_NUMBERS = r"\d{1,3}(?:[,–-] ?\d{1,3})*"
_STOP = re.compile(rf"""[.!?]["')\]”’]*(?P<citation>(?:\[{_NUMBERS}\])+|\({_NUMBERS}\)|{_NUMBERS}|[⁰¹²³⁴-⁹,⁻]+)?\s+""")
_PARAGRAPH_OR_BULLET = re.compile(r"\n[ \t\r]*\n\s*|(?:\n|[;,]\s)\s*(?=[-*•] )")
_BULLETS = ("- ", "* ", "• ")
_LINE_AND_CAPITAL = re.compile(r"^(.*[^\s,;:(\[-])[ \t\r]*\n[ \t]*(?=([A-Z]\S*))", re.MULTILINE)
_WRAPPED_WIDTHS = range(50, 131)

_LONGEST_ABBREVIATION = 12
_LAST_WORD = re.compile(r"(?<![^\s(\[])(?:e\. g|i\. e|[\w.]+)$")
_NEVER_LAST = re.compile(r"[Ee]\. ?g|[Ii]\. ?e|[Vv]s|[Cc]f|viz|[Aa]pprox|ca|[Ff]igs?|FIG|Dr|Mrs?|St|Prof")
_SELDOM_LAST = re.compile(r"al|Inc|Ltd|(?:[a-z]\.)+[a-z]|I\.[VMP]|S\.C|P\.O|[BTQ]\.(?:I\.)?D|U\.[SK]")
"""As in "i.c.v. MK-801" or "et al. Smith". Only a word that opens sentences shows that one has ended there."""
_OPENER = re.compile(r"(?:The|This|These|Those|There|They|We|It|In|Our|After|However|Thus|Both|All|An?|No)[ ,]")
_LAST_BEFORE_A_CAPITAL = re.compile(r"[Nn]os?|[Vv]ol|[Rr]efs?|[Ee]q|[Tt]ab|[Ss]uppl|subsp|resp|incl|excl|conc|equiv")
"""As in "No. 5", "no. NCT01" or "subsp. lactis". They end a sentence only before a capitalised word."""


def with_sentences(document: Document, breaks: Sequence[int] = ()) -> Document:
    """Give a document sentences, found by rule, unless it has some. No mention is cut.

    Args:
        document: The document.
        breaks: Offsets at which a sentence must start.
    """
    if document.sentences:
        return document
    spans = sentence_spans(document.text, breaks, document.mentions or ())
    return replace(document, sentences=number_sentences(document.id, spans))


def join_parts(id: str, parts: Sequence[str], url: str = "") -> Document:
    """A document of several parts, such as a title and an abstract. No sentence runs from one into the next."""
    parts = [part for part in parts if part]
    text = " ".join(parts)
    breaks = list(accumulate(len(part) + 1 for part in parts[:-1]))
    return Document(id, text, number_sentences(id, sentence_spans(text, breaks)), url=url)


def number_sentences(document_id: str, spans: Sequence[Span]) -> tuple[Sentence, ...]:
    """Sentences that were found by rule, with ids made from the document's."""
    return tuple([Sentence(f"{document_id}.s{number}", start, end, False) for number, (start, end) in enumerate(spans)])


def sentence_spans(text: str, breaks: Sequence[int] = (), mentions: Sequence[Mention] = ()) -> list[Span]:
    """Where each sentence of a text starts and ends. One starts at each of `breaks`, and none within a mention."""
    starts = {*breaks, *(stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop))}
    if "\n" in text:
        starts.update(_after_headings(text))
    if "\n" in text or any(bullet in text for bullet in _BULLETS):
        starts.update(match.end() for match in _PARAGRAPH_OR_BULLET.finditer(text))
    for mention in mentions:
        starts.difference_update(range(mention.start + 1, mention.end))
    cuts = sorted(start for start in starts if start < len(text))
    spans = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        if length := len(text[start:end].rstrip()):
            spans.append((start, start + length))
    return spans


def resplit(document: Document) -> Document:
    """The document with the sentences that it would get from a format that stores none."""
    if not (document.sentences and document.sentences[0].given):
        return with_sentences(document)
    flat = with_sentences(replace(document, text=document.text.replace("\n", " "), sentences=()))
    return replace(document, sentences=flat.sentences)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    before = text[max(0, stop.start() - _LONGEST_ABBREVIATION) : stop.start()]
    following = text[stop.end() : stop.end() + 2]
    starts_with_capital = following[:1].isupper()
    if starts_with_capital and before[-7:].isalpha() and len(before) >= 7:
        return True  # the usual case, as no abbreviation is so long
    last_word = _LAST_WORD.search(before)
    word = last_word.group() if last_word else ""
    if _NEVER_LAST.fullmatch(word):
        return False
    if _SELDOM_LAST.fullmatch(word):
        return _OPENER.match(text, stop.end()) is not None
    if _LAST_BEFORE_A_CAPITAL.fullmatch(word):
        return starts_with_capital and not following.isupper() and not stop["citation"]
    if citation := stop["citation"]:
        # Bare digits are also decimals and positions, as in "2.5 Gy" and "c.123 G".
        follows_a_word = before[-3:].isalpha() or before.endswith((")", "%"))
        return starts_with_capital and (follows_a_word or not citation[0].isdecimal())
    if not following[:1].islower() or following[1:].isupper() or following[1:].isdigit():
        return True  # also before "mRNA" and "p53"
    # "E. coli", "spp. were" and "etc.) may" go on, whereas "... was given. warfarin ..." does not.
    return len(stop.group().strip()) == 1 and len(before) >= 4 and before[-4:].isalpha()


def _after_headings(text: str) -> Iterator[int]:
    """Where a capital starts a line, and the line before, such as a heading or a step, was not simply full."""
    width = max(map(len, text.split("\n")))
    for line in _LINE_AND_CAPITAL.finditer(text):
        is_full = width in _WRAPPED_WIDTHS and len(line[1]) + len(line[2]) > 0.8 * width
        if not is_full and line[1][-1] != ".":  # a full stop has its own rule
            yield line.end()


def sentence_numbers(document: Document, mentions: Sequence[Mention]) -> NDArray[np.int64]:
    """For each mention, the index of the sentence in which it starts."""
    return np.array([document.sentence_number(mention.start) for mention in mentions], dtype=np.int64)
