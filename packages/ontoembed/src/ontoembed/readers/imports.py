"""Finds the local file of an import. Only the folder of the input, and those below it, are searched."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from ontoembed.core.errors import InputError

CATALOG = "catalog-v001.xml"
_SUFFIXES = ("", ".gz", ".owl", ".ttl", ".rdf", ".obo", ".owx", ".ofn", ".omn")


class _Catalog(NamedTuple):
    files: dict[str, list[str]]
    """The files that stand for each IRI."""
    rewrites: list[tuple[str, str]]
    """The start of an IRI, and what replaces it."""


class Imports:
    """The files that imports may stand for, in one folder and those below it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._catalog, self._found_in = cache(_read_catalog), cache(self._search)

    def find(self, iri: str, importer: Path) -> Path | None:
        """The file, with its links resolved."""
        return self._found_in(importer.absolute().parent, iri) or self._found_in(self._folder, iri)

    def _search(self, folder: Path, iri: str) -> Path | None:
        files, rewrites = self._catalog(folder / CATALOG)
        rewritten = [new + iri.removeprefix(start) for start, new in rewrites if iri.startswith(start)]
        steps = iri.rstrip("/#").split("/")
        for name in (*files.get(iri, ()), *rewritten, iri, "/".join(steps[-2:]), steps[-1]):
            stem = str(folder / unquote(name).removeprefix("file:"))
            for file in filter(os.path.isfile, (stem + suffix for suffix in _SUFFIXES)):
                if (path := Path(file).resolve()).is_relative_to(self._folder):
                    return path
        return None


def _read_catalog(path: Path) -> _Catalog:
    catalog = _Catalog({}, [])
    try:
        entries = ElementTree.parse(path).iter() if path.is_file() else iter(())
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is truncated or damaged ({error}). Mend it or remove it.") from error
    for entry in entries:
        if start := entry.get("uriStartString"):
            catalog.rewrites.append((start, entry.get("rewritePrefix", "")))
        elif name := entry.get("name"):
            catalog.files.setdefault(name.removeprefix("duplicate:"), []).append(entry.get("uri", ""))
    return catalog
