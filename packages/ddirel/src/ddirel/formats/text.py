"""Plain text: a document per file, or per line."""

from collections.abc import Iterator

from ddirel.data.document import Document
from ddirel.formats.builtin import TextSettings
from ddirel.formats.file import File


def recognises(file: File) -> bool:
    return (file.suffix in ("", ".txt") or (file.named and not file.root)) and "\0" not in file.head


def read(file: File, settings: TextSettings) -> Iterator[Document]:
    if not settings.per_line:
        yield Document(file.stem, file.content())
        return
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                yield Document(f"{file.stem}:{number}", line.rstrip("\n"))
