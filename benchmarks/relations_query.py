"""Time and memory of `ddirel query` on many relations, through the shell.

python benchmarks/relations_query.py MODEL FOUND.jsonl [--relations 1000000] [--classes azoles statins]

FOUND.jsonl is what MODEL predicted on any text. Its records are repeated with new documents and sentences, and with
ends drawn by Zipf's law from its own drugs and from made-up ones, so that there are many distinct pairs.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

DRUGS = 10_000
RELATIONS_PER_DOCUMENT = 3


def generate(found: Path, path: Path, count: int) -> None:
    records = [json.loads(line) for line in found.read_bytes().splitlines()]
    ends = [record[side] for record in records for side in ("head", "tail")]
    drugs = list({end["text"]: {key: end[key] for key in ("text", "concepts", "label")} for end in ends}.values())
    drugs += [{"text": f"drug {n}", "concepts": [f"X:{n}"], "label": f"drug {n}"} for n in range(len(drugs), DRUGS)]
    weights = 1 / np.arange(1, len(drugs) + 1)
    pairs = np.random.default_rng(0).choice(len(drugs), (count, 2), p=weights / weights.sum())
    with path.open("w", encoding="utf-8") as file:
        for number, (head, tail) in enumerate(pairs.tolist()):
            record = records[number % len(records)]
            changes = {
                "document": str(number // RELATIONS_PER_DOCUMENT),
                "sentence": f"{record['sentence']} [{number}]",
                "head": record["head"] | drugs[head],
                "tail": record["tail"] | drugs[tail],
            }
            file.write(json.dumps(record | changes) + "\n")


def measure(title: str, results: Path, output: Path, *options: str) -> None:
    start = time.perf_counter()
    process = subprocess.Popen(["ddirel", "query", results, "-o", output, *options], stderr=subprocess.PIPE)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(process.communicate()[1].decode())
    print(
        f"| {title} | {results.suffix} | {time.perf_counter() - start:.1f} | {usage.ru_utime + usage.ru_stime:.1f} "
        f"| {usage.ru_maxrss / 1e6:.1f} | {output.stat().st_size / 1e6:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("found", type=Path)
    parser.add_argument("--relations", type=int, default=1_000_000)
    parser.add_argument("--classes", nargs=2, default=["azoles", "statins"])
    arguments = parser.parse_args()
    classes = ["--model", arguments.model, "--concept", arguments.classes[0], "--concept", arguments.classes[1]]
    print("| Question | From | Seconds | CPU seconds | Memory, GB | Output, MB |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        jsonl, parquet = folder / "found.jsonl", folder / "found.parquet"
        generate(arguments.found, jsonl, arguments.relations)
        measure("All statements, as Parquet", jsonl, parquet, "--evidence")
        for results in (jsonl, parquet):
            measure("Two classes", results, folder / "pairs.csv", *classes)
        measure("All pairs, as CSV", parquet, folder / "pairs.csv")
        measure("All pairs, as a page", parquet, folder / "pairs.html", "--model", arguments.model)


if __name__ == "__main__":
    main()
