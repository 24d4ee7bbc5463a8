"""What both, either and neither of two variants get right."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ddirel.data.document import Document, Mention
from ddirel.data.sentences import with_sentences

Trials = Sequence[Mapping[str, Any]]


def analyse(documents: Sequence[Document], names: Sequence[str], first: Trials, second: Trials) -> dict[str, Any]:
    """Sort the pairs that are annotated or that either predicts. A variant answers as most of its seeds do."""
    titles = {(1, 1): "both", (1, 0): f"only {names[0]}", (0, 1): f"only {names[1]}", (0, 0): "neither"}
    groups: dict[str, list[dict[str, Any]]] = {title: [] for title in titles.values()}
    for number, document in enumerate(map(with_sentences, documents)):
        gold = first[0]["annotated"][number]
        predictions = [[trial["predicted"][number] for trial in trials] for trials in (first, second)]
        pairs = {pair: found for own in (*predictions[1], *predictions[0], gold) for pair, found in own.items()}
        for pair, found in pairs.items():
            truth = _labels(gold, pair)
            answers = [Counter(_labels(own, pair) for own in seeds).most_common(1)[0][0] for seeds in predictions]
            if pair in gold or any(answer != truth for answer in answers):
                start, end = document.passage(*(Mention("", spans, "", "") for spans in found["spans"]))
                groups[titles[answers[0] == truth, answers[1] == truth]].append(
                    {
                        "document": document.id,
                        "sentence": document.text[start:end],
                        "sentence_start": start,
                        "spans": found["spans"],
                        "annotated": truth,
                        "answers": answers,
                    }
                )
    return {"variants": list(names), "groups": groups}


def _labels(answers: Mapping[str, Any], pair: str) -> str:
    return " + ".join(answers[pair]["labels"]) if pair in answers else "no relation"
