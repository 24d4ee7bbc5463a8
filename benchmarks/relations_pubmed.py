"""Times `ddirel predict` on a real file of PubMed's baseline, and extrapolates to all of PubMed.

python benchmarks/relations_pubmed.py MODEL FILE [--also "--workers 1"]...

Each time is that of the whole process, with its start. The extrapolation goes by the amount of text.
"""

import argparse
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import ddirel

ABSTRACTS, TITLES = 28e6, 12e6
"""PubMed's records with an abstract and without, in round numbers."""
LONGEST_TITLE = 300
"""In characters. A longer text is taken to have an abstract."""


def time_command(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run(["ddirel", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def read_shards(folder: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted(folder.glob("*.gz"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model with a tagger")
    parser.add_argument("file", help="such as pubmed21n1298.xml.gz")
    parser.add_argument("--also", action="append", default=[], help="further options to time, as one argument")
    arguments = parser.parse_args()

    start = time.perf_counter()
    lengths = [len(document.text) for document in ddirel.read_corpus(arguments.file)]
    abstracts = [length for length in lengths if length > LONGEST_TITLE]
    titles = [length for length in lengths if length <= LONGEST_TITLE] or [0]
    print(f"{len(lengths):,} records, {len(abstracts):,} with an abstract, read in {time.perf_counter() - start:.1f} s")
    scale = (ABSTRACTS * statistics.mean(abstracts) + TITLES * statistics.mean(titles)) / sum(lengths)

    with tempfile.TemporaryDirectory() as scratch:
        predict, shards = ["predict", arguments.model, arguments.file], Path(scratch, "shards")
        seconds = time_command(*predict, "--shards", shards)
        print(f"Default: {seconds:.1f} s, {len(abstracts) / seconds:.0f} abstracts a second", flush=True)
        print(f"Largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:.2f} GB")
        summary_seconds = time_command("convert", shards, "--format", "summary")
        print(
            f"All of PubMed is {scale:,.0f} times as much text: {scale * seconds / 3600:.0f} hours on this machine, "
            f"{scale * sum(map(len, read_shards(shards))) / 1e9:.0f} GB of shards, and at most "
            f"{scale * summary_seconds / 60:.0f} minutes for the summary",
            flush=True,
        )
        for number, options in enumerate(arguments.also):
            other = Path(scratch, str(number))
            seconds = time_command(*predict, "--shards", other, *shlex.split(options))
            print(
                f"{options}: {seconds:.1f} s, {len(abstracts) / seconds:.0f} abstracts a second; "
                f"the same shards: {read_shards(other) == read_shards(shards)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
