"""Streams the columns of a Rich Release Format file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from ontoembed import InputError, InputFile
from ontoembed_umls import parse_name

Array: TypeAlias = NDArray[Any]
CUIS = 20_000_000
"""The number of every CUI is below this, so a mask over all of them is small."""
_BLOCK_BYTES = 1 << 24
_COLUMNS = {
    "MRCONSO": "CUI LAT TS LUI STT SUI ISPREF AUI SAUI SCUI SDUI SAB TTY CODE STR SRL SUPPRESS CVF",
    "MRREL": "CUI1 AUI1 STYPE1 REL CUI2 AUI2 STYPE2 RELA RUI SRUI SAB SL RG DIR SUPPRESS CVF",
    "MRSTY": "CUI TUI STN STY ATUI CVF",
    "MRDEF": "CUI AUI ATUI SATUI SAB DEF SUPPRESS CVF",
    "MRRANK": "RANK SAB TTY SUPPRESS",
    "MRCUI": "CUI1 VER REL RELA MAPREASON CUI2 MAPIN",
}
_RELEASE = re.compile(r"\b\d{4}A[A-D]\b")
_LOCAL = CUIS // 2  # the NCI Metathesaurus numbers its own concepts CL000001 and up


@dataclass(frozen=True)
class RrfTable:
    """One table. A full release ships the large ones in parts, which are cut anywhere, even within a row."""

    name: str
    parts: list[InputFile]

    def __str__(self) -> str:
        return str(self.parts[0]) + (" (with its other parts)" if len(self.parts) > 1 else "")


def group_tables(files: list[InputFile]) -> dict[str, RrfTable]:
    """By name. A whole table wins over its parts, and the first of two copies over the second."""
    by_table: dict[str, dict[str, InputFile]] = {}
    for file in files:
        name, part = parse_name(file)
        first = by_table.setdefault(name, {}).setdefault(part, file)
        if len(releases := {*_RELEASE.findall(str(first))[-1:], *_RELEASE.findall(str(file))[-1:]}) > 1:
            raise InputError(f"{first} and {file} are of the releases {' and '.join(sorted(releases))}. Name one.")
    tables = {}
    for name, parts in by_table.items():
        in_order = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)]
        wanted = [""] if "" in parts else in_order[: len(parts)]
        if missing := [part for part in wanted if part not in parts]:
            raise InputError(f"{name}.RRF.{missing[0]} is missing beside {parts[max(parts)]}. Give the whole release.")
        tables[name] = RrfTable(name, [parts[part] for part in wanted])
    return tables


def batches(file: RrfTable, columns: str) -> Iterator[pa.RecordBatch]:
    """The named columns, some 100,000 rows at a time."""
    names = [*_COLUMNS[file.name].split(), "after the last bar"]
    reading = csv.ReadOptions(column_names=names, block_size=2 * _BLOCK_BYTES, use_threads=False)
    parsing = csv.ParseOptions(
        delimiter="|", quote_char=False, invalid_row_handler=lambda row: "error" if row.text.strip() else "skip"
    )
    converting = csv.ConvertOptions(include_columns=columns.split(), column_types=dict.fromkeys(names, pa.string()))
    done = 0
    for block in _blocks(file):
        try:
            table = csv.read_csv(pa.BufferReader(block), reading, parsing, converting)
        except pa.ArrowInvalid as error:
            where = f", counting from row {done + 1:,}" if done else ""
            raise InputError(
                f"{file} is truncated, damaged or not UTF-8 ({error}{where}). Unpack it from the release again."
            ) from error
        done += len(table)
        yield from table.to_batches()


def _blocks(file: RrfTable) -> Iterator[bytes]:
    """Whole rows. They are cut here because Arrow's own streaming reads far ahead, on threads that outlive an error."""
    open_row = b""
    for part in file.parts:
        with part.binary() as stream:
            while block := stream.read(_BLOCK_BYTES) + stream.readline(_BLOCK_BYTES):
                block = open_row + block
                end = block.rfind(b"\n") + 1 or (len(block) if len(block) > _BLOCK_BYTES else 0)
                open_row = block[end:]
                if end:
                    yield block[:end]
    if open_row:
        yield open_row


def numbers(cuis: pa.Array, file: RrfTable) -> Array:
    """5 for C0000005."""
    local = pc.starts_with(cuis, "CL").to_numpy(zero_copy_only=False)
    try:
        digits = pc.ascii_ltrim(cuis, "CL").cast(pa.uint32()).to_numpy()
    except pa.ArrowInvalid as error:
        raise InputError(f"{file} has an id that is not a CUI ({error}). Remove any header row.") from error
    if digits.max(initial=0) >= _LOCAL:
        raise InputError(f"{file} has a CUI of over 7 digits, C{digits.max()}. Mend that row.")
    return np.asarray(np.where(local, digits + _LOCAL, digits), np.int32)


def cuis(numbers: Array, prefix: str = "UMLS:") -> pa.Array:
    """UMLS:C0000005 for 5."""
    local = numbers >= _LOCAL
    digits = pa.array(numbers % _LOCAL).cast(pa.string())
    padded = pc.ascii_lpad(digits, 7, "0")
    if local.any():
        padded = pc.if_else(local, pc.binary_join_element_wise("L", pc.ascii_lpad(digits, 6, "0"), ""), padded)
    return pc.binary_join_element_wise(f"{prefix}C", padded, "")


def among(column: pa.Array, *values: str) -> Array:
    """Whether each cell is one of the values."""
    return np.asarray(pc.is_in(column, pa.array(values, pa.string())))
