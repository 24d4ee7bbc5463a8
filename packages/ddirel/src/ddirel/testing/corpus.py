"""Small generated corpora, with rules that any model can learn."""

import random
import re

from ddirel.data.document import Document, Mention, Relation

DRUGS = ["aspirin", "warfarin", "digoxin", "morphine", "heparin", "codeine", "ibuprofen", "atenolol"]
SENTENCES: list[tuple[str, str | None, tuple[int, int] | None]] = [
    ("[{}] raises the level of [{}].", "mechanism", (0, 1)),
    ("Avoid [{}] with [{}].", "advise", (0, 1)),
    ("Unlike [{}], [{}] raises the level of [{}].", "mechanism", (1, 2)),
    ("We compared [{}] and [{}].", None, None),
]
AWKWARD_TEXTS = ("", "Only [aspirin].", "[aspirin][warfarin]", "[β-Blocker 😀] über\r\n[unheard-of] and [aspirin]")


def annotate(id: str, marked: str, *relations: tuple[str, int, int]) -> Document:
    """Make an annotated document.

    Args:
        id: The document's.
        marked: Its text, with each mention as [name] or [name|type|concept]. The type is drug by default.
        *relations: Each as (label, head, tail), where the mentions are counted from 0.
    """
    text, mentions = "", list[Mention]()
    for number, piece in enumerate(re.split(r"[\[\]]", marked)):
        if number % 2:
            piece, type, *concepts = piece.split("|") if "|" in piece else (piece, "drug")
            span = (len(text), len(text) + len(piece))
            mentions.append(Mention(f"T{len(mentions) + 1}", (span,), type, piece, tuple(concepts)))
        text += piece
    related = [Relation(f"R{n}", label, mentions[a], mentions[b]) for n, (label, a, b) in enumerate(relations, 1)]
    return Document(id, text, (), tuple(mentions), tuple(related))


def make_corpus(count: int, seed: int) -> list[Document]:
    """Annotated documents of three sentences each, from four patterns and eight drugs.

    Args:
        count: The number of documents.
        seed: The same seed gives the same documents.
    """
    rng, documents = random.Random(seed), []
    for number in range(count):
        parts, relations, seen = [], [], 0
        for template, label, pair in rng.sample(SENTENCES, 3):
            parts.append(template.format(*rng.sample(DRUGS, 3)))
            relations += [(label, seen + pair[0], seen + pair[1])] if label and pair else []
            seen += template.count("[")
        documents.append(annotate(f"d{seed}.{number}", " ".join(parts), *relations))
    return documents
