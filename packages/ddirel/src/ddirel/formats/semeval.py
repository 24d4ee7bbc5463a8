"""The submission format of SemEval-2013 task 9.2: a line for each pair of mentions in a sentence."""

import re
from collections.abc import Iterable
from typing import TextIO

from ddirel.data.document import Document
from ddirel.formats.ddi import list_pairs

_SEPARATORS = re.compile(r"\||[^\S ]")


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        for sentence, head, tail, type in list_pairs(document):
            fields = (sentence.id, head.id, tail.id, "1" if type else "0", (type or "null").lower())
            line = "|".join(fields)
            if line.count("|") >= len(fields) or not line.isprintable():
                line = "|".join(_SEPARATORS.sub("_", field) for field in fields)
            stream.write(line + "\n")
