"""PubMed's XML, as E-utilities and the baseline and update files give it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ddirel.data.document import Document
from ddirel.data.fulltext.markup import inline_text
from ddirel.data.sentences import join_parts
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile

_MARK = re.compile(
    rb"""<(?: P (?: MID (?:\s+Version=["'](?P<version>\d{1,9})["'])? \s*>\s* (?P<pmid>\d{1,9}) \s*<
                  | ubmed(?:Book)?Article[\s>] )
            | (?P<deletion>D)eleteCitation[\s>] )""",
    re.VERBOSE,
)
"""A PMID, or the start of a record or of the deletions."""
_LONGEST_MARK = 200
_BLOCK_BYTES = 1 << 15  # as lxml reads, so that both get equally far in a damaged file


def recognises(file: InputFile) -> bool:
    return file.root == "PubmedArticleSet"


def read(file: InputFile, settings: object) -> Iterator[Document | InputError]:
    for record in file.elements("PubmedArticle", "PubmedBookArticle"):
        if (pmid := next(record.iter("PMID"), None)) is None:
            yield InputError(f"{file}, line {record.sourceline}: an article has no PMID. Download the file again.")
            continue
        # A whole book has no title but the book's. OtherAbstract, mostly a translation, is not read.
        title = next(record.iter("ArticleTitle"), None)
        parts = [next(record.iter("BookTitle"), None) if title is None else title]
        parts += [part for part in record.iter("AbstractText") if part.getparent().tag == "Abstract"]
        id = _text(pmid)
        yield join_parts(id, [_text(part) for part in parts if part is not None], article_url(id))


def article_url(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"


def _text(element: Element) -> str:
    return inline_text(element) if len(element) else (element.text or "").strip()


def revisions(file: InputFile) -> list[tuple[int, int, int]]:
    """The PMID and version of each record, and 1 if it is a deletion. They are found without parsing the file."""
    records = []
    rest = b""
    in_deletions = False
    awaits_pmid = False  # a record's PMID is the first in it; later ones are those of comments and corrections
    with suppress(InputError), file.binary() as stream:  # `read` reports damage, after the articles before it
        while block := stream.read(_BLOCK_BYTES):
            block, end = rest + block, 0
            for mark in _MARK.finditer(block):
                if mark["pmid"] is None:
                    awaits_pmid, in_deletions = True, bool(mark["deletion"])
                elif awaits_pmid:
                    records.append((int(mark["pmid"]), int(mark["version"] or 1), int(in_deletions)))
                    awaits_pmid = in_deletions
                end = mark.end()
            rest = block[max(end, len(block) - _LONGEST_MARK) :]
    return records
