"""Chooses a reader for each input and merges what they read."""

import logging
from pathlib import Path
from typing import Any

from ontoembed import hooks
from ontoembed.ontology.build import build
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.model import Ontology
from ontoembed.readers.source import Source
from ontoembed.support.atomic import StrPath
from ontoembed.support.errors import InputError, SettingError
from ontoembed.support.registry import resolve
from ontoembed.support.settings import build_settings, names_of

log = logging.getLogger(__name__)
WARNINGS_SHOWN = 5


def load_ontology(*inputs: StrPath, **options: Any) -> Ontology:
    """Read one or more files into one ontology. `options` go to the readers that have such settings."""
    if not inputs:
        raise InputError("No ontology was given. Name at least one file.")
    sources = [Source(Path(path)) for path in inputs]
    readers = [_reader_of(source) for source in sources]
    options = {name: value for name, value in options.items() if value is not None}
    if unused := options.keys() - {name for reader in readers for name in names_of(reader.settings)}:
        formats = ", ".join(sorted({reader.name for reader in readers}))
        raise SettingError(f"Reading {formats} takes no option {', '.join(sorted(unused))}. Leave it out.")
    draft = Draft()
    for source, reader in zip(sources, readers, strict=True):
        own = {name: options.get(name) for name in names_of(reader.settings)}
        draft.sources.append({"name": source.path.name, "format": reader.name, "sha256": source.sha256()})
        resolve(reader.read)(source, draft, build_settings(reader.settings, own, reader.name))
        while draft.imports:
            draft.warn(source.path.name, f"the import {draft.imports.pop(0)} was not read.")
    ontology = build(draft)
    if not len(ontology):
        raise InputError(f"{', '.join(map(str, sources))} holds no concepts. Give a file that declares classes.")
    for warning in draft.warnings[:WARNINGS_SHOWN]:
        log.warning(warning)
    if len(draft.warnings) > WARNINGS_SHOWN:
        log.warning(f"{len(draft.warnings) - WARNINGS_SHOWN} more; `ontoembed inspect` lists them.")
    return ontology


def _reader_of(source: Source) -> hooks.Reader:
    if not source.path.exists():
        raise InputError(f"{source} does not exist. Check the path.")
    for reader in hooks.readers().values():
        if resolve(reader.recognises)(source):
            return reader
    if source.path.is_file() and not source.head.strip():
        raise InputError(f"{source} is empty. Download it again.")
    if source.head.startswith("version https://git-lfs"):
        raise InputError(f"{source} is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
    raise InputError(f"{source} is not an ontology in a known format ({', '.join(hooks.readers())}).")
