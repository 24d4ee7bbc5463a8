"""Times ddirel's readers, writers, reports and commands at one size and at ten times that, to find slow corners.

python benchmarks/relations_sweep.py MODEL TEXT [--paragraphs 2000] [--only REGEX] [--processor]

TEXT has a paragraph a line. For all but raw prediction, each long word stands in for a drug, and some are related.
"""

import argparse
import csv
import gc
import itertools
import logging
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from generate_pubmed import generate

import ddirel
from ddirel import Document, Mention, Relation
from ddirel.data.sentences import with_sentences
from ddirel.experiments.page import render_page
from ddirel.experiments.report import build_report
from ddirel.experiments.trials import per_document
from ddirel.pairs.scores import Comparison, score

Cases = Iterator[tuple[str, Callable[[], Callable[[], object]]]]
"""A name, and a function that prepares the work and returns it."""
READ_BACK = ("documents", "bioc", "pubtator", "brat", "ddi")
MODEL_SHARE = 40
"""The model gets so many times fewer paragraphs."""


def annotated(id: str, text: str) -> Document:
    words = re.finditer(r"\b[a-z]{12,}\b", text)
    mentions = tuple(Mention(f"T{n}", (word.span(),), "drug", word[0]) for n, word in enumerate(words, 1))
    document = with_sentences(Document(id, text, (), mentions))
    near = [(a, b) for a, b in itertools.pairwise(mentions) if document.sentence_at(a.start).end > b.start]
    relations = (Relation(f"R{n}", "effect", a, b, b.end % 100 / 100, (a, b), True) for n, (a, b) in enumerate(near))
    return replace(document, relations=tuple(relations))


def read(path: Path, **options: object) -> Callable[[], object]:
    return lambda: sum(1 for _ in ddirel.read_corpus(path, **options))


def shell(*arguments: object) -> Callable[[], object]:
    return partial(subprocess.run, ["ddirel", *map(str, arguments)], check=True, capture_output=True)


class Sweep:
    def __init__(self, model: Path, lines: list[str], folder: Path) -> None:
        self.model, self.lines, self.folder = model, lines, folder
        self.documents, self.written = cache(self._documents), cache(self._written)

    def _documents(self, shape: str, share: int = 1) -> list[Document]:
        lines = self.lines[: max(len(self.lines) // share, 1)]
        texts = ["\n\n".join(lines)] if shape == "one document" else lines
        return [annotated(f"d{number}", text) for number, text in enumerate(texts)]

    def _written(self, shape: str, format: str, share: int = 1, suffix: str = "") -> Path:
        path = self.folder / f"{shape} {format} {share}{suffix}"
        ddirel.write_corpus(self.documents(shape, share), path, format)
        return path

    def write(self, shape: str, format: str) -> Callable[[], object]:
        documents = self.documents(shape)
        return lambda: ddirel.write_corpus(documents, Path(tempfile.mkdtemp(dir=self.folder)) / "out", format)

    def raw(self, kind: str, share: int = 1) -> Path:
        lines, path = self.lines[: max(len(self.lines) // share, 1)], self.folder / f"raw{share}.{kind}"
        if path.exists():
            return path
        if kind == "pubmed":
            generate(self.documents("paragraphs", share), path, 2, len(lines) // 2)
        elif kind == "files":
            ddirel.write_corpus((Document(str(n), line) for n, line in enumerate(lines)), path, "brat")
        elif kind == "zip":
            shutil.make_archive(str(path.with_suffix("")), "zip", self.raw("files", share))
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                if kind == "csv":
                    csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
                else:
                    entry = "PMID- {}\nAB  - {}\n\n" if kind == "medline" else "{1}\n\n"
                    file.writelines(itertools.starmap(entry.format, enumerate(lines)))
        return path

    def report(self, shape: str) -> Callable[[], object]:
        """Of four variants with three seeds, each of which misses other relations."""
        documents = self.documents(shape)

        def trial(seed: int) -> dict[str, object]:
            kept = (tuple(r for r in d.relations or () if r.head.start % 13 != seed) for d in documents)
            pairs = zip(documents, kept, strict=True)
            compared = [Comparison.of(document, replace(document, relations=rest), ()) for document, rest in pairs]
            return {"seed": seed, "scores": score(compared), "held_out_f1": 0.5} | per_document(compared)

        results = {f"variant {n}": [trial(n + seed) for seed in range(3)] for n in range(4)}
        return lambda: render_page(build_report("sweep", results, documents))

    def experiment(self, again: bool) -> Callable[[], object]:
        documents, folder = self.documents("paragraphs", 4), Path(tempfile.mkdtemp(dir=self.folder))
        for part, half in (("train", documents[::2]), ("test", documents[1::2])):
            ddirel.write_corpus(half, folder / "c" / f"{part}.jsonl", "documents")
        (folder / "p.toml").write_text(
            'corpus = "c"\nseeds = 2\n[settings]\nmodel = "bow"\n[vary]\nfraction = [0.5, 1]'
        )
        work = shell("experiment", folder / "p.toml", "-o", folder / "out")
        return work() and work if again else work

    def cases(self) -> Cases:
        out = self.folder / "out"
        for shape in ("paragraphs", "one document"):
            for format in (*READ_BACK, "jsonl", "tsv", "semeval", "summary", "html"):
                yield f"write {format}, {shape}", partial(self.write, shape, format)
            for format in READ_BACK:
                yield f"read {format}, {shape}", lambda s=shape, f=format: read(self.written(s, f))
            yield f"report of an experiment, {shape}", partial(self.report, shape)
        for kind in ("pubmed", "medline", "csv", "files", "zip"):
            yield f"read {kind}", lambda kind=kind: read(self.raw(kind))
        yield "read text by line", lambda: read(self.raw("txt"), per_line=True)
        yield "read brat in a zip", lambda: read(self.written("paragraphs", "brat", 1, ".zip"))
        yield "shell: convert", lambda: shell("convert", self.written("paragraphs", "bioc"), "--format", "summary")
        yield "shell: experiment", partial(self.experiment, False)
        yield "shell: experiment, finished", partial(self.experiment, True)
        for name, kind in (("one document", "txt"), ("a file each", "files")):
            yield f"model: predict, {name}", lambda kind=kind: self.predict(self.raw(kind, MODEL_SHARE))
        for shape in ("paragraphs", "one document"):
            yield f"model: evaluate, {shape}", partial(self.evaluate, shape)
        yield "shell: predict", lambda: shell("predict", self.model, self.raw("csv", MODEL_SHARE), "-o", out)
        yield (
            "shell: evaluate",
            lambda: shell("evaluate", self.model, self.written("paragraphs", "documents", MODEL_SHARE)),
        )

    def predict(self, path: Path) -> Callable[[], object]:
        model = loaded(self.model)
        return lambda: model.predict(ddirel.read_corpus(path))

    def evaluate(self, shape: str) -> Callable[[], object]:
        return partial(ddirel.evaluate, loaded(self.model), self.documents(shape, MODEL_SHARE))


@cache
def loaded(folder: Path) -> ddirel.Extractor:
    model = ddirel.load(folder)
    model.predict("Avoid aspirin with warfarin.")
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model that was trained on DDI, with its tagger")
    parser.add_argument("text", type=Path)
    parser.add_argument("--paragraphs", type=int, default=2000, help="the smaller size")
    parser.add_argument("--only", default="", help="a regular expression for the names of the cases")
    parser.add_argument("--processor", action="store_true", help="count processor time, on a busy machine")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    clock = (lambda: time.process_time() + sum(os.times()[2:4])) if arguments.processor else time.perf_counter
    texts = itertools.cycle(document.text for document in ddirel.read_corpus(arguments.text, per_line=True))
    lines = list(itertools.islice(texts, 10 * arguments.paragraphs))
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        sweeps = Sweep(arguments.model, lines[::10], Path(small)), Sweep(arguments.model, lines, Path(large))
        print(f"{'seconds':42}{len(lines) // 10:8,}{len(lines):8,}  growth")
        for cases in zip(*(sweep.cases() for sweep in sweeps), strict=True):
            if re.search(arguments.only, cases[0][0]):
                seconds = []
                for _, prepare in cases:
                    work = prepare()
                    gc.freeze()  # or the work would pay for searching the benchmark's own documents for garbage
                    start = clock()
                    work()
                    seconds.append(clock() - start)
                print(f"{cases[0][0]:42}{seconds[0]:8.2f}{seconds[1]:8.2f}{seconds[1] / seconds[0]:8.1f}", flush=True)


if __name__ == "__main__":
    main()
