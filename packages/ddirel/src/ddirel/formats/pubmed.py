"""PubMed's XML, as E-utilities and the baseline and update files give it."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ddirel.corpus.revisions import Ledger
from ddirel.data.document import Document
from ddirel.formats.columns import joined
from ddirel.formats.file import Element, File
from ontoembed import InputError

# A record's own PMID is the first in it. Later ones are those of comments and corrections.
_MARK = re.compile(rb"""<(?:P(?:MID(?:\s+Version=["'](\d{1,9})["'])?\s*>\s*(\d{1,9})\s*<|ubmed(?:Book)?Article[\s>])"""
                   rb"|(D)eleteCitation[\s>])")  # fmt: skip
_LONGEST_MARK = 200
_BLOCK_BYTES = 1 << 15  # as lxml reads, so that both get equally far in a damaged file


def recognises(file: File) -> bool:
    return file.root == "PubmedArticleSet"


def read(file: File, settings: object) -> Iterator[Document | InputError]:
    for record in file.elements("PubmedArticle", "PubmedBookArticle"):
        if (pmid := next(record.iter("PMID"), None)) is None:
            yield InputError(f"{file}, line {record.sourceline}: an article has no PMID. Download the file again.")
            continue
        # A whole book has no title but the book's. OtherAbstract, mostly a translation, is not read.
        title = next(record.iter("ArticleTitle"), None)
        parts = [next(record.iter("BookTitle"), None) if title is None else title]
        parts += [part for part in record.iter("AbstractText") if part.getparent().tag == "Abstract"]
        yield joined(_text(pmid), [_text(part) for part in parts if part is not None])


def _text(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def ledger(file: File) -> Ledger:
    """The file's records. They must be known before the first is used, so they are found without parsing it all."""
    rows, rest, deleting, expected = [], b"", False, False
    with suppress(InputError), file.binary() as stream:  # `read` reports damage, after the articles before it
        while block := stream.read(_BLOCK_BYTES):
            block, end = rest + block, 0
            for mark in _MARK.finditer(block):
                version, pmid, deletion = mark.groups()
                if pmid is None:
                    expected, deleting = True, bool(deletion)
                elif expected:
                    rows.append((int(pmid), int(version or 1), deleting))
                    expected = deleting
                end = mark.end()
            rest = block[max(end, len(block) - _LONGEST_MARK) :]
    return np.array(rows, np.int32).reshape(-1, 3)
