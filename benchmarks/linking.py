"""Accuracy of linking and F1 of finding, beside gilda; and how fast the linker learns and links.

    python benchmarks/linking.py DATA hp.obo --gilda gilda/bin/python

Every tool gets the same names. docs/matching.md says what DATA holds.
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from linking_data import PHENOTYPES, Task, abstracts, examinations, linking_tasks, vocabularies
from matching_tools import names_of, run_in

import ontoembed
from ontoembed import Matcher, Ontology

PROBABILITY_BINS = (0.1, 0.3, 0.5, 0.7, 0.9)
TIMED_MENTIONS = 5000


def report_links(title: str, task: Task, answers: Sequence[str | None]) -> None:
    right = sum(answer in mention.ids for answer, mention in zip(answers, task.mentions, strict=True))
    print(f"{title}: accuracy {right / len(answers):.3f}, precision {right / sum(map(bool, answers)):.3f}", flush=True)


def linking(data: Path, part: str, gilda: str | None) -> None:
    learnt_answers: dict[tuple[str, bool, str], tuple[float, bool]] = {}
    for task in linking_tasks(data, part):
        mentions, documents, _ = zip(*task.mentions, strict=True)
        for taught in (task.training_names, {}):
            title = f"{task.name}, {'with' if taught else 'without'} the training names"
            for learnt in (True, False):
                linked = Matcher(task.ontology, names=taught, learnt=learnt).link(mentions, documents, count=1)
                report_links(f"{title}, learnt={learnt}", task, [best[0].id if best else None for best in linked])
                for mention, best in zip(task.mentions, linked, strict=True):
                    if best and best[0].calibrated:
                        learnt_answers[task.name, bool(taught), best[0].text] = best[0].score, best[0].id in mention.ids
            if gilda:
                job = {"names": names_of(task.ontology, taught), "mentions": mentions, "documents": documents}
                report_links(f"{title}, gilda", task, run_in(gilda, "gilda", job)["answers"])
    probabilities, is_right = np.array(list(learnt_answers.values())).T
    bins = np.digitize(probabilities, PROBABILITY_BINS)
    for number, lowest in enumerate(PROBABILITY_BINS, 1):
        said, right = probabilities[bins == number], is_right[bins == number]
        print(f"From {lowest}: {len(said)} wordings, {said.mean():.2f} said, {right.mean():.2f} right")


def report_findings(title: str, reported: Sequence[set[str]], right: Sequence[frozenset[str]]) -> None:
    both = sum(len(ours & theirs) for ours, theirs in zip(reported, right, strict=True))
    ours, theirs = sum(map(len, reported)), sum(map(len, right))
    print(f"{title}: precision {both / ours:.3f}, recall {both / theirs:.3f}, F1 {2 * both / (ours + theirs):.3f}")


def finding(data: Path, hpo: Ontology, part: str, gilda: str | None) -> None:
    for title, corpus in (("Abstracts", abstracts), ("Examinations", examinations)):
        texts, right = zip(*corpus(data, hpo, part), strict=True)
        for learnt in (True, False):
            matches = Matcher(hpo, subtree=PHENOTYPES, learnt=learnt).find_all(texts)
            report_findings(f"{title}, learnt={learnt}", [{m.id for m in ms if not m.negated} for ms in matches], right)
        if gilda:
            phenotypes = hpo.subset(hpo.subtree(hpo.indices([PHENOTYPES])))
            spans = run_in(gilda, "gilda", {"names": names_of(phenotypes, {}), "texts": texts})["spans"]
            report_findings(f"{title}, gilda", [{concept for _, _, concept in of_text} for of_text in spans], right)


def speed(title: str, ontology: Ontology) -> None:
    """Each mention is new to the matcher, and none is a name."""
    generator = random.Random(0)
    labels = [label for label in ontology.labels if label and len(label) < 40]
    kinds = {
        "reworded": [f"unusual {label} in adults" for label in generator.sample(labels, TIMED_MENTIONS)],
        "nonsense": [
            " ".join("".join(generator.choices("aeioubcdlmnprst", k=8)) for _ in range(2))
            for _ in range(TIMED_MENTIONS)
        ],
    }
    with tempfile.TemporaryDirectory() as os.environ["ONTOEMBED_CACHE"]:
        start = time.perf_counter()
        matcher = Matcher(ontology)
        matcher.link(["no name of anything"])
        print(f"{title}: learnt in {time.perf_counter() - start:.1f} s")
        for kind, mentions in kinds.items():
            start = time.perf_counter()
            answered = sum(map(bool, matcher.link(mentions)))
            print(
                f"{title}, {kind}: {len(mentions) / (time.perf_counter() - start):,.0f} mentions/s, {answered} answered"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("hpo", type=Path)
    parser.add_argument("--gilda", metavar="PYTHON", help="a Python that has gilda")
    parser.add_argument("--part", default="test", choices=["dev", "test"])
    parser.add_argument("--only", choices=["linking", "finding", "speed"])
    arguments = parser.parse_args()
    hpo = ontoembed.load_ontology(arguments.hpo)
    if arguments.only in (None, "linking"):
        linking(arguments.data, arguments.part, arguments.gilda)
    if arguments.only in (None, "finding"):
        finding(arguments.data, hpo, arguments.part, arguments.gilda)
    if arguments.only in (None, "speed"):
        speed("HPO", hpo)
        speed("MeSH", vocabularies(arguments.data)[0])


if __name__ == "__main__":
    main()
