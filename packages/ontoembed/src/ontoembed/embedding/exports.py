"""Chooses an export format, and delivers its files whole or not at all."""

from pathlib import Path
from typing import TYPE_CHECKING

from ontoembed import hooks
from ontoembed.core.errors import SettingError
from ontoembed.core.registry import resolve
from ontoembed.io.atomic import StrPath, atomic_file

if TYPE_CHECKING:
    from ontoembed.embedding.model import Embedding


def export(embedding: "Embedding", path: StrPath, format: str | None = None) -> None:
    write = resolve(_exporter(Path(path), format).write)
    with atomic_file(path) as staged:
        write(embedding, staged)


def _exporter(path: Path, format: str | None) -> hooks.Exporter:
    if format:
        return hooks.registry.get(hooks.Exporter, format)
    exporters = hooks.exporters().values()
    for exporter in exporters:
        if path.name.lower().endswith(exporter.suffixes):
            return exporter
    suffixes = ", ".join(suffix for exporter in exporters for suffix in exporter.suffixes)
    raise SettingError(f"{path} has no known suffix. End it in one of {suffixes}, or name the format.")
