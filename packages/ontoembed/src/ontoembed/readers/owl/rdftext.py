"""Turtle, TriG, N-Triples, N-Quads and JSON-LD to triples, parsed by Oxigraph."""

import codecs
import io
import re
from typing import IO, cast

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.json_files import load_json
from ontoembed.readers.owl.triples import Triples
from ontoembed.readers.owl.vocabulary import LINK, MAX_DEPTH, PREFIXES, default_base

_QUAD = re.compile(r'^(<\S*>|_:\S+) <\S*> (<\S*>|_:\S+|".*"\S*) (<\S*>|_:\S+) \.\s*$', re.MULTILINE)
_TOLERATED = re.compile(r"line \d.*?(should end with a '\]'|prefix (owl|rdf|rdfs|xsd): has not been declared)")
_STRAY_STOP = re.compile(  # a full stop before `]`, outside texts, IRIs and comments
    r"""(("{3}|'{3}|["'])(?:\\.|(?!\2).)*+(?:\2|\Z) | <[^\s<>]*+> | \#[^\n]*+ | \\.) | \.(?=\s*+\])""",
    re.VERBOSE | re.DOTALL,
)


def read_turtle(source: InputFile, draft: Draft, _settings: object) -> None:
    syntax = (
        RdfFormat.N_QUADS if _QUAD.search(source.head[: 1 << 14]) else RdfFormat.TRIG
    )  # TriG includes the other two
    try:
        with source.binary() as stream:
            _read(stream, syntax, source, draft)
    except InputError as error:
        if not (slip := _TOLERATED.search(str(error))):
            raise
        draft.warn(source.name, f"not valid Turtle, but read all the same ({slip[0]}).")
        with source.text() as text:
            mended = _STRAY_STOP.sub(lambda found: found[1] or " ", text.read())
        declared = "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in PREFIXES.items())
        _read(io.BufferedReader(io.BytesIO((declared + mended).encode())), syntax, source, draft)


def read_json_ld(source: InputFile, draft: Draft, _settings: object) -> None:
    load_json(source)  # for its limits, and its account of damage
    with source.binary() as stream:
        _read(stream, RdfFormat.JSON_LD, source, draft)


def _read(stream: IO[bytes], syntax: RdfFormat, source: InputFile, draft: Draft) -> None:
    triples = Triples(draft, str(source))
    adder = triples.adder
    if stream.peek(3).startswith(codecs.BOM_UTF8):  # type: ignore[attr-defined]
        stream.read(3)
    guarded = cast(IO[bytes], _Shallow(stream, source))
    try:
        for quad in parse(guarded, syntax, base_iri=default_base(source.name), lenient=True):
            subject, value = quad.subject, quad.object
            name = subject.value if type(subject) is NamedNode else str(subject)
            if type(value) is Literal:
                adder(quad.predicate.value)(name, value.value, value.language or "")
            elif type(value) is NamedNode:
                adder(quad.predicate.value)(name, value.value, LINK)
            elif type(value) is BlankNode:
                adder(quad.predicate.value)(name, str(value), LINK)
            else:
                draft.skipped["statements about triples"] += 1
    except SyntaxError as error:
        raise InputError(f"{source}: {_explain(error.msg)}") from error
    except MemoryError as error:
        raise InputError(f"{source} has a term over the limit of 16 MB, or an unclosed quote ({error}).") from error
    triples.finish()


class _Shallow(io.BufferedIOBase):
    """Refuses triples nested within triples past the limit: they would overflow Oxigraph's stack."""

    def __init__(self, stream: IO[bytes], source: InputFile) -> None:
        self._stream, self._source, self._depth = stream, source, 0

    def read(self, size: int | None = -1) -> bytes:
        data = self._stream.read(size or -1)
        if self._depth or b"<<(" in data:
            for mark in re.findall(rb"<<\(|\)>>", data):
                self._depth = self._depth + 1 if mark == b"<<(" else max(self._depth - 1, 0)
                if self._depth > MAX_DEPTH:
                    raise InputError(f"{self._source} nests triples over the limit of {MAX_DEPTH} levels.")
        return data


def _explain(message: str) -> str:
    if "LoadDocumentCallback" in message or "remote context" in message:
        return "its @context is in another document, which is never fetched. Paste the context into the file."
    if "UTF-8" in message:
        return f"{message}. Save the file as UTF-8."
    return f"{message[:300]}. The file is truncated or damaged; mend it or download it again."
