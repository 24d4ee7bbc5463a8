"""Finds the local file of an import. Only the folder of the input, and those below it, are searched."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from ontoembed.support.errors import InputError

CATALOG = "catalog-v001.xml"
_SUFFIXES = ("", ".gz", ".owl", ".ttl", ".rdf", ".obo", ".owx", ".ofn", ".omn")


class Imports:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._catalogs: dict[Path, list[dict[str, str]]] = {}

    def find(self, iri: str, importer: Path) -> Path | None:
        for folder in dict.fromkeys([importer.absolute().parent, self._folder]):
            for name in self._names(iri, folder):
                for suffix in _SUFFIXES:
                    try:
                        path = (folder / (unquote(name).removeprefix("file:") + suffix)).resolve()
                        if path.is_relative_to(self._folder) and path.is_file():
                            return path
                    except (OSError, ValueError):  # not a possible name of a file
                        break
        return None

    def _names(self, iri: str, folder: Path) -> Iterator[str]:
        for entry in self._catalog(folder / CATALOG):
            if entry.get("name", "").removeprefix("duplicate:") == iri:
                yield entry.get("uri", "")
            elif (start := entry.get("uriStartString")) and iri.startswith(start):
                yield entry.get("rewritePrefix", "") + iri.removeprefix(start)
        steps = iri.rstrip("/#").split("/")
        yield from (iri, "/".join(steps[-2:]), steps[-1])

    def _catalog(self, path: Path) -> list[dict[str, str]]:
        if path not in self._catalogs:
            try:
                entries = ElementTree.parse(path).iter() if path.is_file() else iter(())
            except ElementTree.ParseError as error:
                raise InputError(f"{path} is truncated or damaged ({error}). Mend it or remove it.") from error
            self._catalogs[path] = [entry.attrib for entry in entries]
        return self._catalogs[path]
