"""PubMed's XML, as E-utilities and the baseline files give it."""

from collections.abc import Iterator

from ddirel.document import Document
from ddirel.formats.columns import joined
from ddirel.formats.file import File


def recognises(file: File) -> bool:
    return file.root == "PubmedArticleSet"


def read(file: File, settings: object) -> Iterator[Document]:
    for article in file.elements("PubmedArticle", "PubmedBookArticle"):
        parts = [*article.findall(".//ArticleTitle")[:1], *article.findall(".//Abstract/AbstractText")]
        yield joined(article.findtext(".//PMID", ""), ["".join(part.itertext()).strip() for part in parts])
