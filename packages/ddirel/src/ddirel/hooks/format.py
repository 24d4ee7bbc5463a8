"""How a plugin describes a format."""

from dataclasses import KW_ONLY, dataclass

from ontoembed.core.registry import Code
from ontoembed.core.settings import NoSettings


@dataclass(frozen=True)
class Format:
    """A format of documents or of predictions. It has a reader, a writer or both.

    The fields after `suffix` are its traits. They are all that ddirel knows of a format, built in or not.
    """

    name: str
    summary: str
    recognises: Code | None = None
    """(File) -> bool, from the content. Without it, only `--input-format` chooses the reader."""
    read: Code | None = None
    """(File, settings) -> Iterator[Document | InputError | Unused]: an error stands for a document that is faulty."""
    settings: type = NoSettings
    """A dataclass of the reader's options."""
    write: Code | None = None
    """(Iterable[Document], TextIO) -> None, for a format that holds all documents in one file."""
    files: Code | None = None
    """(Document) -> {suffix: content}, for a format with files for each document."""
    suffix: str = ""
    """Of an output file, from which the format is then known."""

    _: KW_ONLY
    fallback: bool = False
    """The reader is asked only after all that are not fallbacks, as those of JSON, tables and plain text are."""
    companions: Code | None = None
    """(File) -> list[File]: the other files that `read` opens with this one, such as the text beside annotations.
    They are not read again as inputs of their own, and no output replaces them."""
    may_be_empty: bool = False
    """An empty file means something in this format, and is not a failed download."""
    ids_from_file_name: bool = False
    """Ids are `file.stem` or `file.stem:NUMBER`, so those of files with the same name need their folder in front."""
    revisions: Code | None = None
    """(File) -> rows of three integers, for a format whose later records revise or delete earlier ones: the id and
    the version of each record in order, and 1 if it is a deletion. Only the last of an id's highest version is read."""
    read_related: Code | None = None
    """As `read`, but it may save time by passing over documents without relations."""
    other_suffixes: tuple[str, ...] = ()
    """Those that an output may have too, although they do not choose this format."""
    relations_only: bool = False
    """The writer says nothing of a document without relations, and need not be given one."""
    binary: bool = False
    """`write` is given a stream of bytes."""
    takes_knowledge: bool = False
    """`write` has a third argument: the `Knowledge` of the model that made the predictions, or None without one."""
    writes_negated: bool = False
    """The writer shows that a relation is negated. Otherwise it is not given those, as they would pass for true."""
    writes_implied: bool = False
    """The writer can take a mention whose text is not at its span. Otherwise it is given the words that are there,
    and neither an implied mention without any nor its relations."""
