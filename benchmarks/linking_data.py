"""The corpora of the linking benchmarks: NCBI Disease, CDR, GSC+ and the examination notes, with their vocabularies."""

import csv
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import ontoembed
from ontoembed import Ontology
from ontoembed.ontology.build import build

PHENOTYPES = "HP:0000118"
_CDR_PARTS = {"train": "Training", "dev": "Development", "test": "Test"}


class Mention(NamedTuple):
    text: str
    document: str
    ids: frozenset[str]
    """Any of them is right."""


class Task(NamedTuple):
    name: str
    ontology: Ontology
    training_names: dict[str, str]
    mentions: list[Mention]


def linking_tasks(data: Path, part: str) -> Iterator[Task]:
    """NCBI Disease with MEDIC, then CDR's chemicals and diseases with MeSH. `part` is dev or test."""
    mesh, medic = vocabularies(data)
    for name, ontology, kind in (
        ("NCBI Disease", medic, ""),
        ("CDR chemicals", mesh, "Chemical"),
        ("CDR diseases", mesh, "Disease"),
    ):
        training, held_out = (
            data / (f"cdr/CDR_{_CDR_PARTS[one]}Set.PubTator.txt.gz" if kind else f"linking/ncbi-disease-{one}.txt.gz")
            for one in ("train", part)
        )
        names = {m.text: min(m.ids) for m in _pubtator(training, ontology, "", single=True) if m.ids}
        yield Task(name, ontology, names, _pubtator(held_out, ontology, kind, single=False))


def abstracts(data: Path, hpo: Ontology, part: str) -> list[tuple[str, frozenset[str]]]:
    """Each abstract of GSC+, with its concepts."""
    records = [
        record.strip().split("\n") for record in "\n".join(_lines(data / f"linking/gsc-{part}.tsv")).split("\n\n")
    ]
    return [(lines[1], _current(hpo, [row.split("\t")[3] for row in lines[2:]])) for lines in records if len(lines) > 1]


def examinations(data: Path, hpo: Ontology, part: str) -> list[tuple[str, frozenset[str]]]:
    """Each note, with the concepts that it says are present. The corpus's training part is our `dev`."""
    notes: dict[str, tuple[str, list[str]]] = {}
    for row in _examination_rows(data, part):
        _, present = notes.setdefault(row["StringID"], (row["Text"], []))
        if _is_present(row):
            present.append(row["Term"])
    return [(text, _current(hpo, present)) for text, present in notes.values()]


def examination_mentions(data: Path, hpo: Ontology) -> list[Mention]:
    """The marked words of each finding in the training notes."""
    return [
        Mention(
            " ".join(row["Text"][int(start) : int(end)] for start, end in re.findall(r"(\d+)-(\d+)", row["Spans"])),
            "",
            _current(hpo, [row["Term"]]),
        )
        for row in _examination_rows(data, "dev")
        if _is_present(row)
    ]


def _examination_rows(data: Path, part: str) -> Iterator[dict[str, str]]:
    name = "examinations-train.tsv.gz" if part == "dev" else "examinations-dev.tsv"
    return csv.DictReader(_lines(data / "linking" / name), delimiter="\t", quoting=csv.QUOTE_NONE)


def _is_present(row: dict[str, str]) -> bool:
    return row["Term"].startswith("HP:") and row["Negated"] != "X"


def _current(ontology: Ontology, ids: list[str]) -> frozenset[str]:
    """Old ids as their current ones. One that the ontology lacks stays, and counts as a miss."""
    return frozenset(
        ontology.ids[row] if row >= 0 else old for old, row in zip(ids, ontology.indices(ids), strict=True)
    )


def _lines(path: Path) -> list[str]:
    raw = path.read_bytes()
    return (gzip.decompress(raw) if path.suffix == ".gz" else raw).decode().replace("\r", "").split("\n")


def _curie(code: str) -> str:
    code = code.strip().rpartition(":")[2]
    return f"OMIM:{code}" if code.isdigit() else f"MESH:{code}"


def _pubtator(path: Path, ontology: Ontology, kind: str, *, single: bool) -> list[Mention]:
    """The mentions of one kind, or of all, that have an id. With `single`, those that have just one."""
    current = dict(zip(ontology.ids, ontology.ids, strict=True))
    current = {row["text"]: ontology.ids[row["concept"]] for row in ontology.xrefs.to_pylist()} | current
    mentions, document = [], ""
    for line in _lines(path):
        if passage := re.match(r"\d+\|([ta])\|(.*)", line):
            document = passage[2] if passage[1] == "t" else f"{document} {passage[2]}"
        elif len(cells := line.split("\t")) >= 6 and kind in ("", cells[4]):
            ids = [_curie(code) for code in re.split(r"[|+]", cells[5]) if code.strip() != "-1"]
            if len(ids) == 1 or (ids and not single):
                mentions.append(Mention(cells[3], document, frozenset(current[x] for x in ids if x in current)))
    return mentions


def vocabularies(data: Path) -> tuple[Ontology, Ontology]:
    """MeSH with its supplementary concepts, and MEDIC with MeSH's hierarchy."""
    descriptors, supplements = (
        [line.split("\t") for line in _lines(data / f"linking/mesh-{name}.tsv.gz") if line]
        for name in ("descriptors", "supplementary")
    )
    at_number = {number: row[0] for row in descriptors for number in row[3].split("|") if number}
    parents = {
        row[0]: {at_number.get(number.rpartition(".")[0]) for number in row[3].split("|")} for row in descriptors
    }
    parents |= {row[0]: set(re.findall(r"D\d+", row[3])) for row in supplements}
    mesh = [([row[0]], [row[1], *row[2].split("|")]) for row in descriptors + supplements]
    halves = (line.split("||", 1) for line in _lines(data / "linking/medic.txt.gz") if line)
    medic = [(ids.split("|"), names.split("|")) for ids, names in halves]
    return _ontology(mesh, parents), _ontology(medic, parents)


def _ontology(terms: list[tuple[list[str], list[str]]], parents: dict[str, set[str | None]]) -> Ontology:
    draft, known = ontoembed.Draft(), {codes[0] for codes, _ in terms}
    for (code, *other_codes), (label, *synonyms) in terms:
        concept = _curie(code)
        draft.concepts.add(concept)
        draft.labels.add(concept, label, "")
        for synonym in filter(None, synonyms):
            draft.synonyms.add(concept, synonym, "EXACT", "")
        for other in other_codes:
            draft.xrefs.add(concept, _curie(other))
        for parent in sorted(known & parents.get(code, set())):
            draft.edges.add(concept, "is_a", _curie(parent))
    return build(draft)
