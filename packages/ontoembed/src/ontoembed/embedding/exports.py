"""Chooses an export format, and delivers its files whole or not at all."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from ontoembed import hooks
from ontoembed.core.errors import SettingError
from ontoembed.core.registry import resolve
from ontoembed.embedding.metric_files import SUFFIX, write_metric_file
from ontoembed.io.atomic import StrPath, atomic_file, is_stream
from ontoembed.io.packing import unpacked_name

if TYPE_CHECKING:
    from ontoembed.embedding.model import Embedding

log = logging.getLogger(__name__)


def export(embedding: "Embedding", path: StrPath, format: str | None = None) -> None:
    """Write the vectors in the format of that name, or else in the one that the suffix stands for."""
    exporter = _exporter(Path(path), format)
    loses_metric = embedding.metric != "cosine" and not exporter.keeps_metric
    with atomic_file(path) as staged:
        resolve(exporter.write)(embedding, staged)
        if loses_metric and not is_stream(Path(path)):
            write_metric_file(staged, embedding.metric)
            log.info(f"The metric is in {staged.name}{SUFFIX}. Keep that beside the vectors, for `ontoembed import`.")
    if loses_metric:
        log.warning(f"These vectors are compared by {embedding.metric} distance. Other tools will assume cosine.")


def _exporter(path: Path, format: str | None) -> hooks.Exporter:
    if format:
        return hooks.registry.get(hooks.Exporter, format)
    exporters = hooks.exporters().values()
    for exporter in exporters:
        if unpacked_name(path.name).lower().endswith(exporter.suffixes):
            return exporter
    suffixes = ", ".join(suffix for exporter in exporters for suffix in exporter.suffixes)
    raise SettingError(f"{path} has no known suffix. End it in one of {suffixes}, or name the format.")
