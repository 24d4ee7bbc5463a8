"""`read_queries`: from phenopackets, folders of them, and tables."""

import logging
from collections.abc import Iterator
from pathlib import Path

from ontoembed.core.errors import InputError
from ontoembed.entities.annotation_files import read_annotations
from ontoembed.entities.phenopackets import read_phenopackets
from ontoembed.entities.query import Query
from ontoembed.entities.samples import first_few
from ontoembed.entities.settings import AnnotationColumns
from ontoembed.io.input_file import InputFile, rereadable
from ontoembed.io.protection import StrPath

log = logging.getLogger(__name__)


def read_queries(path: StrPath, columns: AnnotationColumns | None = None) -> list[Query]:
    """Read the queries for `rank`.

    Args:
        path: A phenopacket, family or cohort in JSON; a folder or zip of such files, at any depth; or a table of
            queries and term ids, as for `embed_entities`.
        columns: Names a table's columns, and the files' encoding.

    Returns:
        The queries, in the order of the files.
    """
    columns = columns or AnnotationColumns()
    with rereadable(Path(path)) as readable:
        file = InputFile(readable, encoding=columns.encoding)
        if file.is_folder or len(file.files) > 1:
            queries = _read_folder(file)
        elif file.suffix == ".json" or file.head.lstrip().startswith(("{", "[")):
            queries = list(read_phenopackets(file))
        elif file.suffix in (".yaml", ".yml", ".pb"):
            raise InputError(f"{file}: phenopackets are read as JSON only. Convert it, as with phenopacket-tools.")
        else:
            queries = _read_table(file, columns)
    if not queries:
        raise InputError(
            f"{path} holds no phenopacket and no row. In a folder, the phenopackets' names must end in .json."
        )
    return queries


def _read_folder(folder: InputFile) -> list[Query]:
    queries: list[Query] = []
    others = []
    for file in _walk(folder):
        if file.suffix == ".json":
            queries += read_phenopackets(file)
        else:
            others.append(file.name)
    if others:
        log.info(f"{folder}: left out {len(others):,} files that do not end in .json: {first_few(others)}.")
    return queries


def _walk(folder: InputFile) -> Iterator[InputFile]:
    for file in folder.files:
        yield from _walk(file) if file.is_folder else [file]


def _read_table(file: InputFile, columns: AnnotationColumns) -> list[Query]:
    terms: dict[str, tuple[list[str], list[str]]] = {}
    for row in read_annotations(file, lambda _: False, columns):
        present, excluded = terms.setdefault(row.entity, ([], []))
        if row.term:
            (excluded if row.negated else present).append(row.term)
    return [Query(present, excluded, name) for name, (present, excluded) in terms.items()]
