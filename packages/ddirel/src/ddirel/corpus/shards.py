"""The folder of a sharded prediction: gzipped documents, a receipt for each shard, and a manifest."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ddirel.corpus.revisions import Ledger
from ontoembed import InputError
from ontoembed.io.shell import output

log = logging.getLogger(__name__)
MANIFEST = "ddirel-shards.json"
SUFFIX = ".jsonl.gz"
_FORMAT = {"format": "ddirel shards", "format_version": 1}


def holds(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> dict[str, Any]:
    """The `job` (its model and settings), the `shards` in order with their inputs, and `counts` if it is finished."""
    manifest = _read(folder / MANIFEST)
    if any(manifest.get(key) != value for key, value in _FORMAT.items()):
        raise InputError(f"{folder / MANIFEST} is damaged, or not of this version of ddirel. Name another folder.")
    return manifest


def write_manifest(
    folder: Path, job: Mapping[str, Any], shards: Mapping[str, list[str]], counts: Mapping[str, int] | None = None
) -> None:
    with output(folder / MANIFEST) as stream:
        json.dump(_FORMAT | {"job": job, "counts": counts, "shards": shards}, stream, indent=1)


def finished(folder: Path) -> list[Path]:
    """The shards in order. Those of an unfinished job are refused, as they would pass for its whole result."""
    manifest = read_manifest(folder)
    paths = [folder / name for name in manifest["shards"]]
    missing = sum(not read_receipt(path) for path in paths)
    if missing or not manifest["counts"]:
        raise InputError(
            f"{folder} holds an unfinished prediction ({len(paths) - missing:,} of {len(paths):,} shards). Run the "
            "same `ddirel predict` again to finish it, or name single shards."
        )
    if manifest["counts"].get("faults"):
        log.warning(f"{folder} lacks what was faulty in its inputs. `ddirel predict` names that each time.")
    return paths


def receipt_of(shard: Path) -> Path:
    return shard.parent / "receipts" / f"{shard.name.removesuffix(SUFFIX)}.json"


def read_receipt(shard: Path) -> dict[str, Any]:
    """What a shard was made from and what it holds. Empty if the shard is absent, or is not as it was written."""
    receipt = _read(receipt_of(shard))
    return receipt if shard.is_file() and receipt.get("bytes") == shard.stat().st_size else {}


def write_receipt(shard: Path, facts: Mapping[str, Any], records: Ledger) -> None:
    """Declare a shard done."""
    with output(receipt_of(shard)) as stream:
        stream.write(json.dumps({**facts, "bytes": shard.stat().st_size, "records": records.ravel().tolist()}))


def ledger(shard: Path) -> Ledger:
    return np.array(read_receipt(shard)["records"], np.int32).reshape(-1, 3)


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
