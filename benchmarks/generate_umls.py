"""Write a made-up UMLS with the size and shape of the real one, which needs a licence.

    python benchmarks/generate_umls.py FOLDER [--concepts 3000000]

Per concept it has about 4.5 names, 30% of them not in English, and 18 rows of MRREL. Several sources each state their
own hierarchy, which together hold cycles. Hubs have over 100,000 edges, pointing in and out.
"""

import argparse
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
SOURCES = pa.array(["SNOMEDCT_US", "MSH", "NCBI", "NCI", "RXNORM", "LNC", "MEDCIN", "MDR", "ICD10PCS", "FMA"])
LANGUAGES = pa.array(["ENG"] * 5 + ["SPA", "FRE", "POR"])
RELATIONS = 150
CHUNK = 500_000


def numbered(prefix: str, numbers: Numbers, digits: int = 7) -> pa.Array:
    return joined(prefix, pc.ascii_lpad(pa.array(numbers).cast(pa.string()), digits, "0"), separator="")


def joined(*parts: Any, separator: str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, separator)


def write(file: IO[bytes], *columns: Any) -> None:
    lines = joined(*columns, "\n", separator="|")
    file.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py() or 0])


class Metathesaurus:
    def __init__(self, size: int, seed: int) -> None:
        self.size, self.random = size, np.random.default_rng(seed)
        self.numbers = self.random.permutation(size)  # a CUI says nothing of the place in the hierarchy
        self.cuis = numbered("C", self.numbers + 1)
        syllables = pa.array([a + b + c for a in "bcdfghlmnprstvz" for b in "aeiouy" for c in ["", *"nlrs"]])
        drawn = self.random.integers(len(syllables), size=(3, max(size // 4, 100)))
        self.words = joined(*(syllables.take(row) for row in drawn), separator="")
        self.own_word = self.skewed(len(self.words), size, 3)
        self.parent = self.above(np.arange(size))
        self.source = self.random.integers(len(SOURCES), size=size)

    def skewed(self, limit: int | Numbers, count: int, power: float) -> Numbers:
        """Numbers under `limit`, the lowest much the most often."""
        return (limit * self.random.random(count) ** power).astype(np.int64)

    def above(self, concepts: Numbers) -> Numbers:
        """A more general concept for each. One in five has children, and paths to the root take about ten steps."""
        return (concepts * self.random.uniform(0.03, 0.45, len(concepts))).astype(np.int64) // 2 * 2

    def write_names(self, file: IO[bytes]) -> None:
        by_cui, atoms = np.argsort(self.numbers), 0
        for chunk in np.array_split(by_cui, self.size // (CHUNK // 5) + 1):
            concepts = np.repeat(chunk, self.random.geometric(1 / 4.5, len(chunk)))
            first, count = np.append(True, concepts[1:] != concepts[:-1]), len(concepts)
            parents = self.parent[concepts]
            varied = np.where(first, self.own_word[self.parent[parents]], self.skewed(len(self.words), count, 5))
            words = (varied, self.own_word[concepts], self.own_word[parents], concepts * 7919 % len(self.words))
            names = joined(*(self.words.take(word) for word in words), separator=" ")
            language = LANGUAGES.take(np.where(first, 0, self.random.integers(len(LANGUAGES), size=count)))
            source = SOURCES.take((self.source[concepts] + ~first * self.random.integers(2, size=count)) % len(SOURCES))
            serial = np.arange(atoms, atoms := atoms + count)
            lui, sui, aui = (numbered(letter, serial, 8) for letter in "LSA")
            status = pc.if_else(first, "P", "S")
            suppress = pc.if_else(~first & (self.random.random(count) < 0.08), "O", "N")
            code = numbered("", concepts)
            row = (status, lui, "PF", sui, "Y", aui, "", code, "", source, "PT", code, names, "0", suppress, "256")
            write(file, self.cuis.take(concepts), language, *row)

    def write_types(self, file: IO[bytes]) -> None:
        types = self.parent[self.parent[self.parent]] // 2 % 127 + 1
        row = (numbered("T", types, 3), numbered("A1.", types, 1), numbered("Semantic Type ", types, 1))
        write(file, self.cuis, *row, numbered("AT", self.numbers, 8), "256")

    def write_edges(self, file: IO[bytes]) -> None:
        size, random = self.size, self.random
        concepts = np.arange(1, size)

        def state(subjects: Numbers, targets: Numbers, rel: str, back: str, rela: str = "", inverse: str = "") -> None:
            for start in range(0, len(subjects), CHUNK):
                some, others = subjects[start : start + CHUNK], targets[start : start + CHUNK]
                ends = [(self.cuis.take(end), numbered("A", end, 8), "SCUI") for end in (some, others)]
                source = SOURCES.take(self.source[some])
                rest = (numbered("R", some, 9), "", source, source, "", "", "N", "")
                write(file, *ends[1], rel, *ends[0], rela, *rest)
                write(file, *ends[0], back, *ends[1], inverse, *rest)

        def sample(share: float) -> Numbers:
            return random.integers(1, size, int(size * share))

        placed = concepts[(concepts < size * 0.45) | (random.random(size - 1) < 0.6)]
        state(placed, self.parent[placed], "CHD", "PAR", "isa", "inverse_isa")
        again = random.choice(placed, size)
        state(again, self.parent[again], "CHD", "PAR")
        second = sample(0.5)
        state(second, self.above(second), "RN", "RB")
        upside_down = sample(0.0005)
        state(self.parent[self.parent[upside_down]], upside_down, "CHD", "PAR")
        same = sample(2)  # between two names of one concept
        state(same, same, "SY", "SY", "translation_of", "has_translation")
        loose = sample(0.5)
        state(loose, (self.parent[loose] + random.integers(50, size=len(loose))) % size, "RO", "RO")
        for number, hub in enumerate(random.integers(size // 100 + 1, size=6)):
            spokes = sample(0.04)
            hubs = np.full(len(spokes), hub)
            if number % 3 == 0:
                state(spokes, hubs, "CHD", "PAR")
            else:
                subjects, targets = (spokes, hubs) if number % 3 == 1 else (hubs, spokes)
                state(subjects, targets, "RO", "RO", *_names(f"hub{number % 3}"))
        shares = 1 / np.arange(1, RELATIONS + 1)
        for number, share in enumerate(4 * shares / shares.sum()):
            subjects = sample(share)
            popular = self.skewed(size // 3 + 1, size, 4)  # siblings tend to share a target
            targets = np.where(random.random(len(subjects)) < 0.6, popular[self.parent[subjects]], popular[subjects])
            state(subjects, (targets + number * 1009) % size, "RO", "RO", *_names(f"attribute{number}"))


def _names(noun: str) -> tuple[str, str]:
    return f"has_{noun}", f"{noun}_of"


def generate(folder: Path, concepts: int, seed: int = 0) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    umls = Metathesaurus(concepts, seed)
    for name, fill in (("MRCONSO", umls.write_names), ("MRSTY", umls.write_types), ("MRREL", umls.write_edges)):
        with (folder / f"{name}.RRF").open("wb") as file:
            fill(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--concepts", type=int, default=3_000_000)
    parser.add_argument("--seed", type=int, default=0)
    generate(**vars(parser.parse_args()))
