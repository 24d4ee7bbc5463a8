"""Writes an alignment as SSSOM: a table of mappings, below its metadata as YAML in comments."""

from __future__ import annotations

import csv
import hashlib
import json
import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import ontoembed
from ontoembed.io.atomic import StrPath, output
from ontoembed.io.packing import check_format
from ontoembed.io.spreadsheets import as_text
from ontoembed.readers.sssom import BARE_IDS

if TYPE_CHECKING:
    from ontoembed.curation.alignment.aligning import Alignment

_COLUMNS = (
    "subject_id",
    "subject_label",
    "predicate_id",
    "object_id",
    "object_label",
    "mapping_justification",
    "confidence",
)
_BUILT_IN_PREFIXES = {"skos": "http://www.w3.org/2004/02/skos/core#", "semapv": "https://w3id.org/semapv/vocab/"}
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(?!//)(.+)")
_IRI = re.compile(r"(\w+://.*[#/=])(.+)")
_OBO = "http://purl.obolibrary.org/obo/"


def check_name(path: StrPath | None) -> None:
    check_format(None if path is None else str(path), "SSSOM", ".tsv")


def write_sssom(alignment: Alignment, path: StrPath | None) -> None:
    check_name(path)
    prefixes = _Prefixes([concept for one in alignment.mappings for concept in (one.subject_id, one.object_id)])
    rows = [
        (
            prefixes.curie(mapping.subject_id),
            as_text(mapping.subject_label),
            "skos:exactMatch",
            prefixes.curie(mapping.object_id),
            as_text(mapping.object_label),
            "semapv:LexicalMatching" if mapping.by_name else "semapv:CompositeMatching",
            mapping.confidence,
        )
        for mapping in alignment.mappings
    ]
    metadata = {
        "mapping_set_id": f"https://w3id.org/sssom/mappings/{hashlib.sha256(repr(rows).encode()).hexdigest()[:32]}",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "ontoembed",
        "mapping_tool_version": ontoembed.__version__,
    }
    with output(path) as file:
        file.write("#curie_map:\n")
        file.writelines(
            f"#  {json.dumps(prefix)}: {json.dumps(iri)}\n" for prefix, iri in sorted(prefixes.iris.items())
        )
        file.writelines(f"#{key}: {json.dumps(value)}\n" for key, value in metadata.items())
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([_COLUMNS, *rows])


class _Prefixes:
    """SSSOM takes only CURIEs, and wants each prefix declared."""

    def __init__(self, ids: list[str]) -> None:
        curies = filter(None, map(_CURIE.fullmatch, ids))
        self.iris = {curie[1]: f"{_OBO}{curie[1]}_" for curie in curies} | _BUILT_IN_PREFIXES
        self._prefix_of_iri: dict[str, str] = {}

    def curie(self, concept: str) -> str:
        if _CURIE.fullmatch(concept):
            return concept
        iri = _IRI.fullmatch(concept)
        base, local = iri.groups() if iri else (BARE_IDS, concept)
        if base not in self._prefix_of_iri:
            self._prefix_of_iri[base] = prefix = self._unused_prefix(base)
            self.iris[prefix] = base
        return f"{self._prefix_of_iri[base]}:{local}"

    def _unused_prefix(self, base: str) -> str:
        """The last word of the address that is no suffix: `mouse` for http://mouse.owl#."""
        parts = urlsplit(base)
        words = [part.removeprefix("www.").partition(".")[0] for part in (parts.netloc, *parts.path.split("/"))]
        word = next((word for word in reversed(words) if re.fullmatch(r"[A-Za-z]\w*", word, re.ASCII)), "ns")
        taken = {prefix.lower() for prefix in self.iris} | {"owl", "rdf", "rdfs", "sssom"}
        names = (f"{word}{number}" if number > 1 else word for number in range(1, len(taken) + 2))
        return next(name for name in names if name.lower() not in taken)
