"""Coverage and speed of finding concepts, beside exact look-up, PhraseMatcher and gilda.

    python benchmarks/matching.py DATA --gilda gilda/bin/python --model umls.model

Every tool gets the same labels and synonyms. docs/matching.md says what DATA holds. Needs Linux.
"""

import argparse
import gzip
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from matching_data import coverage, ddi_sentences
from matching_tools import names_of, run_in

import ontoembed

ONTOEMBED = "from ontoembed.cli import main; main()"
# A child's own peak: the one that `wait4` reports starts from its parent's size.
WITH_PEAK = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1])); "
GILDA_LINES = 2000
"""gilda is timed on the start of the text only: the whole would take minutes."""


class Bench:
    def __init__(self, data: Path, work: Path, gilda: str | None) -> None:
        self.data, self.work = data, work
        self.pythons = dict.fromkeys(("ontoembed", "ontoembed_rules", "exact", "phrasematcher"), sys.executable)
        self.pythons |= {"gilda": gilda} if gilda else {}

    def vocabulary(self, *files: str) -> dict[str, Any]:
        """The names for the peers, and a saved model for ontoembed. Matching reads no vector."""
        ontology = ontoembed.load_ontology(*(self.data / file for file in files))
        model = self.work / "+".join(Path(file).name for file in files)
        ontoembed.Embedding(ontology, np.zeros((len(ontology), 300), np.float32)).save(model)
        return {"names": names_of(ontology, {}), "model": str(model)}

    def run(self, tool: str, job: dict[str, Any]) -> Any:
        return run_in(self.pythons[tool], tool, job)

    def coverage(self) -> None:
        texts, mentions = zip(*ddi_sentences(self.data), strict=True)
        for files in (["ontologies/chebi.obo.gz"], ["ontologies/chebi.obo.gz", "mesh"]):
            job = self.vocabulary(*files) | {"texts": texts}
            for tool in self.pythons:
                print(f"DDI, {' + '.join(files)}, {tool}: {coverage(mentions, self.run(tool, job)['spans']):.3f}")

    def speed(self) -> None:
        job = self._chebi | {"corpus": str(self._corpus)}
        for tool in self.pythons:
            result = self.run(tool, job | {"lines": GILDA_LINES if tool == "gilda" else None})
            print(f"{tool}: ready in {result['ready']:.2f} s, {result['speed']:,.0f} words/s", flush=True)

    def command(self, models: list[str]) -> None:
        """The time and peak memory of `ontoembed match`, as a whole process."""
        chebi, short, long = self._chebi["model"], self.work / "short.txt", self.work / "one-line.txt"
        short.write_text("aspirin\n")
        one_line = self._corpus.read_text(encoding="utf-8").replace("\n", " ")
        long.write_text((one_line * 3)[: 10**8], encoding="utf-8")
        runs = [(model, short) for model in [chebi, *models]] + [(chebi, self._corpus), (chebi, long)]
        for model, file in runs:
            command = [sys.executable, "-c", WITH_PEAK + ONTOEMBED, "match", model, file, "-o", self.work / "out.jsonl"]
            start = time.perf_counter()
            peak = int(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()[0]) * 1024
            print(f"match {Path(model).name} {file.name}: {time.perf_counter() - start:.2f} s, {peak / 1e6:.0f} MB")

    @cached_property
    def _chebi(self) -> dict[str, Any]:
        return self.vocabulary("ontologies/chebi.obo.gz")

    @cached_property
    def _corpus(self) -> Path:
        corpus = self.work / "text.txt"
        corpus.write_bytes(gzip.decompress((self.data / "text/pmc-trials.txt.gz").read_bytes()))
        return corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--gilda", metavar="PYTHON", help="a Python that has gilda")
    parser.add_argument("--model", action="append", default=[], help="a further saved model whose start-up to time")
    parser.add_argument("--only", choices=["coverage", "speed", "command"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(arguments.data, Path(work), arguments.gilda)
        if arguments.only in (None, "coverage"):
            bench.coverage()
        if arguments.only in (None, "speed"):
            bench.speed()
        if arguments.only in (None, "command"):
            bench.command(arguments.model)


if __name__ == "__main__":
    main()
