"""Fits the weights of the learnt linker's ranking on validation data, and writes them into the package.

    python benchmarks/linking_weights.py DATA hp.obo [--encoder sentence-transformers/all-MiniLM-L6-v2]

Run it after any change to the linker's features. docs/matching.md says what DATA holds.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from linking_data import Mention, Task, examination_mentions, linking_tasks
from scipy.optimize import minimize

import ontoembed
from ontoembed.matching.english.abbreviations import definitions_either_way
from ontoembed.matching.index.name_index import NameIndex
from ontoembed.matching.learnt import ranking
from ontoembed.matching.learnt.evidence import EvidenceCollector
from ontoembed.matching.learnt.model import LearntModel
from ontoembed.matching.lexicon import Lexicon
from ontoembed.matching.names import collect_names
from ontoembed.matching.rules import Rules
from ontoembed.matching.user_names import named_concepts

ABSENT_WEIGHT = 0.15
"""Of a copy of each example without its concept, which stands for an ontology that lacks what is meant."""
PENALTY = 0.05


class Examples(NamedTuple):
    """One row for each pair of a mention and a name that is not ruled out."""

    features: dict[str, Any]
    mentions: Any
    is_right: Any
    is_above: Any
    """Whether the name's concept is an ancestor of the right one."""


def collect_examples(task: Task, taught: dict[str, str], encoder: str | None) -> Examples:
    ontology = task.ontology
    names = collect_names(ontology, named_concepts(ontology, taught, blocking=False), None)
    model, lexicon = LearntModel(ontology, names, encoder), Lexicon(ontology, NameIndex(names), [])
    answers = {spell_out(mention): mention.ids for mention in task.mentions}
    by_rule = Rules(lexicon, reorder=False).read(list(answers))
    wordings = [wording for wording, readings in zip(answers, by_rule, strict=True) if not readings]
    evidence, ranker = EvidenceCollector(model).collect(wordings), ranking.Ranker(model, lexicon)
    kept = [pair for pair, at in enumerate(evidence.mentions) if not ranker.is_ruled_out(wordings[at], evidence, pair)]
    right = [ontology.indices(sorted(answers[wording])).tolist() for wording in wordings]
    above = [{up for row in rows if row >= 0 for up in ontology.ancestor_rows(row)} for rows in right]
    pairs = list(zip(evidence.mentions[kept].tolist(), model.bags.concepts[evidence.bags[kept]].tolist(), strict=True))
    return Examples(
        {name: values[kept] for name, values in evidence.features.items()} | {"bias": np.ones(len(kept))},
        evidence.mentions[kept],
        np.array([concept in right[at] for at, concept in pairs]),
        np.array([concept in above[at] for at, concept in pairs]),
    )


def spell_out(mention: Mention) -> str:
    defined = {short: mention.document[start:end] for short, start, end in definitions_either_way(mention.document)}
    return " ".join(defined.get(word, word) for word in mention.text.split())


def fit_weights(sets: list[Examples]) -> dict[str, float]:
    """By maximum likelihood. Where no retrieved name is right, "none of them" is."""
    names = list(sets[0].features)
    features = np.vstack([np.column_stack([examples.features[name] for name in names]) for examples in sets])
    keys = np.concatenate([examples.mentions + (number << 32) for number, examples in enumerate(sets)])
    mentions = np.unique(keys, return_inverse=True)[1]
    is_right = np.concatenate([examples.is_right for examples in sets])
    is_unrelated = ~is_right & ~np.concatenate([examples.is_above for examples in sets])
    is_answerable = np.bincount(mentions, is_right) > 0

    def loss_and_gradient(weights: Any) -> tuple[float, Any]:
        odds = np.exp(features @ weights)
        total, unrelated = 1 + np.bincount(mentions, odds), 1 + np.bincount(mentions, odds * is_unrelated)
        right = np.where(is_answerable, np.bincount(mentions, odds * is_right), 1)
        loss = np.log(total / right).sum() + ABSENT_WEIGHT * np.log(unrelated).sum() + PENALTY * weights @ weights
        shares = 1 / total[mentions] - is_right / right[mentions] + ABSENT_WEIGHT * is_unrelated / unrelated[mentions]
        return loss, features.T @ (odds * shares) + 2 * PENALTY * weights

    fitted = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    print(f"{len(is_answerable):,} mentions, loss {fitted.fun / len(is_answerable):.4f}")
    return {name: round(weight, 3) for name, weight in zip(names, fitted.x.tolist(), strict=True)}


def examples_of(tasks: list[Task], encoder: str | None) -> Iterator[Examples]:
    """Each task with its training names and without. Encoding is slow, so an encoder gets all diseases in MEDIC."""
    if encoder:
        ncbi, _, cdr_diseases, _ = tasks
        known = set(ncbi.ontology.ids)
        mentions = ncbi.mentions + [mention for mention in cdr_diseases.mentions if mention.ids & known]
        tasks = [ncbi._replace(mentions=mentions, training_names={})]
    for task in tasks:
        yield collect_examples(task, {}, encoder)
        if task.training_names:
            yield collect_examples(task, task.training_names, encoder)


def write_weights(tasks: list[Task], encoder: str | None) -> None:
    path = Path(ranking.__file__).with_name("weights.json")
    weights = json.loads(path.read_text())
    weights["with a pretrained encoder" if encoder else "alone"] = fit_weights(list(examples_of(tasks, encoder)))
    path.write_text(json.dumps(weights, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("hpo", type=Path)
    parser.add_argument("--encoder", help="fit the weights that are used with a pretrained encoder")
    arguments = parser.parse_args()
    hpo = ontoembed.load_ontology(arguments.hpo)
    notes = Task("Examinations", hpo, {}, examination_mentions(arguments.data, hpo))
    write_weights([*linking_tasks(arguments.data, "dev"), notes], arguments.encoder)


if __name__ == "__main__":
    main()
