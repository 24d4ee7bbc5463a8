"""Turtle, TriG, N-Triples, N-Quads and JSON-LD to triples, parsed by Oxigraph."""

import io
import re
from collections.abc import Iterable
from itertools import chain

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from ontoembed.core.errors import InputError
from ontoembed.io.decoding import BlockStream
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.owl.rdf_blocks import drop_stray_stops, limit_json_nesting, limit_triple_nesting, read_blocks
from ontoembed.readers.owl.triples import Triples
from ontoembed.readers.owl.vocabulary import LINK, PREFIXES, default_base

_QUAD = re.compile(r'^(<\S*>|_:\S+) <\S*> (<\S*>|_:\S+|".*"\S*) (<\S*>|_:\S+) \.\s*$', re.MULTILINE)
_USUAL_PREFIXES = "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in PREFIXES.items()).encode()
"""Many files use them undeclared. They go in front of the first line, so line numbers stay true."""


def read_turtle(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read Turtle, TriG, N-Triples or N-Quads."""

    def warn_of_stop() -> None:
        draft.warn(source.name, "a full stop before ']' is not valid Turtle, and is passed over.")

    with source.utf8() as stream:
        blocks = limit_triple_nesting(read_blocks(stream), str(source))
        if _QUAD.search(source.head[: 1 << 14]):
            _read(blocks, RdfFormat.N_QUADS, source, draft)
        else:  # TriG includes Turtle and N-Triples
            _read(chain([_USUAL_PREFIXES], drop_stray_stops(blocks, warn_of_stop)), RdfFormat.TRIG, source, draft)


def read_json_ld(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read JSON-LD that holds its own context."""
    with source.utf8() as stream:
        _read(limit_json_nesting(read_blocks(stream), str(source)), RdfFormat.JSON_LD, source, draft)


def _read(blocks: Iterable[bytes], syntax: RdfFormat, source: InputFile, draft: Draft) -> None:
    triples = Triples(draft, str(source))
    adder = triples.adder
    stream = io.BufferedReader(BlockStream(blocks), 1 << 16)
    try:
        for quad in parse(stream, syntax, base_iri=default_base(source.name), lenient=True):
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


def _explain(message: str) -> str:
    if "LoadDocumentCallback" in message or "remote context" in message:
        return "its @context is in another document, which is never fetched. Paste the context into the file."
    return f"{message[:300]}. The file is truncated or damaged; mend it or download it again."
