"""The small file that records the metric beside exported vectors, where their format has no place for it."""

import hashlib
import json
import logging
from pathlib import Path

from ontoembed.io.input_file import InputFile
from ontoembed.io.packing import unpacked_name

log = logging.getLogger(__name__)
SUFFIX = ".metric.json"


def write_metric_file(vectors: Path, metric: str) -> None:
    """Write `NAME.metric.json` beside a file of vectors."""
    content = {"metric": metric, "sha256": _hash_content(InputFile(vectors))}
    vectors.with_name(vectors.name + SUFFIX).write_text(json.dumps(content) + "\n", encoding="utf-8")


def read_metric_file(vectors: InputFile) -> str | None:
    """The metric that is recorded for these very vectors. One that is left from others of this name does not count."""
    record = vectors.beside(unpacked_name(vectors.name) + SUFFIX)
    match record.json() if record else None:
        case {"metric": str(metric), "sha256": digest}:
            if digest == _hash_content(vectors):
                return metric
            log.warning(f"{record} was written for other vectors, and is ignored. --metric {metric} applies it.")
    return None


def _hash_content(file: InputFile) -> str:
    digest = hashlib.sha256()
    with file.binary() as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
