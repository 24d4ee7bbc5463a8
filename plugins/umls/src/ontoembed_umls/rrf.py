"""Streams the columns of a Rich Release Format file."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from ontoembed import InputError, Source
from ontoembed_umls import table_name

Array: TypeAlias = NDArray[Any]
CUIS = 20_000_000
"""The number of every CUI is below this, so a mask over all of them is small."""
_BLOCK_BYTES = 1 << 24
_COLUMNS = {
    "MRCONSO": "CUI LAT TS LUI STT SUI ISPREF AUI SAUI SCUI SDUI SAB TTY CODE STR SRL SUPPRESS CVF",
    "MRREL": "CUI1 AUI1 STYPE1 REL CUI2 AUI2 STYPE2 RELA RUI SRUI SAB SL RG DIR SUPPRESS CVF",
    "MRSTY": "CUI TUI STN STY ATUI CVF",
    "MRDEF": "CUI AUI ATUI SATUI SAB DEF SUPPRESS CVF",
    "MRCUI": "CUI1 VER REL RELA MAPREASON CUI2 MAPIN",
}
_LOCAL = CUIS // 2  # the NCI Metathesaurus numbers its own concepts CL000001 and up


def batches(file: Source, columns: str) -> Iterator[pa.RecordBatch]:
    """The named columns, some 100,000 rows at a time."""
    names = [*_COLUMNS[table_name(file)].split(), "after the last bar"]
    reading = csv.ReadOptions(column_names=names, block_size=2 * _BLOCK_BYTES, use_threads=False)
    parsing = csv.ParseOptions(
        delimiter="|", quote_char=False, invalid_row_handler=lambda row: "error" if row.text.strip() else "skip"
    )
    converting = csv.ConvertOptions(include_columns=columns.split(), column_types=dict.fromkeys(names, pa.string()))
    done = 0
    with file.binary() as stream:
        # Blocks are cut here because Arrow's own streaming reads far ahead, on threads that outlive an error.
        while block := stream.read(_BLOCK_BYTES) + stream.readline(_BLOCK_BYTES):
            try:
                table = csv.read_csv(pa.BufferReader(block), reading, parsing, converting)
            except pa.ArrowInvalid as error:
                where = f", counting from row {done + 1:,}" if done else ""
                raise InputError(
                    f"{file} is truncated, damaged or not UTF-8 ({error}{where}). Unpack it from the release again."
                ) from error
            done += len(table)
            yield from table.to_batches()


def numbers(cuis: pa.Array, file: Source) -> Array:
    """5 for C0000005."""
    local = pc.starts_with(cuis, "CL").to_numpy(zero_copy_only=False)
    try:
        found = pc.ascii_ltrim(cuis, "CL").cast(pa.uint32()).to_numpy()
    except pa.ArrowInvalid as error:
        raise InputError(f"{file} has an id that is not a CUI ({error}). Remove any header row.") from error
    if found.max(initial=0) >= _LOCAL:
        raise InputError(f"{file} has a CUI of over 7 digits, C{found.max()}. Mend that row.")
    return np.asarray(np.where(local, found + _LOCAL, found), np.int32)


def cuis(numbers: Array, prefix: str = "UMLS:") -> pa.Array:
    """UMLS:C0000005 for 5."""
    local = numbers >= _LOCAL
    digits = pa.array(numbers % _LOCAL).cast(pa.string())
    padded = pc.ascii_lpad(digits, 7, "0")
    if local.any():
        padded = pc.if_else(local, pc.binary_join_element_wise("L", pc.ascii_lpad(digits, 6, "0"), ""), padded)
    return pc.binary_join_element_wise(f"{prefix}C", padded, "")


def among(column: pa.Array, *values: str) -> Array:
    return np.asarray(pc.is_in(column, pa.array(values, pa.string())))
