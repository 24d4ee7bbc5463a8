"""Fits the network that `ontoembed suggest` ranks with, and writes its weights into the package.

    python benchmarks/fit_ranker.py hp-2024.obo so.obo --releases hp-2023.obo hp-2024.obo --cache DIR

From each ontology it holds out edges and leaves. From each pair of releases it takes what the later one added. Every
fifth subject is kept for validation, and the table shows the mean reciprocal rank of its first answer. The
weights come from a second fit, on all subjects.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse

import ontoembed
from ontoembed.curation.suggestions.ranker import WEIGHTS, stack_features
from ontoembed.curation.suggestions.suggester import Suggester
from ontoembed.evaluation.later_release import split_by_release
from ontoembed.evaluation.split import Split
from ontoembed.evaluation.suggestions import Questions, draw_questions, with_answers

FIRST_SEED = 100
"""Apart from the seeds of the published figures."""
SMALL = 5000
"""An ontology with fewer concepts is split once for each of these trainings. Any other, only for the first."""
TRAININGS = ({}, {}, {"dim": 100}, {"text": False}, {"method": "oliv", "dim": 100})
HIDDEN_UNITS = 80
RELEASE_REPEATS = 2
"""What curators really added counts this many times."""
EPOCHS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 5, 64, 0.005, 0.2


class Examples(NamedTuple):
    groups: np.ndarray
    """For each subject, the kind of question."""
    features: np.ndarray
    is_allowed: np.ndarray
    is_answer: np.ndarray
    has_answer: np.ndarray
    """Even if it is not among the candidates."""


def vary(questions: Questions, split: Split, rng: np.random.Generator) -> Iterator[tuple[str, Questions]]:
    """The questions as they are; new concepts also by their label alone; and old concepts that lack nothing."""
    yield questions.figure, questions
    if isinstance(questions.subjects, list):
        labels = [ontoembed.NewConcept(concept.label) for concept in questions.subjects]
        yield "leaf_parent, label alone", replace(questions, subjects=labels)
    else:
        edges = split.whole.edges
        lacking = edges[split.hidden & (edges[:, 1] == split.whole.relation(questions.relation)), 0]
        complete = rng.permutation(np.flatnonzero(~np.isin(split.kept, lacking)))[: len(questions.subjects)]
        answers = sparse.csr_array((len(complete), len(split.kept)), dtype=bool)
        yield "nothing missing", replace(questions, subjects=complete, answers=answers)


def collect(name: str, split: Split, training: dict, rng: np.random.Generator, names: list[str]) -> Iterator[Examples]:
    """Fills `names` with those of the features."""
    suggester = Suggester(ontoembed.train(split.train, **training))
    for drawn in draw_questions(split, rng):
        suggester = suggester.for_relation(drawn.relation)
        for kind, questions in vary(drawn, split, rng):
            for evidence, answers in with_answers(suggester, questions):
                names[:] = evidence.features
                is_default = "text" not in training and "method" not in training
                yield Examples(
                    np.full(answers.shape[0], f"{name}: {kind}" if is_default else f"other methods: {kind}"),
                    stack_features(evidence, names).astype(np.float16),
                    evidence.is_allowed,
                    np.take_along_axis(answers.toarray(), evidence.candidates, 1),
                    answers.sum(axis=1) > 0,
                )


def examples_of(paths: list[Path], cache: Path) -> tuple[Examples, list[str]]:
    """Of one ontology, or of two releases."""
    name = " to ".join(path.name for path in paths)
    file = cache / f"{name}.npz"
    if not file.exists():
        rng, names, parts = np.random.default_rng(0), list[str](), list[Examples]()
        ontology, *later = map(ontoembed.load_ontology, paths)
        for seed, training in enumerate(TRAININGS[: None if len(ontology) < SMALL else 1], FIRST_SEED):
            split = split_by_release(ontology, *later) if later else ontoembed.hold_out(ontology, seed)
            parts += collect(name, split, training, rng, names)
        np.savez(file, names=names, **join(parts)._asdict())
    with np.load(file) as stored:
        return Examples(*(stored[field] for field in Examples._fields)), stored["names"].tolist()


def join(parts: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def logits_of(network: torch.nn.Module, examples: Examples, rows: np.ndarray) -> torch.Tensor:
    logits = network(torch.from_numpy(examples.features[rows]).float())[:, :, 0]
    return logits.masked_fill(torch.from_numpy(~examples.is_allowed[rows]), -1e4)


def fit(examples: Examples, rows: np.ndarray) -> torch.nn.Sequential:
    """Cross-entropy against the answers, or against the extra choice "none" where no candidate is one."""
    torch.manual_seed(0)
    rng, layers = np.random.default_rng(0), torch.nn
    network = layers.Sequential(
        layers.Linear(examples.features.shape[2], HIDDEN_UNITS),
        layers.ReLU(),
        layers.Linear(HIDDEN_UNITS, HIDDEN_UNITS // 2),
        layers.ReLU(),
        layers.Linear(HIDDEN_UNITS // 2, 1),
    )
    steps = len(rows) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=EPOCHS * steps)
    for _ in range(EPOCHS):
        for batch in np.array_split(rng.permutation(rows), steps):
            is_answer = examples.is_answer[batch]
            truth = torch.from_numpy(np.column_stack([is_answer, ~is_answer.any(axis=1)])).float()
            logits = layers.functional.pad(logits_of(network, examples, batch), (0, 1))
            optimiser.zero_grad()
            layers.functional.cross_entropy(logits, truth / truth.sum(dim=1, keepdim=True)).backward()
            optimiser.step()
            schedule.step()
    return network


def print_validation(network: torch.nn.Module, examples: Examples, rows: np.ndarray) -> None:
    print("| Questions | Subjects | Among the candidates | MRR |\n| --- | --- | --- | --- |")
    for group in np.unique(examples.groups[rows]):
        asked = rows[(examples.groups[rows] == group) & examples.has_answer[rows]]
        if len(asked):
            order = logits_of(network, examples, asked).argsort(dim=1, descending=True).numpy()
            hits = np.take_along_axis(examples.is_answer[asked], order, 1)
            mrr = np.mean(hits.any(axis=1) / (1 + hits.argmax(axis=1)))
            print(f"| {group} | {len(asked)} | {hits.any(axis=1).mean():.3f} | {mrr:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontologies", nargs="+", type=Path)
    parser.add_argument("--releases", nargs=2, action="append", default=[], type=Path, metavar=("EARLIER", "LATER"))
    parser.add_argument("--cache", type=Path, required=True, help="a folder that keeps the evidence for later runs")
    args = parser.parse_args()
    args.cache.mkdir(exist_ok=True)
    parts = [examples_of(paths, args.cache) for paths in [*([path] for path in args.ontologies), *args.releases]]
    examples, names = join([examples for examples, _ in parts]), parts[0][1]
    means = examples.features.mean(axis=(0, 1), dtype=np.float64)
    scales = examples.features[::7].std(axis=(0, 1), dtype=np.float64) + 0.05
    for subject in examples.features:
        subject[:] = (subject - means) / scales
    is_real = np.char.find(examples.groups, " to ") >= 0
    rows = np.repeat(np.arange(len(is_real)), np.where(is_real, RELEASE_REPEATS, 1))
    print_validation(fit(examples, rows[rows % 5 > 0]), examples, np.arange(0, len(is_real), 5))

    layers = [
        [part.detach().double().numpy() for part in (layer.weight.T, layer.bias)] for layer in fit(examples, rows)[::2]
    ]
    matrix, bias = layers[0]
    layers[0] = [matrix / scales[:, None], bias - means / scales @ matrix]  # for features that are not standardised
    layers = [[np.round(part, 4).tolist() for part in layer] for layer in layers]
    Path(str(WEIGHTS)).write_text(json.dumps({"features": names, "layers": layers}) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
