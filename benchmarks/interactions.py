"""Scores a model of drug interactions on the test parts of five corpora. docs/recipes.md says where they come from.

python benchmarks/interactions.py MODEL DATA
"""

import csv
import gzip
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
from lxml import etree

import ddirel
from ddirel import Document, Mention, Relation
from ddirel.mentions.names import overlap
from ddirel.mentions.scores import measures
from ddirel.recipes.recipe import read_recipe

DDI, LABELS = "ddi/DDICorpus-2013.zip", "interactions/nlm-labels.zip"


def squeeze(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def sentences_of(documents: Sequence[Document]) -> set[str]:
    return {squeeze(document.text[s.start : s.end]) for document in documents for s in document.sentences}


def ends_of(relation: Relation) -> tuple[Mention, Mention]:
    assert relation.anchors
    return relation.anchors


@dataclass
class LabelPair:
    """An annotated relation of a label, with its ends and its sentence placed in the label's raw text."""

    relation: Relation
    ends: list[Mention]
    sentence: range
    subjects: list[str]

    def end_for_head(self, predicted: Relation) -> str | None:
        """Which end of a prediction stands for the annotated head, if the prediction shows this pair."""
        head, tail = ends_of(predicted)
        for name, order in (("head", (head, tail)), ("tail", (tail, head))):
            if all(map(self._fits, order, self.ends)):
                return name
        return None

    def has_precipitant_of(self, predicted: Relation) -> bool:
        head_acts = predicted.precipitant == self.end_for_head(predicted)
        return predicted.precipitant is not None and head_acts == (self.relation.precipitant == "head")

    def _fits(self, predicted: Mention, annotated: Mention) -> bool:
        if annotated.implied:
            return any(subject in predicted.name for subject in self.subjects)
        same_name = predicted.name in annotated.name or annotated.name in predicted.name
        return overlap(predicted, annotated) or (same_name and predicted.start in self.sentence)


def place_pairs(label: Document, text: str, seen: set[str]) -> tuple[list[LabelPair], list[range]]:
    """The label's pairs in its raw text, and the stretches that are not scored as training has them too."""
    subjects = [name.lower().split()[0] for name in (label.subject, *label.aliases)]
    pairs, unscored, taken = {}, [], set[int]()
    for sentence in label.sentences:
        written = label.text[sentence.start : sentence.end]
        words = written.strip()
        places = [match.start() for match in re.finditer(re.escape(words if words in text else words[:40]), text)]
        if squeeze(words) in seen:
            unscored += [range(place, place + len(words)) for place in places]
        elif (place := min(set(places) - taken, default=None)) is not None:
            taken.add(place)
            shift = place - written.index(words) - sentence.start
            for relation in label.affirmed:
                if label.sentence_at(ends_of(relation)[0].start) == sentence:
                    ends = [replace(m, spans=((m.start + shift, m.end + shift),)) for m in ends_of(relation)]
                    stretch = range(place, place + len(words))
                    pairs[place, frozenset(end.name for end in ends)] = LabelPair(relation, ends, stretch, subjects)
    return sorted(pairs.values(), key=lambda pair: any(end.implied for end in pair.ends)), unscored


def score_labels(model: ddirel.Extractor, data: Path) -> dict[str, float]:
    """From each label's raw text and the name of its drug."""
    tested = next(tuple(entry.skip) for entry in read_recipe("interactions")[0].corpus if entry.path == LABELS)
    labels = list(ddirel.read_corpus(data / LABELS))
    training = [label for label in labels if not label.id.startswith(tested)]
    seen = sentences_of([*training, *ddirel.read_corpus(data / DDI, "training")])
    counts, roles, changes = [], [], []
    with zipfile.ZipFile(data / LABELS) as archive:
        texts = {Path(name).stem: archive.read(name) for name in archive.namelist() if name.endswith(".txt")}
    for label in (label for label in labels if label.id.startswith(tested)):
        text = texts[label.id].decode(errors="replace")
        pairs, unscored = place_pairs(label, text, seen)
        unmatched = list(model.predict(Document(label.id, text, subject=label.subject))[0].affirmed)
        right = 0
        for pair in pairs:
            if predicted := next(filter(pair.end_for_head, unmatched), None):
                unmatched.remove(predicted)
                right += 1
                if pair.relation.change and pair.relation.precipitant:
                    roles.append(pair.has_precipitant_of(predicted))
                    changes.append(predicted.change == pair.relation.change)
        wrong = [
            relation
            for relation in unmatched
            if not any(pair.end_for_head(relation) for pair in pairs)
            and not any(end.start in stretch for end in ends_of(relation) for stretch in unscored)
        ]
        counts.append((right, right + len(wrong), len(pairs)))
    return measures(counts) | {"precipitant": share(roles), "change": share(changes)}


def score_abstracts(model: ddirel.Extractor, data: Path) -> dict[str, float]:
    """By pairs of names in each raw abstract. A pair that the annotators found ambiguous counts neither way."""
    path, counts, denials = data / "interactions/indiana-test.xml.gz", [], []
    articles = etree.fromstring(gzip.decompress(path.read_bytes())).iter("article")
    texts = [document.text for document in ddirel.read_corpus(path)]
    predictions = model.predict(texts, negated="negated" in model.schema.qualifiers)
    for article, document in zip(articles, predictions, strict=True):
        answers = defaultdict(set)
        for annotation in article.iter("annotation"):
            for first, second, answer in re.findall(r"\((.+?),(.+?),\s*([AN]?DDI)\s*\)", annotation.get("ddi", "")):
                answers[tuple(sorted((squeeze(first), squeeze(second))))].add(answer)
        stated = set(name_pairs(document.affirmed))
        denied = set(name_pairs([relation for relation in document.relations or () if relation.negated]))
        interacting = [pair for pair, given in answers.items() if "DDI" in given]
        possible = [pair for pair, given in answers.items() if given != {"NDDI"}]
        right = sum(is_among(pair, stated) for pair in interacting)
        counts.append((right, right + sum(not is_among(pair, set(possible)) for pair in stated), len(interacting)))
        denials += [is_among(pair, denied) and not is_among(pair, stated) for pair in answers if pair not in possible]
    return measures(counts) | {"denials found": share(denials)}


def name_pairs(relations: Sequence[Relation]) -> Iterator[tuple[str, ...]]:
    return (tuple(sorted(squeeze(end.text) for end in ends_of(relation))) for relation in relations)


def is_among(pair: tuple[str, ...], pairs: set[tuple[str, ...]]) -> bool:
    """Names match if one holds the other."""
    orders = [order for other in pairs for order in (other, other[::-1])]
    return any(all(a in b or b in a for a, b in zip(pair, order, strict=True)) for order in orders)


def score_papers(model: ddirel.Extractor, data: Path) -> dict[str, float]:
    """SUPP.AI's sentences, with their two mentions given."""
    with (data / "interactions/suppai-sentences.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    documents = []
    for number, row in enumerate(rows):
        text, mentions = row["sentence"], []
        for column in ("span1", "span2"):
            start, *_, end = map(int, re.findall(r"\d+", row[column]))
            mentions.append(Mention(column, ((start, min(end, len(text))),), "drug", text[start:end]))
        documents.append(Document(str(number), text, mentions=tuple(mentions)))
    predicted = [bool(document.relations) for document in model.predict(documents)]
    annotated = [row["label1"] == "1" for row in rows]
    return measures((said and true, said, true) for said, true in zip(predicted, annotated, strict=True))


def score_combinations(model: ddirel.Extractor, data: Path) -> dict[str, float]:
    """The share of alarms on raw sentences that only list, compare or combine drugs."""
    corpus = ddirel.read_corpus(data / "interactions/combinations-test.jsonl.gz")
    plain = [document.text for document in corpus if all(r.type == "COMB" for r in document.affirmed)]
    return {"alarms": share([bool(document.relations) for document in model.predict(plain)]), "sentences": len(plain)}


def share(outcomes: Sequence[bool]) -> float:
    return sum(outcomes) / max(len(outcomes), 1)


@click.command(help=__doc__)
@click.argument("folder", metavar="MODEL")
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(folder: str, data: Path) -> None:
    model = ddirel.load(folder)
    results = {
        "labels": score_labels(model, data),
        "abstracts": score_abstracts(model, data),
        "papers": score_papers(model, data),
        "combinations": score_combinations(model, data),
        "ddi": ddirel.evaluate(model, data / DDI).relations,
    }
    for name, scores in results.items():
        click.echo(f"{name}: {json.dumps({key: round(value, 3) for key, value in scores.items()})}")


if __name__ == "__main__":
    main()
