"""Time the reading of files by ontoembed and its peers, each in a process of its own, imports included.

python benchmarks/reading.py chebi.obo.gz --peer obonet --repeats 3
python benchmarks/reading.py chebi.owl --peer owlready2 --peer pronto
"""

import argparse
import statistics
import sys
from pathlib import Path

from processes import Run, measure

PROGRAMS = {
    "ontoembed": "import ontoembed; print(len(ontoembed.load_ontology(path)))",
    "obonet": "import obonet; print(len(obonet.read_obo(path)))",
    "pronto": "import pronto; print(len(pronto.Ontology(path, import_depth=0, encoding='utf-8').terms()))",
    "owlready2": "import owlready2 as o; o.get_ontology('file://' + path).load(only_local=True); "
    "print(*next(o.default_world.sparql('SELECT (COUNT(?c) AS ?n) { ?c a owl:Class }')))",
}


def timed(reader: str, path: Path) -> Run:
    program = f"import sys; path = sys.argv[1]; {PROGRAMS[reader]}"
    return measure([sys.executable, "-W", "ignore", "-c", program, path.resolve()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--peer", action="append", default=[], choices=list(PROGRAMS)[1:])
    parser.add_argument("--repeats", type=int, default=1, help="the median is shown")
    arguments = parser.parse_args()
    print("| File | Reader | Concepts | Time | Processor time | Memory |\n" + "| --- " * 6 + "|")
    for path in arguments.files:
        for reader in ["ontoembed", *arguments.peer]:
            *figures, concepts = zip(*(timed(reader, path) for _ in range(arguments.repeats)), strict=True)
            seconds, processor, megabytes = map(statistics.median, figures)
            cells = (path.name, reader, concepts[0], f"{seconds:.2f} s", f"{processor:.2f} s", f"{megabytes:,.0f} MB")
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
