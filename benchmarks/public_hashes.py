"""Makes the table by which ddirel knows the files of public corpora, and so their licences.

python benchmarks/public_hashes.py DATA > packages/ddirel/src/ddirel/corpus/public_hashes.toml

DATA has the folders ddi (with both zips), cdr, chemprot and biored.
"""

import argparse
import textwrap
from pathlib import Path

from ddirel.corpus.inputs import Input
from ddirel.corpus.public import KNOWN, content_hash, text_checksum
from ddirel.corpus.reading import Reader


def show(key: str, inputs: list[Input]) -> None:
    entries = set()
    for item in inputs:
        annotated = (document for document in Reader().read([item], None) if document.relations is not None)
        if first := next(annotated, None):
            entries.add(f"{text_checksum(first.text)}:{content_hash(item)}")
    hashes = " ".join(sorted(entries))
    print(f'{key} = """\n{textwrap.fill(hashes, 120)}\n"""')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("# Hashes of the files of public corpora, by what they annotate. benchmarks/public_hashes.py makes this.")
    for name in KNOWN:
        inputs = Reader().find([data / name], None)
        # The XML edition of DDI has its test set of mentions in a folder of its own, which gives the files' names.
        stems = {item.file.stem for item in inputs if "DrugNER" in item.name}
        of_mentions = {item.name for item in inputs if "/Test/" in item.name and item.file.stem in stems}
        print(f"\n[{name}]")
        show("relations", [item for item in inputs if item.name not in of_mentions])
        if of_mentions:
            show("mentions", [item for item in inputs if item.name in of_mentions])


if __name__ == "__main__":
    main()
