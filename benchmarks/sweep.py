"""Times every ontoembed command and public function at growing sizes, on usual and on odd inputs.

    python benchmarks/sweep.py
    python benchmarks/sweep.py --shapes chain star --sizes 10000 100000 --only 'train|match'

A size is a number of concepts. The text then has ten times as many words, and lists of names a tenth as many lines.
A command's time is that of its whole process; a function's leaves out imports and loading. Memory is the process's
peak. Growth is the last time over the one before, and is marked where it is over twice the growth of the input.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import sweep_inputs
from processes import measure

COMMANDS = [
    "--help",
    "plugins",
    "example",
    "train x.obo -o model",
    "inspect x.obo",
    "inspect model",
    "dump x.obo",
    "identity x.obo -o identity.npz",
    "similar model X:1",
    "similar model 'no such concept' --new --parent X:1",
    "encode model --texts names.txt",
    "suggest model X:1",
    "train x.obo --from model -o next",
    "export model x.npz",
    "export model x.txt",
    "export model some.npz --ids names.txt",
    "import x.npz --ontology x.obo -o imported",
    "import x.txt -o imported",
    "entities model entities.tsv --weighting ic -o entities",
    "inspect entities",
    "match model text.txt",
    "match model line.txt",
    "match model texts/*",
    "match model mentions.txt --mentions",
    "evaluate x.obo --report report.html",
]
CALLS = [
    *(f"load_ontology('x.{syntax}')" for syntax in sweep_inputs.SYNTAXES),
    "load_ontology('parts/0.ttl')",
    "load_ontology('parts.zip')",
    "ontology.subset(ontology.subtree([1]))",
    "ontology.indices(ids)",
    "identity_matrix(ontology)",
    "train(ontology)",
    *(f"train(ontology, '{method}')" for method in ("oliv", "autoencoder", "civ", "opev")),
    "train(ontology, 'civ', dim=300)",
    "train(ontology, 'corpus', corpus='text.txt')",
    "load('model')",
    "model.save('copy')",
    "[model[one] for one in ids]",
    "[model[one] for one in names]",
    "model[names]",
    "[model.similar(one) for one in ids[:100]]",
    "model.encode(names)",
    "model.select(subtree='X:1')",
    "model.to_torch()",
    *(f"model.export('out.{suffix}')" for suffix in ("npz", "bin", "kv", "parquet", "tsv", "faiss")),
    "import_vectors('out.bin')",
    "embed_entities(model, 'entities.tsv')",
    "SearchIndex(model.vectors).search(model.vectors[:1000])",
    "Matcher(ontology)",
    "[matcher.find(line) for line in lines]",
    "list(matcher.find_all(lines))",
    "list(matcher.find_in_lines(open('text.txt')))",
    "matcher.link(mentions)",
    "matcher.link(mentions, read('line.txt')[0])",
    "find_abbreviations(read('line.txt')[0])",
    "write_split(hold_out(ontology), TemporaryDirectory().name)",
    "evaluate(ontology, vectors={'own': model})",
]
_ON_ODD_SHAPES = (
    r"^(train |inspect x|identity |entities |match model (text\.|mentions)|evaluate )|'(oliv|civ|opev)'\)|'corpus'"
)
"""The cases whose work depends on the shape."""
_NEEDED = {
    "train x.obo -o model": ("model", r"\b(model|ontology|matcher)\b|^import|entities"),
    "entities model entities.tsv --weighting ic -o entities": ("entities", "^inspect entities"),
    "export model x.npz": ("x.npz", "^import x.npz"),
    "export model x.txt": ("x.txt", "^import x.txt"),
    "model.export('out.bin')": ("out.bin", "^import_vectors"),
}
"""The cases that write a file which others read: that file, and those others."""
_PREPARATIONS = {
    r"\b(model|ontology|matcher)\b(?!')": "model = load('model'); ontology = model.ontology",
    r"\b(ids|names)\b": "names = read('names.txt'); ids = ontology.ids[: len(names)]",
    r"\bmatcher\b": "matcher, lines, mentions = Matcher(ontology), read('text.txt'), read('mentions.txt')",
    r"train\(ontology\)|oliv|autoencoder|torch": "import torch",
    r"corpus|\.kv": "import gensim",
    r"dim=": "import sklearn.utils.extmath",
}
_PROGRAM = """
import time, ontoembed
from pathlib import Path
from tempfile import TemporaryDirectory
from ontoembed import {names}
read = lambda name: Path(name).read_text().splitlines()
{preparations}
start = time.{clock}()
{call}
print(time.{clock}() - start)
"""


def output_of(program: str) -> list[str]:
    """From another process, since what this one imports would count in every peak."""
    return measure([sys.executable, "-c", program]).last_line.split()


def timed(case: str, folder: Path, public: list[str], options: argparse.Namespace) -> tuple[float, float]:
    """Seconds and megabytes."""
    if case in COMMANDS:
        words = [str(path) for word in shlex.split(case) for path in ("*" in word and folder.glob(word)) or [word]]
        run = measure([sys.executable, "-m", "ontoembed", *words], folder, options.limit)
        return run.processor_seconds if options.processor else run.seconds, run.megabytes
    preparations = "\n".join(code for mark, code in _PREPARATIONS.items() if re.search(mark, case))
    names = ", ".join(name for name in public if re.search(rf"\b{name}\(", f"{preparations} {case}"))
    clock = "process_time" if options.processor else "perf_counter"
    program = _PROGRAM.format(names=names, preparations=preparations, call=case, clock=clock)
    run = measure([sys.executable, "-c", program], folder, options.limit)
    return float(run.last_line), run.megabytes


def row(case: str, folders: list[Path], public: list[str], options: argparse.Namespace) -> list[str]:
    cells, times = [f"`{'ontoembed ' * (case in COMMANDS)}{case}`"], []
    for folder in folders:
        try:
            for writer, (file, reader) in _NEEDED.items():
                if case != writer and re.search(reader, case) and not (folder / file).exists():
                    timed(writer, folder, public, options)
            seconds, megabytes = timed(case, folder, public, options)
        except subprocess.CalledProcessError as error:
            print(error.stderr.decode(errors="replace")[-500:], file=sys.stderr)
            return [*cells, "**stopped**" if error.returncode < 0 else "**failed**"]
        times.append(seconds)
        cells.append(f"{seconds:.2f} s, {megabytes:,.0f} MB")
    growth = times[-1] / times[-2]
    steep = growth > 2 * options.sizes[-1] / options.sizes[-2] and times[-1] > 0.5
    return [*cells, f"**{growth:.0f}**" if steep else f"{growth:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000], help="at least two")
    parser.add_argument("--shapes", nargs="+", choices=sweep_inputs.SHAPES, default=list(sweep_inputs.SHAPES))
    parser.add_argument("--only", default="", metavar="REGEX", help="only the cases that match")
    parser.add_argument("--limit", type=float, default=300, help="seconds after which a case is stopped")
    parser.add_argument("--processor", action="store_true", help="processor time, for a busy machine")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the inputs here, and use them again")
    options = parser.parse_args()
    if len(options.sizes) < 2:
        parser.error("growth needs two sizes")
    public = output_of("import ontoembed; print(*ontoembed.__all__)")
    commands = output_of("from ontoembed.cli import main; print(*main.list_commands(None))")
    if untimed := set(commands) - {case.split()[0] for case in COMMANDS}:
        print(f"No case times {', '.join(sorted(untimed))}.", file=sys.stderr)
    print("| Shape | Case | " + "".join(f"{size:,} | " for size in options.sizes) + "Growth |")
    print("| --- " * (len(options.sizes) + 3) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for shape in options.shapes:
            folders = [(options.keep or Path(scratch)).absolute() / f"{shape}-{size}" for size in options.sizes]
            for folder, size in zip(folders, options.sizes, strict=True):
                if not folder.exists():
                    sweep_inputs.generate(folder, shape, size)
            for case in COMMANDS + CALLS:
                if re.search(options.only, case) and (shape == "usual" or re.search(_ON_ODD_SHAPES, case)):
                    print(f"| {shape} | {' | '.join(row(case, folders, public, options))} |", flush=True)


if __name__ == "__main__":
    main()
