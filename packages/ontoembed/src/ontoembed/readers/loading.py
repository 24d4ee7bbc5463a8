"""Chooses a reader for each input, follows imports, and merges what is read."""

import logging
import os
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa

from ontoembed import hooks
from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import build_settings, merge_options, names_of, take_options
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.build import build
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.model import Ontology
from ontoembed.readers.builtin import LoadSettings
from ontoembed.readers.imports import Imports
from ontoembed.readers.input_paths import locate_input

log = logging.getLogger(__name__)
WARNINGS_SHOWN = 5


def load_ontology(
    *inputs: Any,
    download: bool | None = None,
    reason: bool | None = None,
    label_language: str | None = None,
    encoding: str | None = None,
    settings: object = None,
    **options: Any,
) -> Ontology:
    """Read one or more inputs into one ontology. The format of a file is recognised from its content.

    Args:
        inputs: Files, folders or zips, or objects of pronto, owlready2, rdflib or networkx.
        download: Fetch the inputs that are URLs or OBO Foundry names, once. Off by default.
        reason: Add the parents that a reasoner infers. Off by default; it needs owlready2 and Java.
        label_language: Prefer labels and definitions in this language; "en" by default.
        encoding: Of text files that are not UTF-8, such as "cp1252".
        settings: A reader's settings object, or a list of them, in place of `options`.
        options: The settings of the inputs' readers, such as `child_column` or `umls_source`.

    Returns:
        The merged ontology. Its `info` says what was read, what was skipped, and any warnings.
    """
    if not inputs:
        raise InputError("No ontology was given. Name at least one file.")
    general = {"download": download, "reason": reason, "label_language": label_language, "encoding": encoding}
    options = merge_options(settings, general | options)
    loading = build_settings(LoadSettings, take_options(options, LoadSettings), "Reading")
    loader = _Loader(options)
    draft = loader.draft
    if loading.reason:
        from ontoembed.readers.owl import reasoning

        reasoning.check_reasoner()
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            with locate_input(os.fspath(given), loading.download) as path:
                loader.read(InputFile(path, encoding=loading.encoding))
        else:
            from ontoembed.readers.objects import read_object

            read_object(given, draft)
            loader.note_imports(draft.sources[-1]["name"])
    loader.finish()
    if loading.reason:
        reasoning.add_inferred_parents(draft)
    draft.logic.clear()
    ontology = build(draft, loading.label_language)
    pa.default_memory_pool().release_unused()  # Arrow would keep what training needs next
    for warning in draft.warnings[:WARNINGS_SHOWN]:
        log.warning(warning)
    if len(draft.warnings) > WARNINGS_SHOWN:
        log.warning(f"{len(draft.warnings) - WARNINGS_SHOWN} more; `ontoembed inspect` lists them.")
    if not len(ontology):
        names = ", ".join(source["name"] for source in draft.sources)
        raise InputError(f"{names} holds no concepts. Give a file that declares classes, or the files it imports.")
    return ontology


class _Loader:
    """Reads inputs into one draft, each file once."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.draft, self._options = Draft(), options
        self._unused = set(options)
        self._seen: set[Path] = set()
        self._missing: dict[str, str] = {}
        """Each import, with the first file that asks for it."""
        self._hashes: dict[Path, str] = {}
        known = {name for reader in hooks.readers().values() for name in names_of(reader.settings)}
        if unknown := self._unused - known:
            raise SettingError(f"Reading takes no option {', '.join(sorted(unknown))}. Leave it out.")

    def read(self, given: InputFile) -> None:
        """An input, and the files that it imports."""
        reader = _reader_of(given) or self._reader_asked_for(given)
        pending = [(given, reader)] if reader else self._members(given)
        imports = Imports(given.path.parent)
        reader_of_import: dict[Path, hooks.Reader | None] = {}
        for source, reader in pending:
            real_path = source.path.resolve()
            if real_path in self._seen:
                continue
            self._seen.add(real_path)
            self._read_one(source, reader)
            asked, self.draft.imports = self.draft.imports, []
            for iri in asked:
                path = None if source.member else imports.find(iri, source.path)
                if path and path not in reader_of_import:
                    imported = InputFile(path, encoding=given.encoding)
                    reader_of_import[path] = its_reader = _reader_of(imported)
                    if its_reader:
                        pending.append((imported, its_reader))
                if not (path and reader_of_import[path]) or path == real_path:
                    self.draft.imports.append(iri)
            self.note_imports(source.name)

    def _reader_asked_for(self, source: InputFile) -> hooks.Reader | None:
        """A fallback reader takes a file that it does not recognise if one of its own options is given."""
        if source.files:
            return None
        fallbacks = (reader for reader in hooks.readers().values() if reader.fallback)
        return next((reader for reader in fallbacks if self._options.keys() & names_of(reader.settings)), None)

    def note_imports(self, place: str) -> None:
        """Those that no file was found for. A later input may still be what they ask for."""
        for iri in self.draft.imports:
            self._missing.setdefault(iri, place)
        self.draft.imports.clear()

    def finish(self) -> None:
        """Refuse options that no reader took, and warn of the imports that no input stands for."""
        draft = self.draft
        if self._unused:
            formats = ", ".join(sorted({source["format"] for source in draft.sources}))
            raise SettingError(f"Reading {formats} takes no option {', '.join(sorted(self._unused))}. Leave it out.")
        stated = {source.get(key) for source in draft.sources for key in ("iri", "version")}
        names = Counter(source["name"] for source in draft.sources)
        for iri, place in self._missing.items():
            name = iri.rpartition("/")[2]
            namesakes = names[name] - 1 if name == place else names[name]  # a file is not its own import
            if iri not in stated and not namesakes:
                draft.missing_imports.append(iri)
                draft.warn(place, f"the import {iri} is not in this folder. Give its file as one more input.")

    def _members(self, given: InputFile) -> list[tuple[InputFile, hooks.Reader]]:
        """The ontologies in a zip. Which files of a folder belong together is for the user to say."""
        readers = [] if given.path.is_dir() else [(file, _reader_of(file)) for file in given.files]
        if not any(reader for _, reader in readers):
            raise InputError(f"{given} {_why_unknown(given)}")
        self.draft.skipped["files in a zip that are not ontologies"] += sum(not reader for _, reader in readers)
        return [(file, reader) for file, reader in readers if reader]

    def _read_one(self, source: InputFile, reader: hooks.Reader) -> None:
        values = {name: self._options.get(name) for name in names_of(reader.settings)}
        self._unused -= values.keys()
        facts = {"name": source.name, "format": reader.name}
        self.draft.sources.append(facts)
        try:
            resolve(reader.read)(source, self.draft, build_settings(reader.settings, values, reader.name))
            self.draft.flush()
        except RecursionError as error:
            raise InputError(f"{source} nests over the limit on depth. No ontology needs that; mend it.") from error
        except UnicodeEncodeError as error:
            raise InputError(f"{source} has an escape that is half of a character ({error}). Mend it.") from error
        if source.disk_path not in self._hashes:  # the members of a zip share its hash
            self._hashes[source.disk_path] = (InputFile(source.disk_path) if source.member else source).sha256()
        facts["sha256"] = self._hashes[source.disk_path]


def _reader_of(source: InputFile) -> hooks.Reader | None:
    return hooks.registry.recognising(hooks.Reader, source)


def _why_unknown(source: InputFile) -> str:
    head, formats = source.head, ", ".join(hooks.readers())
    if source.path.is_dir():
        return "is a folder that no reader knows. Name the files in it; for UMLS or MeSH, install the plugin."
    if not head.strip() and len(source.files) < 2:
        return "is empty. Download it again."
    if head.startswith("version https://git-lfs"):
        return "is a Git LFS pointer, not the file itself. Run `git lfs pull`."
    if len(source.files) < 2:
        source.check_text()
    if head.lstrip().startswith(("```", "//", "/*")):
        return "starts with a Markdown fence or a comment that no format allows. Remove it."
    if "<html" in head[:2000].lower() or head.lstrip().lower().startswith("<!doctype html"):
        return "is an HTML page, not an ontology. Download the raw file."
    return (
        f"is not an ontology in a known format ({formats}), or is truncated. "
        "A table of edges needs a header, child,parent or subject,relation,object; or name its columns with "
        "--child-column and --parent-column."
    )
