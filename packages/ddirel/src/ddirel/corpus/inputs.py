"""One input of a corpus: a file with the format that reads it."""

import hashlib
from dataclasses import dataclass

from ddirel.corpus.revisions import NO_RECORDS, Records, as_records
from ddirel.hooks import Format
from ontoembed.core.registry import resolve
from ontoembed.io.input_file import InputFile


@dataclass(frozen=True, slots=True)
class Input:
    file: InputFile
    name: str
    """The file's path within its corpus."""
    format: Format
    companions: tuple[InputFile, ...] = ()
    """The other files that its reader opens."""
    source: str = ""
    """The name of its folder, in a corpus that has several."""
    prefix: str = ""
    """For the ids that are made of the file's name, if a file in another folder has the same."""

    @property
    def size(self) -> int:
        """In bytes, as stored, with its companions."""
        return sum(file.size for file in (self.file, *self.companions))

    def content_hash(self) -> str:
        """Of the file and its companions, wherever they lie and whenever they were copied."""
        hashes = sorted(file.sha256() for file in (self.file, *self.companions))
        return hashlib.sha256("".join(hashes).encode()).hexdigest()

    def records(self) -> Records:
        """The records that it gives or deletes, if its format has revisions."""
        return as_records(resolve(self.format.revisions)(self.file)) if self.format.revisions else NO_RECORDS
