"""The demonstration corpus. A language model wrote and labelled it; it is no source of medical facts."""

import itertools
import re
from importlib import resources

from ddirel.corpus.public import DEMONSTRATION
from ddirel.data.document import Document, Mention, Relation

_MENTION = re.compile(r"([\[{])([<>]?)(.+?)[\]}]")


def demo_corpus() -> list[Document]:
    """134 one-sentence documents with drugs, groups of drugs, and interactions of three types."""
    lines = (resources.files(__package__) / "sentences.txt").read_text(encoding="utf-8").splitlines()
    return [_document(f"demo{number}", *line.split("\t")) for number, line in enumerate(lines) if line[0] != "#"]


def _document(id: str, label: str, marked: str) -> Document:
    text = _MENTION.sub(r"\3", marked)
    sides: dict[str, list[Mention]] = {"<": [], ">": [], "": []}
    for number, match in enumerate(_MENTION.finditer(marked), 1):
        start = len(_MENTION.sub(r"\3", marked[: match.start()]))
        type = "drug" if match[1] == "[" else "group"
        sides[match[2]].append(Mention(f"T{number}", ((start, start + len(match[3])),), type, match[3]))
    pairs = itertools.product(sides["<"], sides[">"])
    relations = tuple(Relation(f"R{number}", label, *pair, symmetric=True) for number, pair in enumerate(pairs, 1))
    return Document(id, text, (), tuple(itertools.chain(*sides.values())), relations, DEMONSTRATION)
