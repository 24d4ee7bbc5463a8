"""Trains through the shell with each seed, and has an independent judge score the predictions.

python benchmarks/relations.py TRAIN TEST --judge "python judge.py ddi" [--seeds 0 1 2] [options of ddirel train]

The judge is given the file of predictions, and what it prints is shown.
"""

import argparse
import shlex
import subprocess
import tempfile
import time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--judge", required=True)
    parser.add_argument("--format", default="semeval", help="what the judge reads")
    parser.add_argument("--seeds", nargs="+", default=["0", "1", "2"])
    arguments, options = parser.parse_known_args()
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as folder:
            model, predictions = f"{folder}/model", f"{folder}/predictions"
            start = time.monotonic()
            subprocess.run(["ddirel", "train", arguments.train, "--seed", seed, "-o", model, *options], check=True)
            print(f"Seed {seed}, trained in {time.monotonic() - start:.0f} s:", flush=True)
            predict = ["ddirel", "predict", model, arguments.test, "--format", arguments.format, "-o", predictions]
            subprocess.run(predict, check=True)
            subprocess.run([*shlex.split(arguments.judge), predictions], check=True)


if __name__ == "__main__":
    main()
