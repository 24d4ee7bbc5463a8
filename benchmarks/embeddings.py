"""Quality, time and memory of every method and peer, each run as a whole process on one split.

    python benchmarks/embeddings.py chebi.obo.gz --results results.jsonl \\
        --peer 'line,tfidf=peers/bin/python benchmarks/embeddings_peers.py {name} {split} {out} --dim {dim}'

`ontoembed evaluate` writes the split and scores the vectors. A peer reads the folder {split} and writes {out}, an .npz
of `ids` and `vectors`. A method's time is that of `ontoembed train` plus `ontoembed export`, so that it ends with the
same file. Needs Linux or macOS.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from processes import measure

from ontoembed import hooks
from ontoembed.core.settings import names_of
from ontoembed.methods.builtin import DEFAULT_METHOD

ONTOEMBED = [sys.executable, "-m", "ontoembed"]
FIGURES = {
    "hop_error": "Hop error",
    "pool_error": "Pool error",
    "parent_mrr": "Parent MRR",
    "relation_mrr": "Relation MRR",
}
Commands = list[list[str]]
Result = dict[str, Any]


def method_commands(corpus: str | None, encoder: str | None) -> dict[str, Commands]:
    options = {DEFAULT_METHOD: [], f"{DEFAULT_METHOD}-no-text": ["--no-text"]}
    if encoder:
        options[f"{DEFAULT_METHOD}-encoder"] = ["--encoder", encoder]
    for name, method in hooks.methods().items():
        if "corpus" not in names_of(method.settings):
            options[name] = ["--method", name]
        elif corpus:
            options[name] = ["--method", name, "--corpus", corpus]
    train = [*ONTOEMBED, "train", "{split}/train.obo", "--dim", "{dim}", "-o", "{out}.model"]
    export = [*ONTOEMBED, "export", "{out}.model", "{out}"]
    return {name: [train + chosen, export] for name, chosen in options.items()}


def peer_commands(peers: list[str]) -> dict[str, Commands]:
    given = (peer.partition("=") for peer in peers)
    return {name: [shlex.split(command)] for names, _, command in given for name in names.split(",")}


def run(commands: Commands, places: dict[str, object]) -> Result:
    try:
        steps = [measure([word.format(**places) for word in command]) for command in commands]
    except subprocess.CalledProcessError as error:
        print(error.stderr.decode(errors="replace")[-2000:], file=sys.stderr)
        return {"failed": f"exit status {error.returncode}"}
    return {
        "seconds": sum(step.seconds for step in steps),
        "processor_seconds": sum(step.processor_seconds for step in steps),
        "gb": max(step.megabytes for step in steps) / 1000,
    }


def results_of(ontology: Path, runners: dict[str, Commands], dims: list[int], seed: int) -> Iterator[Result]:
    evaluate = [*ONTOEMBED, "evaluate", str(ontology), "--seed", str(seed)]
    with tempfile.TemporaryDirectory() as folder:
        split = f"{folder}/split"
        subprocess.run([*evaluate, "--write-split", split], check=True, stderr=subprocess.DEVNULL)
        runs = {}
        for dim in dims:
            for name, commands in runners.items():
                out = f"{folder}/{name}-{dim}.npz"
                costs = run(commands, {"name": name, "split": split, "out": out, "dim": dim})
                runs[out] = {"ontology": ontology.name, "seed": seed, "name": name, "dim": dim, **costs}
        if files := [f"--vectors={out}" for out, result in runs.items() if "failed" not in result]:
            printed = subprocess.check_output([*evaluate, "--split", split, "--json", *files])
            for figures in json.loads(printed)["results"]:
                if figures["name"] in runs:
                    runs[figures["name"]] |= {key: figures.get(key) for key in FIGURES}
    yield from runs.values()


def table(results: list[Result]) -> str:
    """Markdown, with the latest result of each run."""
    latest = {(result["ontology"], result["seed"], -result["dim"], result["name"]): result for result in results}
    heads = ["Ontology", "Method", "Dim", "Time", "Memory", *FIGURES.values()]
    rows = [heads, ["---"] * len(heads)]
    for _, result in sorted(latest.items(), key=lambda item: item[0][:3]):
        row = [result["ontology"], f"`{result['name']}`", str(result["dim"])]
        if "failed" in result:
            rows.append([*row, f"failed ({result['failed']})", *[""] * 5])
            continue
        row += [f"{result['seconds']:.1f} s", f"{result['gb']:.2f} GB"]
        rows.append(row + ["-" if result[key] is None else f"{result[key]:.3f}" for key in FIGURES])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontologies", nargs="*", type=Path, help="with none, only print saved results")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME[,NAME]=COMMAND", help="may be repeated")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these methods and peers, in this order")
    parser.add_argument("--dims", nargs="+", type=int, default=[300])
    parser.add_argument("--corpus", help="text for the methods that need one; without it they are left out")
    parser.add_argument("--encoder", help="also run the default method with this pretrained encoder")
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    parser.add_argument("--results", type=Path, required=True, help="JSON Lines, appended to after each ontology")
    args = parser.parse_args()
    runners = method_commands(args.corpus, args.encoder) | peer_commands(args.peer)
    if unknown := set(args.only or ()) - runners.keys():
        parser.error(f"no method or peer is called {', '.join(sorted(unknown))}; choose from {', '.join(runners)}")
    runners = {name: runners[name] for name in args.only or runners}
    failed = False
    with args.results.open("a", encoding="utf-8") as saved:
        for ontology in args.ontologies:
            for result in results_of(ontology, runners, args.dims, args.seed):
                print(json.dumps(result), file=saved, flush=True)
                failed |= "failed" in result
    print(table([json.loads(line) for line in args.results.read_text(encoding="utf-8").splitlines()]))
    sys.exit(failed)


if __name__ == "__main__":
    main()
