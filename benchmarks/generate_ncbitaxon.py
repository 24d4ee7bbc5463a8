"""Write the NCBI taxonomy as OBO, from a folder with its `nodes.dmp` and `names.dmp`.

    python benchmarks/generate_ncbitaxon.py FOLDER ncbitaxon.obo

Debian's emboss-data holds the two files, in usr/share/EMBOSS/data/TAXONOMY.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path


def rows(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8", errors="replace") as file:
        for line in file:
            yield line.removesuffix("\t|\n").split("\t|\t")


def generate(folder: Path, output: Path) -> None:
    lines: defaultdict[str, str] = defaultdict(str)
    for taxon, name, _, kind in rows(folder / "names.dmp"):
        name = re.sub(r'[\\"!{]', r"\\\g<0>", name)
        scope = "EXACT" if kind in ("equivalent name", "genbank common name", "common name") else "RELATED"
        lines[taxon] += f"name: {name}\n" if kind == "scientific name" else f'synonym: "{name}" {scope} []\n'
    with output.open("w", encoding="utf-8") as file:
        file.write("format-version: 1.2\nontology: ncbitaxon\n")
        for taxon, parent, *_ in rows(folder / "nodes.dmp"):
            is_a = f"is_a: NCBITaxon:{parent}\n" if parent != taxon else ""
            file.write(f"\n[Term]\nid: NCBITaxon:{taxon}\n{lines[taxon]}{is_a}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    generate(**vars(parser.parse_args()))
