"""Streams the children of an XML document's root, without opening any other file or the network."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile

XML = "{http://www.w3.org/XML/1998/namespace}"
_CHUNK_BYTES = 1 << 17  # the tree of one chunk stays in the processor's cache
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:")


def read_batches(source: InputFile) -> Iterator[tuple[Any, Any]]:
    """Again and again: the root with its next children, and the one of them that is not yet whole, or None."""
    parser = etree.XMLPullParser(
        events=["start"],
        tag="{*}" + source.root.rpartition(":")[2],
        encoding="utf-8" if source.encoding else None,
        resolve_entities="internal",
        no_network=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
    )
    root, ended = None, False
    try:
        with source.utf8() if source.encoding else source.binary() as stream:
            chunk = stream.read(_CHUNK_BYTES).lstrip()
            while chunk:
                parser.feed(chunk)
                for _, element in parser.read_events():
                    root = element if root is None else root
                if root is not None and len(root) > 1 and _is_list(root):
                    yield root, root[-1]
                    del root[:-1]
                chunk = stream.read(_CHUNK_BYTES)
        ended = True
        root = parser.close()
    except etree.XMLSyntaxError as error:
        # The parser objects, once it has read everything, to namespaces with a space or a letter such as é.
        faults = [one for one in parser.feed_error_log.filter_from_errors() if one.type_name != "WAR_NS_URI"]
        if faults or not ended or error.code != etree.ErrorTypes.WAR_NS_URI:
            line, message = (faults[0].line, faults[0].message) if faults else (error.lineno, error.msg)
            raise InputError(f"{source}, line {line}: {_explain(message, ended)}") from error
    yield root, None


def resolve_iri(base: str, reference: str) -> str:
    """The whole IRI of a reference, which may be relative."""
    if _SCHEME.match(reference):
        return reference
    if not reference or reference[0] == "#":
        return base.partition("#")[0] + reference
    return urljoin(base, reference)


def _explain(message: str, ended: bool) -> str:
    cause = re.sub(r"(, (use|try|see) (XML_PARSE|xmlCtxt).*|, line \d+, column \d+)", "", message.strip(), flags=re.S)
    if re.search(r"(?i)amplification|excessive|too (long|big|deep)|limit|loop|huge", cause):
        return f"the file is over a limit on nesting, entities or the length of a text ({cause})."
    if re.search(r"Entity '.*' not defined", cause):
        return f"{cause}. Entities from other files are never read; write out its text."
    if re.search(r"(?i)encoding|UTF-8", cause) and not ended:
        return f"the text is not in the encoding that the file states ({cause}). Save it as UTF-8, or use --encoding."
    return f"the XML is truncated or damaged ({cause}). Mend it or download it again."


def _is_list(root: Any) -> bool:
    """RDF/XML may also consist of one description, which is read whole."""
    return not any(key.endswith("}about") for key in root.attrib) and root.tag.endswith(("RDF", "Ontology"))
