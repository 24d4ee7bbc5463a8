"""Quality, time and memory of every method and peer, each run as a whole process on one split.

    python benchmarks/embeddings.py chebi.obo.gz --judge vectors.py --results results.jsonl \\
        --peer 'grape-line,grape-deepwalk=grape/bin/python run_peer.py {name} {ontology} {out} --dim {dim}'

The judge is a script with the commands `split ONTOLOGY DIR --seed N`, which writes DIR/train.obo, and
`score DIR VECTORS.npz`, which prints JSON. A peer writes {out}, an .npz of `ids` and `vectors`.
A method's time is that of `ontoembed train` plus `ontoembed export`, so that it ends with the same file.
Needs Linux or macOS.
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

ONTOEMBED = [sys.executable, "-c", "from ontoembed.cli import main; main()"]
Commands = list[list[str]]
Result = dict[str, Any]


def method_commands(corpus: str | None) -> dict[str, Commands]:
    options = {DEFAULT_METHOD: ["--method", DEFAULT_METHOD]}
    if "text" in names_of(hooks.methods()[DEFAULT_METHOD].settings):
        options[f"{DEFAULT_METHOD}-no-text"] = ["--method", DEFAULT_METHOD, "--no-text"]
    for name, method in hooks.methods().items():
        if "corpus" not in names_of(method.settings):
            options[name] = ["--method", name]
        elif corpus:
            options[name] = ["--method", name, "--corpus", corpus]
    train = [*ONTOEMBED, "train", "{ontology}", "--dim", "{dim}", "-o", "{out}.model"]
    return {name: [train + own, [*ONTOEMBED, "export", "{out}.model", "{out}"]] for name, own in options.items()}


def peer_commands(peers: list[str]) -> dict[str, Commands]:
    given = (peer.partition("=") for peer in peers)
    return {name: [shlex.split(command)] for names, _, command in given for name in names.split(",")}


def run(name: str, commands: Commands, dim: int, split: Path, judge: list[str]) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        places = {"name": name, "ontology": split / "train.obo", "out": f"{folder}/vectors.npz", "dim": dim}
        try:
            steps = [measure([word.format(**places) for word in command]) for command in commands]
            scored = subprocess.run([*judge, "score", split, str(places["out"])], check=True, capture_output=True)
        except subprocess.CalledProcessError as error:
            print(error.stderr.decode(errors="replace")[-2000:], file=sys.stderr)
            return {"failed": f"exit status {error.returncode}"}
    seconds, memory = [step.seconds for step in steps], [step.megabytes / 1000 for step in steps]
    return {"seconds": sum(seconds), "step_seconds": seconds, "gb": max(memory), **json.loads(scored.stdout)}


def results_of(ontology: Path, runners: dict[str, Commands], args: argparse.Namespace) -> Iterator[Result]:
    judge = [sys.executable, args.judge]
    with tempfile.TemporaryDirectory() as split:
        subprocess.run([*judge, "split", ontology, split, "--seed", str(args.seed)], check=True)
        for dim in args.dims:
            for name, commands in runners.items():
                scores = run(name, commands, dim, Path(split), judge)
                yield {"ontology": ontology.name, "seed": args.seed, "name": name, "dim": dim, **scores}


def table(results: list[Result]) -> str:
    """Markdown, with the latest result of each run."""
    latest = {(result["ontology"], result["seed"], -result["dim"], result["name"]): result for result in results}
    heads = ["Ontology", "Method", "Dim", "Time", "Memory", "Hop error", "Pool error", "Parent MRR", "Relation MRR"]
    rows = [heads, ["---"] * len(heads)]
    for _, result in sorted(latest.items(), key=lambda item: item[0][:3]):
        row = [result["ontology"], f"`{result['name']}`", str(result["dim"])]
        if "failed" in result:
            rows.append([*row, f"failed ({result['failed']})", *[""] * 5])
            continue
        figures = [result["hop_error"], result["pool_error"]]
        figures += [result.get(kind, {}).get("mrr") for kind in ("parent", "relation")]
        row += [f"{result['seconds']:.1f} s", f"{result['gb']:.2f} GB"]
        rows.append(row + ["-" if figure is None else f"{figure:.3f}" for figure in figures])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontologies", nargs="*", type=Path, help="OBO files; with none, only print saved results")
    parser.add_argument("--judge", help="the scoring script")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME[,NAME]=COMMAND", help="may be repeated")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these methods and peers, in this order")
    parser.add_argument("--dims", nargs="+", type=int, default=[300, 200, 100, 50])
    parser.add_argument("--corpus", help="text for the methods that need one; without it they are left out")
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    parser.add_argument("--results", type=Path, required=True, help="JSON Lines, appended to after each run")
    args = parser.parse_args()
    if args.ontologies and not args.judge:
        parser.error("--judge is needed to score the runs")
    runners = method_commands(args.corpus) | peer_commands(args.peer)
    if unknown := set(args.only or ()) - runners.keys():
        parser.error(f"no method or peer is called {', '.join(sorted(unknown))}; choose from {', '.join(runners)}")
    runners = {name: runners[name] for name in args.only or runners}
    failed = False
    with args.results.open("a", encoding="utf-8") as saved:
        for ontology in args.ontologies:
            for result in results_of(ontology, runners, args):
                print(json.dumps(result), file=saved, flush=True)
                print(table([result]).splitlines()[-1], file=sys.stderr)
                failed |= "failed" in result
    print(table([json.loads(line) for line in args.results.read_text(encoding="utf-8").splitlines()]))
    sys.exit(failed)


if __name__ == "__main__":
    main()
