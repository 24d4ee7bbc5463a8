"""The words of the functional and Manchester syntaxes, which spell IRIs, literals and comments alike."""

import re
from collections.abc import Iterator
from itertools import islice

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.readers.owl.vocabulary import PREFIXES

BLOCK_CHARACTERS = 1 << 18
MAX_TOKEN_CHARACTERS = 1 << 24
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_NAME = r"""[^\s(){}\[\],<>"=]++"""
_TOKEN = re.compile(
    rf"""(?:\s++|\#[^\n]*+)*+(
        [(),{{}}=] | <[^\s<>]*+> | {_STRING} (?: @[\w-]*+ | \^\^(?:<[^\s<>]*+>|{_NAME}) )?
        | '[^'\n]*+' | \[(?:{_STRING}|[^\]\["\n])*+\] | {_NAME} | ".* | \S | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_WHOLE_STRING = re.compile(_STRING, re.DOTALL)
_ESCAPE = re.compile(r"""\\(["\\'])""")


class Tokens:
    """Iterates over a file's tokens, and knows the line of the latest."""

    def __init__(self, source: InputFile) -> None:
        self._source, self.prefixes = source, dict(PREFIXES)
        self._text, self._first_line, self._count = "", 1, 0
        self._block: Iterator[str] = iter(())
        self.ends_in_line_break = True

    def __iter__(self) -> Iterator[str]:
        rest = ""
        with self._source.text() as stream:
            while more := stream.read(BLOCK_CHARACTERS) + stream.readline(MAX_TOKEN_CHARACTERS):
                self._first_line += self._text.count("\n") - rest.count("\n")
                self._text, self.ends_in_line_break = rest + more, more.rstrip(" \t").endswith("\n")
                tokens = list(filter(None, _TOKEN.findall(self._text)))
                rest = tokens.pop() if tokens and tokens[-1][0] == '"' and not _WHOLE_STRING.match(tokens[-1]) else ""
                self._count, self._block = len(tokens), iter(tokens)
                if max(len(rest), len(more) - BLOCK_CHARACTERS) >= MAX_TOKEN_CHARACTERS:
                    raise self.error(f"a line or a text is over the limit of {MAX_TOKEN_CHARACTERS:,} characters")
                yield from self._block
        if rest:
            raise self.error("a quote is never closed")

    def iri(self, token: str) -> str:
        if token[0] == "<" and token[-1] == ">":
            return token[1:-1]
        prefix, colon, local = token.partition(":")
        if prefix == "_":
            return token
        if not colon or prefix not in self.prefixes:
            raise self.error(f"'{token[:60]}' is not a name with a declared prefix")
        return self.prefixes[prefix] + local.replace("\\", "")

    @staticmethod
    def literal(token: str) -> tuple[str, str]:
        text, _, suffix = token[1:].rpartition('"')
        if "\\" in text:
            text = _ESCAPE.sub(r"\1", text)
        return text, suffix[1:] if suffix.startswith("@") else ""

    def error(self, cause: str) -> InputError:
        taken = self._count - sum(1 for _ in self._block)
        latest = next(islice(_TOKEN.finditer(self._text), max(taken - 1, 0), None))
        line = self._first_line + self._text.count("\n", 0, latest.start(1))
        return InputError(
            f"{self._source}, line {line}: {cause}. The file is truncated or damaged; mend it or download it again."
        )
