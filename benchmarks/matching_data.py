"""The corpus of the matching benchmark, and its score."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

Spans = Sequence[tuple[int, int]]


def ddi_sentences(data: Path) -> list[tuple[str, list[Spans]]]:
    """Each training sentence, with the spans of each of its mentions."""
    sentences: list[tuple[str, list[Spans]]] = []
    with zipfile.ZipFile(data / "ddi/DDICorpus-2013.zip") as archive:
        for name in sorted(archive.namelist()):
            if name.startswith("DDICorpus/Train/") and name.endswith(".xml"):
                for sentence in ElementTree.fromstring(archive.read(name)).iter("sentence"):
                    offsets = [entity.attrib["charOffset"].split(";") for entity in sentence.iter("entity")]
                    ranges = [[tuple(map(int, part.split("-"))) for part in parts] for parts in offsets]
                    sentences.append((sentence.attrib["text"], [[(a, b + 1) for a, b in parts] for parts in ranges]))
    return sentences


def coverage(mentions: Sequence[list[Spans]], matches: Sequence[Sequence[tuple[int, int, str]]]) -> float:
    """The matched share of the mentions' characters; both are given text by text."""
    covered = total = 0
    for of_text, spans in zip(mentions, matches, strict=True):
        matched = {at for start, end, _ in spans for at in range(start, end)}
        places = [at for parts in of_text for start, end in parts for at in range(start, end)]
        covered, total = covered + sum(at in matched for at in places), total + len(places)
    return covered / total
