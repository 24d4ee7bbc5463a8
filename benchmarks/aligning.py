"""How well `align` does: on Biomappings, where its threshold is chosen, and on the OAEI's Anatomy track.

    python benchmarks/aligning.py DATA --only validation
    python benchmarks/aligning.py DATA --only anatomy

docs/aligning.md says what DATA holds.
"""

import argparse
import csv
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from linking_data import vocabularies

import ontoembed
from ontoembed import Ontology
from ontoembed.curation.alignment.aligning import align
from ontoembed.readers.alignment import read_cells

THRESHOLDS = (0.68, 0.72, 0.76, 0.8, 0.84, 0.88, 0.92, 0.96)
Pairs = set[tuple[str, str]]


class Task(NamedTuple):
    name: str
    source: Ontology
    target: Ontology
    right: Pairs
    judged: set[str]
    """The subjects whose mapping is known, or known to be absent."""


def validation_tasks(data: Path, mesh: Ontology, medic: Ontology) -> Iterator[Task]:
    """Biomappings is incomplete, so only its subjects are judged. Every third loses its partner, as a negative.

    Nearly all its pairs share a name, so each task is also run on the labels alone.
    """
    with (data / "mappings/biomappings-mesh-subset.sssom.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader((line for line in file if not line.startswith("#")), delimiter="\t"))
    rows = [row for row in rows if row["predicate_id"] == "skos:exactMatch"]
    pairs = sorted(
        {(min(ids), max(ids)) for row in rows if (ids := (row["subject_id"].upper(), row["object_id"].upper()))}
    )
    labels = {row[f"{side}_id"].upper(): row[f"{side}_label"] for row in rows for side in ("subject", "object")}
    diseases = sorted({subject for subject, _ in pairs if subject.startswith("DOID")})
    chebi = ontoembed.load_ontology(data / "ontologies/chebi-2024-subset.obo.gz")
    partners = {partner for _, partner in pairs}
    kept = [row for row, concept in enumerate(mesh.ids) if concept.startswith("MESH:D") or concept in partners]
    for name, source, target in (
        ("DO and MEDIC", Ontology.of_ids(diseases, [labels[concept] for concept in diseases]), medic),
        ("ChEBI and MeSH", chebi, mesh.subset(np.array(kept))),
    ):
        source_ids, target_ids = set(source.ids), set(target.ids)
        known = [pair for pair in pairs if pair[0] in source_ids and pair[1] in target_ids]
        removed = {partner for _, partner in known[::3]}
        target = target.subset(np.array([row for row, concept in enumerate(target.ids) if concept not in removed]))
        right, judged = {pair for pair in known if pair[1] not in removed}, {subject for subject, _ in known}
        yield Task(name, source, target, right, judged)
        bare = [replace(ontology, synonyms=ontology.synonyms[:0]) for ontology in (source, target)]
        yield Task(f"{name}, labels only", bare[0], bare[1], right, judged)


def scores(mapped: Pairs, right: Pairs) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    both = len(mapped & right)
    return both / max(len(mapped), 1), both / len(right), 2 * both / (len(mapped) + len(right))


def validate(tasks: Iterator[Task]) -> None:
    print("F1 at the thresholds", *THRESHOLDS)
    for task in tasks:
        mappings = [
            m for m in align(task.source, task.target, min_confidence=0).mappings if m.subject_id in task.judged
        ]
        mapped = [{(m.subject_id, m.object_id) for m in mappings if m.confidence >= lowest} for lowest in THRESHOLDS]
        print(f"{task.name} ({len(task.right):,} pairs):", *(f"{scores(pairs, task.right)[2]:.3f}" for pairs in mapped))


def anatomy(data: Path) -> None:
    start = time.perf_counter()
    mouse, human = (ontoembed.load_ontology(data / f"alignment/{name}.owl.gz") for name in ("mouse", "human"))
    mapped = {(mapping.subject_id, mapping.object_id) for mapping in align(mouse, human).mappings}
    seconds = time.perf_counter() - start
    right = {
        (first, second) for first, second, _, _ in read_cells(ontoembed.InputFile(data / "alignment/reference.rdf.gz"))
    }
    print("Anatomy: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*scores(mapped, right)), f"in {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["validation", "anatomy"])
    arguments = parser.parse_args()
    if arguments.only != "anatomy":
        validate(validation_tasks(arguments.data, *vocabularies(arguments.data)))
    if arguments.only != "validation":
        anatomy(arguments.data)


if __name__ == "__main__":
    main()
