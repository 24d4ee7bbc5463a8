"""Throughput on files in the format of PubMed's baseline, through the shell, and what all of PubMed would cost.

python benchmarks/relations_pubmed.py MODEL CORPUS [--abstracts 1200] [--workers 2] [--no-ray]

The time of a job with a few records is taken off, so that rates leave out starting up.
"""

import argparse
import resource
import subprocess
import tempfile
import time
import tracemalloc
from pathlib import Path

from generate_pubmed import generate

import ddirel
from ddirel.results.summary import summarise

ABSTRACTS, TITLES = 28e6, 12e6
"""PubMed's records with an abstract and without, in round numbers."""
TITLES_PER_ABSTRACT = 5


def seconds(model: str, inputs: Path, options: list[str]) -> tuple[float, Path]:
    shards, start = Path(tempfile.mkdtemp(dir=inputs.parent)), time.perf_counter()
    subprocess.run(["ddirel", "predict", model, inputs, "--shards", shards, *options], check=True, capture_output=True)
    return time.perf_counter() - start, shards


def contents(shards: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted(shards.glob("*.gz"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model with a tagger")
    parser.add_argument("corpus", help="abstracts, such as those of CDR")
    parser.add_argument("--abstracts", type=int, default=1200)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--ray", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()
    model, files, documents = arguments.model, 2 * arguments.workers, list(ddirel.read_corpus(arguments.corpus))
    each, several = arguments.abstracts // files, ["--workers", str(arguments.workers)]
    with tempfile.TemporaryDirectory() as scratch:
        few, abstracts, titles = (Path(scratch) / name for name in ("few", "abstracts", "titles"))
        generate(documents, few, files, 1)
        generate(documents, abstracts, files, each)
        generate(documents, titles, files, each * TITLES_PER_ABSTRACT, with_abstract=0)
        first = None
        for options in ([], *([[*several, "--ray", "local"]] if arguments.ray else []), several):
            (start_up, _), (total, shards) = seconds(model, few, options), seconds(model, abstracts, options)
            rate, first = files * (each - 1) / (total - start_up), first or contents(shards)
            print(
                f"{' '.join(options) or 'one process'}: {rate:.1f} abstracts a second, after {start_up:.1f} s; "
                f"the same shards as one process: {contents(shards) == first}",
                flush=True,
            )
        total, short = seconds(model, titles, several)
        title_rate = files * each * TITLES_PER_ABSTRACT / (total - start_up)
        print(f"{' '.join(several)}: {title_rate:.0f} records without an abstract a second")
        print(f"Largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:.2f} GB")

        start = time.perf_counter()
        ddirel.write_corpus(ddirel.read_corpus(shards, related=True), Path(scratch) / "summary.tsv", "summary")
        merging = (time.perf_counter() - start) / (files * each)
        tracemalloc.start()
        pairs = summarise(ddirel.read_corpus(shards, related=True))
        held = tracemalloc.get_traced_memory()[0]
        print(f"Summary: {1 / merging:,.0f} abstracts a second; {len(pairs):,} pairs of {held / len(pairs):.0f} bytes")

        size, title_size = (sum(map(len, contents(folder))) / (files * each) for folder in (shards, short))
        print(
            f"All of PubMed: {(ABSTRACTS / rate + TITLES / title_rate) / 3600:.0f} hours on this machine; "
            f"{(ABSTRACTS * size + TITLES * title_size / TITLES_PER_ABSTRACT) / 1e9:.0f} GB of shards; "
            f"{ABSTRACTS * merging / 60:.0f} minutes for the summary"
        )


if __name__ == "__main__":
    main()
