"""The format in which PubMed saves a search: tagged lines such as `PMID-`, `TI  -` and `AB  -`."""

import itertools
from collections.abc import Iterator

from ddirel.data.document import Document
from ddirel.formats.columns import joined
from ddirel.formats.file import File


def recognises(file: File) -> bool:
    return file.head.lstrip().startswith("PMID-")


def read(file: File, settings: object) -> Iterator[Document]:
    fields: dict[str, list[str]] = {}
    tag = ""
    with file.text() as stream:
        for line in itertools.chain(stream, ["PMID-"]):
            if line.startswith("PMID-") and fields:
                title = fields.get("TI") or fields.get("BTI", [])  # a whole book has no title but the book's
                yield joined(fields["PMID"][0], [" ".join(title), " ".join(fields.get("AB", []))])
                fields = {}
            if line.strip():
                tag = line[:4].strip() or tag  # a value goes on in indented lines
                fields.setdefault(tag, []).append(line[5:].strip())
