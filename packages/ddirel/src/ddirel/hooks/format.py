"""How a plugin describes a format."""

from dataclasses import dataclass

from ontoembed.core.registry import Code
from ontoembed.core.settings import NoSettings


@dataclass(frozen=True)
class Format:
    """A format of documents or of predictions. It has a reader, a writer or both."""

    name: str
    summary: str
    recognises: Code | None = None
    """(File) -> bool, from the content."""
    read: Code | None = None
    """(File, settings) -> Iterator[Document | InputError]: an error stands for a document that is faulty."""
    settings: type = NoSettings
    write: Code | None = None
    """(Iterable[Document], TextIO) -> None, for a format that holds all documents in one file."""
    files: Code | None = None
    """(Document) -> {suffix: content}, for a format with files for each document."""
    suffix: str = ""
    """Of an output file, from which the format is then known."""
