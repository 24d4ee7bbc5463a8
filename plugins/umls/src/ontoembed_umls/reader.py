"""RRF tables to statements, in one pass over each."""

from collections.abc import Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed import Draft, InputError, InputFile, SettingError
from ontoembed_umls import UmlsSettings, table_files
from ontoembed_umls.edges import NOT_EDGES, Edges
from ontoembed_umls.ranks import FOREIGN, NO_NAME, NameRanks
from ontoembed_umls.rrf import CUIS, Array, RrfTable, among, batches, cuis, group_tables, numbers

LICENCE = "the UMLS Metathesaurus licence: share only with its holders"
_ROWS_AT_ONCE = 1 << 20
_already_read: WeakKeyDictionary[Draft, set[Path]] = WeakKeyDictionary()


def read(source: InputFile, draft: Draft, settings: UmlsSettings) -> None:
    """Read a release, or the part of it that the settings choose."""
    draft.sources[-1]["licence"] = LICENCE
    files = group_tables(table_files(source))
    for needed in ["MRCONSO", *(["MRSTY"] if settings.umls_type else [])]:
        if needed not in files:
            raise InputError(f"{source}: {needed}.RRF is missing. Put it with the other RRF files.")
    seen, path = _already_read.setdefault(draft, set()), files["MRCONSO"].parts[0].path.resolve()
    if path not in seen:  # `*.RRF` names one release several times
        seen.add(path)
        _Release(files, draft, settings).read()


class _Release:
    def __init__(self, files: dict[str, RrfTable], draft: Draft, settings: UmlsSettings) -> None:
        self._files, self._draft, self._settings = files, draft, settings
        self._sources, self._languages = _codes(settings.umls_source), _codes(settings.umls_language)
        self._kept = np.ones(CUIS, bool)

    def read(self) -> None:
        if "MRSTY" in self._files:
            self._read_types(self._files["MRSTY"])
        self._read_names(self._files["MRCONSO"])
        if "MRREL" in self._files and self._files["MRREL"].parts[0].head:
            self._read_edges(self._files["MRREL"])
        else:
            self._draft.warn("MRCONSO.RRF", "MRREL.RRF is missing or empty, so there are no edges.")
        if file := self._files.get("MRDEF"):
            for batch in self._filtered(file, "CUI DEF"):
                english = ~np.asarray(pc.match_substring_regex(batch["SAB"], "^(MSH|MDR|SCT)[A-Z]{3}$"))
                language = pc.if_else(english, "en", "other")
                self._draft.definitions.extend(cuis(numbers(batch["CUI"], file)), batch["DEF"], language)
        if file := self._files.get("MRCUI"):
            for batch in batches(file, "CUI1 REL CUI2"):
                merged = batch.filter(among(batch["REL"], "SY"))
                old, new = numbers(merged["CUI1"], file), numbers(merged["CUI2"], file)
                for prefix in ("UMLS:", ""):
                    self._draft.alt_ids.extend(cuis(new), cuis(old, prefix))

    def _filtered(self, file: RrfTable, columns: str) -> Iterator[pa.RecordBatch]:
        """The rows that pass the filters on source and suppression."""
        for batch in batches(file, f"{columns} SAB SUPPRESS"):
            if self._sources:
                is_chosen = among(pc.ascii_upper(batch["SAB"]), *self._sources)
                batch = self._only(batch, is_chosen, "rows of other sources")
            if not self._settings.umls_suppressed:
                if odd := set(pc.unique(batch["SUPPRESS"]).to_pylist()) - {"N", "", "O", "E", "Y"}:
                    raise InputError(
                        f"{file} has {min(odd)!r} under SUPPRESS, so it was saved in another format. "
                        "Unpack it from the release again."
                    )
                batch = self._only(batch, among(batch["SUPPRESS"], "N", ""), "suppressed rows")
            yield batch

    def _only(self, rows: pa.RecordBatch, wanted: Array, others: str) -> pa.RecordBatch:
        self._draft.skipped[others] += int((~wanted).sum())
        return rows if wanted.all() else rows.filter(wanted)

    def _read_types(self, file: RrfTable) -> None:
        wanted = [name.casefold() for given in self._settings.umls_type for name in _types(given)]
        self._kept[:] = not wanted
        known: set[str] = set()
        for batch in batches(file, "CUI TUI STY"):
            concepts = numbers(batch["CUI"], file)
            self._draft.types.extend(cuis(concepts), batch["STY"])
            for column in ("TUI", "STY") if wanted else ():
                known.update(pc.unique(batch[column]).to_pylist())
                self._kept[concepts[among(pc.utf8_lower(batch[column]), *wanted)]] = True
        _check("semantic type", wanted, known, file)

    def _read_names(self, file: RrfTable) -> None:
        parts = []
        ranks = NameRanks(self._files.get("MRRANK"), by_term_type=bool(self._sources))
        known: dict[str, set[str]] = {"SAB": set(), "LAT": set()}
        for batch in self._filtered(file, "CUI LAT TS STT ISPREF TTY CODE STR"):
            for column, values in known.items():
                values.update(pc.unique(batch[column]).to_pylist())
            batch = self._only(batch, self._kept[numbers(batch["CUI"], file)], "names of other semantic types")
            if self._languages:
                batch = self._only(batch, among(batch["LAT"], *self._languages), "names in other languages")
            parts.append((numbers(batch["CUI"], file), ranks.rank(batch), batch["STR"], _source_codes(batch)))
        _check("source", self._sources, known["SAB"], file)
        _check("language", self._languages, known["LAT"], file)

        best = np.full(CUIS, NO_NAME, np.int16)
        for concepts, rank, _, _ in parts:
            np.minimum.at(best, concepts, rank)
        self._kept = best < NO_NAME
        declared = np.flatnonzero(self._kept)
        self._draft.concepts.extend(cuis(declared))
        self._draft.alt_ids.extend(cuis(declared), cuis(declared, ""))  # corpora give the bare CUI
        while parts:
            self._state_names(*parts.pop(0), best)

    def _state_names(self, concepts: Array, rank: Array, names: pa.Array, codes: pa.Array, best: Array) -> None:
        draft, ids = self._draft, cuis(concepts)
        is_label = rank == best[concepts]
        # Unless languages are chosen, other ones name only the concepts that have no English name.
        wanted = (rank < FOREIGN) | (best[concepts] >= FOREIGN) | bool(self._languages)
        draft.skipped["names in other languages"] += int((~wanted).sum())
        draft.labels.extend(ids.filter(is_label), names.filter(is_label), "")
        draft.synonyms.extend(ids.filter(wanted & ~is_label), names.filter(wanted & ~is_label), "EXACT", "")
        xrefs = pa.table({"id": ids, "code": codes}).filter(wanted).drop_null()
        xrefs = xrefs.group_by(["id", "code"], use_threads=False).aggregate([])
        draft.xrefs.extend(xrefs["id"], xrefs["code"])
        mesh = xrefs.filter(pc.starts_with(xrefs["code"], "MSH:"))  # as other ontologies spell it
        draft.xrefs.extend(mesh["id"], pc.utf8_replace_slice(mesh["code"], 0, 3, "MESH"))

    def _read_edges(self, file: RrfTable) -> None:
        edges, skipped = Edges(), self._draft.skipped
        for batch in self._filtered(file, "CUI1 REL CUI2 RELA"):
            batch = self._only(batch, ~among(batch["REL"], *NOT_EDGES), f"rows of {', '.join(NOT_EDGES)}")
            first, second = numbers(batch["CUI1"], file), numbers(batch["CUI2"], file)
            inside, loop = self._kept[first] & self._kept[second], first == second
            skipped["edges of concepts that have no name or are filtered out"] += int((~inside).sum())
            skipped["self loops"] += int((inside & loop).sum())
            kept = inside & ~loop
            edges.add(first[kept], second[kept], batch["REL"].filter(kept), batch["RELA"].filter(kept))
        subjects, relations, targets = edges.distinct()
        for start in range(0, len(subjects), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            self._draft.edges.extend(cuis(subjects[part]), relations[part], cuis(targets[part]))


def _source_codes(batch: pa.RecordBatch) -> pa.Array:
    """`SAB:CODE`, or the code alone where it has that form already, as in GO and HPO."""
    code = batch["CODE"]
    prefixed = pc.and_(pc.match_substring(code, ":"), among(batch["SAB"], "GO", "HPO", "HGNC"))
    curies = pc.if_else(prefixed, code, pc.binary_join_element_wise(batch["SAB"], code, ":"))
    return pc.if_else(among(code, "", "NOCODE"), None, curies)


def _codes(given: tuple[str, ...]) -> list[str]:
    return [code.strip().upper() for codes in given for code in codes.split(",")]


def _types(given: str) -> list[str]:
    """Commas separate TUIs, but are part of some names: "Amino Acid, Peptide, or Protein"."""
    return _codes((given,)) if given[1:4].isdigit() else [given.strip()]


def _check(what: str, wanted: list[str], known: set[str], file: RrfTable) -> None:
    folded = {name.casefold() for name in known}
    if missing := [name for name in wanted if name.casefold() not in folded]:
        choices = f" It has: {', '.join(sorted(known))}." if known else ""
        raise SettingError(f"{file} has no {what} {', '.join(missing)} within the other filters.{choices}")
