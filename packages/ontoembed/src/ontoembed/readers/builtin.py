"""The built-in formats, and how each is recognised."""

import re
from dataclasses import dataclass

from ontoembed.hooks import Reader, hookimpl
from ontoembed.readers.source import Source
from ontoembed.support.settings import setting

SSSOM_COLUMNS = ("subject_id", "predicate_id", "object_id")


@dataclass(frozen=True)
class LoadSettings:
    """The options of `load_ontology` that hold for every format."""

    download: bool = setting(False, "Fetch inputs that are URLs or OBO Foundry names (go, hp), once.")
    reason: bool = setting(False, "Add the parents that a reasoner infers. Needs owlready2 and Java.")
    label_language: str = setting("en", "Prefer labels and definitions in this language.")


@dataclass(frozen=True)
class SssomSettings:
    join: bool = setting(True, "Make one concept of those that a mapping calls the same.")


def _is_obo(source: Source) -> bool:
    return bool(re.search(r"(?:^|[\r\n])[ \t]*(?:format-version:|\[(?:Term|Typedef)\][ \t]*[\r\n!])", source.head))


def _is_sssom(source: Source) -> bool:
    return source.has_columns(*SSSOM_COLUMNS)


@hookimpl
def ontoembed_readers() -> list[Reader]:
    return [
        Reader("obo", "OBO 1.0 to 1.4", _is_obo, "ontoembed.readers.obo:read"),
        Reader(
            "sssom", "SSSOM mappings between other inputs", _is_sssom, "ontoembed.readers.sssom:read", SssomSettings
        ),
    ]
