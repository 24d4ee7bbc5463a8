"""The folder of a sharded prediction: gzipped documents, a receipt for each shard, and a manifest."""

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ddirel.corpus.inputs import Input
from ddirel.corpus.revisions import Records, as_records
from ddirel.formats.builtin import DOCUMENTS
from ddirel.hooks import Format
from ontoembed import InputError
from ontoembed.io.atomic import replace_file
from ontoembed.io.input_file import InputFile
from ontoembed.io.protection import note_input

log = logging.getLogger(__name__)
MANIFEST = "ddirel-shards.json"
SUFFIX = ".jsonl.gz"
_FORMAT = {"format": "ddirel shards", "format_version": 1}


def is_shard_folder(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> dict[str, Any]:
    """The `job` (its model and settings), the `shards` in order with their inputs, and `counts` if it is finished."""
    manifest = _read(folder / MANIFEST)
    is_whole = all(isinstance(manifest.get(key), dict) for key in ("job", "shards"))
    if not is_whole or any(manifest.get(key) != value for key, value in _FORMAT.items()):
        raise InputError(f"{folder / MANIFEST} is damaged, or not of this version of ddirel. Name another folder.")
    if strays := [name for name in manifest["shards"] if Path(name).name != name or not name.endswith(SUFFIX)]:
        raise InputError(f"{folder / MANIFEST} is damaged: {strays[0]} is no shard's name. Name another folder.")
    return manifest


def write_manifest(
    folder: Path, job: Mapping[str, Any], shards: Mapping[str, list[str]], counts: Mapping[str, int] | None = None
) -> None:
    """`shards` has the full paths of each shard's inputs. Without `counts`, the job is marked as unfinished."""
    _write(folder / MANIFEST, json.dumps(_FORMAT | {"job": job, "counts": counts, "shards": shards}, indent=1))


def list_shards(folder: Path) -> list[Input]:
    """The shards in order. Those of an unfinished job are refused, as they would pass for its whole result."""
    manifest = read_manifest(folder)
    paths = [folder / name for name in manifest["shards"]]
    # A receipt without `format` is from a release in which only PubMed had revisions.
    made_from = {path: receipt.get("format", "pubmed") for path in paths if (receipt := read_receipt(path))}
    if len(made_from) < len(paths) or not manifest.get("counts"):
        raise InputError(
            f"{folder} holds an unfinished prediction ({len(made_from):,} of {len(paths):,} shards). Run the "
            "same `ddirel predict` again to finish it, or name single shards."
        )
    if manifest["counts"].get("faults"):
        log.warning(f"{folder} lacks what was faulty in its inputs. `ddirel predict` names that each time.")
    note_input(folder / MANIFEST)
    return [Input(InputFile(path), path.name, _shard_format(made_from[path])) for path in paths]


@cache
def _shard_format(made_from: str) -> Format:
    """A shard holds documents. It bears the name of its inputs' format, as it revises and is revised like those."""
    return replace(DOCUMENTS, name=made_from, ids_from_file_name=False, revisions=_records)


def _records(shard: InputFile) -> Records:
    return as_records(read_receipt(shard.path)["records"])


def receipt_path(shard: Path) -> Path:
    return shard.parent / "receipts" / f"{shard.name.removesuffix(SUFFIX)}.json"


def read_receipt(shard: Path) -> dict[str, Any]:
    """What a shard was made from and what it holds. Empty if the shard is absent, or has not the size it had."""
    receipt = _read(receipt_path(shard))
    is_whole = shard.is_file() and receipt.get("bytes") == shard.stat().st_size and "records" in receipt
    return receipt if is_whole else {}


def write_receipt(shard: Path, facts: Mapping[str, Any], records: Records) -> None:
    """Declare a shard done."""
    receipt = {**facts, "bytes": shard.stat().st_size, "records": records.ravel().tolist()}
    _write(receipt_path(shard), json.dumps(receipt))


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError, RecursionError):
        return {}


def _write(path: Path, content: str) -> None:
    with replace_file(path) as staged:
        staged.write_text(content, encoding="utf-8")
