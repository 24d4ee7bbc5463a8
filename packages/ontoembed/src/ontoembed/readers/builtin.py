"""The built-in formats, and how each is recognised."""

import re

from ontoembed.hooks import Reader, hookimpl
from ontoembed.readers.source import Source


def _is_obo(source: Source) -> bool:
    return bool(re.search(r"(?:^|[\r\n])[ \t]*(?:format-version:|\[(?:Term|Typedef)\][ \t]*[\r\n!])", source.head))


@hookimpl
def ontoembed_readers() -> list[Reader]:
    return [Reader("obo", "OBO 1.0 to 1.4", _is_obo, "ontoembed.readers.obo:read")]
