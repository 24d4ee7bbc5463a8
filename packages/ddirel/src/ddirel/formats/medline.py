"""The format in which PubMed saves a search: tagged lines such as `PMID-`, `TI  -` and `AB  -`."""

from collections.abc import Iterator

from ddirel.data.document import Document
from ddirel.data.sentences import join_parts
from ddirel.formats.pubmed import article_url
from ontoembed import InputError
from ontoembed.io.input_file import InputFile


def recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith("PMID-")


def read(file: InputFile, settings: object) -> Iterator[Document]:
    fields: dict[str, list[str]] = {}
    tag = ""
    with file.text() as stream:
        for line in stream:
            line = line.removeprefix("\ufeff")  # where saved searches were joined
            if line.startswith("PMID-") and fields:
                yield _document(fields)
                fields = {}
            if not fields and line.strip() and not line.startswith("PMID-"):
                raise InputError(f"{file} does not start with PMID-. Save the search in the format PubMed.")
            if line.strip():
                tag = line[:4].strip() or tag  # a value goes on in indented lines
                fields.setdefault(tag, []).append(line[5:].strip())
    if fields:
        yield _document(fields)


def _document(fields: dict[str, list[str]]) -> Document:
    pmid = fields["PMID"][0]
    title = fields.get("TI") or fields.get("BTI", [])  # a whole book has no title but the book's
    return join_parts(pmid, [" ".join(title), " ".join(fields.get("AB", []))], article_url(pmid))
