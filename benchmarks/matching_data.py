"""The corpora of the matching benchmark, and its two scores."""

import gzip
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree


class Mention(NamedTuple):
    text: str
    kind: str
    id: str
    document: str


Spans = Sequence[tuple[int, int]]


def ddi_sentences(data: Path) -> list[tuple[str, list[Spans]]]:
    """Each training sentence, with the spans of each of its mentions."""
    sentences = []
    with zipfile.ZipFile(data / "ddi/DDICorpus-2013.zip") as archive:
        for name in sorted(archive.namelist()):
            if name.startswith("DDICorpus/Train/") and name.endswith(".xml"):
                for sentence in ElementTree.fromstring(archive.read(name)).iter("sentence"):
                    offsets = [entity.attrib["charOffset"].split(";") for entity in sentence.iter("entity")]
                    ranges = [[tuple(map(int, part.split("-"))) for part in parts] for parts in offsets]
                    sentences.append((sentence.attrib["text"], [[(a, b + 1) for a, b in parts] for parts in ranges]))
    return sentences


def coverage(mentions: Sequence[list[Spans]], found: Sequence[Spans]) -> float:
    """The matched share of the mentions' characters; both are given text by text."""
    covered = total = 0
    for own, spans in zip(mentions, found, strict=True):
        matched = {at for start, end in spans for at in range(start, end)}
        places = [at for parts in own for start, end in parts for at in range(start, end)]
        covered, total = covered + sum(at in matched for at in places), total + len(places)
    return covered / total


def cdr_mentions(data: Path, split: str, known: set[str]) -> list[Mention]:
    """The mentions that have one MeSH id, and one that is among `known`."""
    mentions = []
    with gzip.open(data / f"cdr/CDR_{split}Set.PubTator.txt.gz", "rt", encoding="utf-8") as file:
        for record in file.read().strip().split("\n\n"):
            title, abstract, *rows = record.split("\n")
            document = f"{title.split('|', 2)[2]} {abstract.split('|', 2)[2]}"
            for cells in (row.split("\t") for row in rows):
                if len(cells) >= 6 and f"MESH:{cells[5]}" in known:
                    mentions.append(Mention(cells[3], cells[4], f"MESH:{cells[5]}", document))
    return mentions


def linking_scores(mentions: Sequence[Mention], answers: Sequence[str | None], kind: str) -> tuple[float, float]:
    """The share that is right: of all mentions of this kind, and of those that got an answer."""
    pairs = [(mention.id, answer) for mention, answer in zip(mentions, answers, strict=True) if mention.kind == kind]
    right = sum(gold == answer for gold, answer in pairs)
    return right / len(pairs), right / max(sum(answer is not None for _, answer in pairs), 1)
