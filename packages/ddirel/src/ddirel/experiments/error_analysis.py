"""What both, either and neither of two variants get right."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ddirel.data.document import Document, Mention
from ddirel.data.sentences import with_sentences

Results = Sequence[Mapping[str, Any]]
"""A variant's finished trials, one for each seed."""
TIE = "tie"
NO_RELATION = "no relation"


def analyse_errors(
    documents: Sequence[Document], names: Sequence[str], first: Results, second: Results
) -> dict[str, Any]:
    """Sort the pairs that are annotated, or that either variant gets wrong.

    A variant is right if more than half of its seeds are. If exactly half are, the pair is a tie.
    """
    titles = {
        (True, True): "both",
        (True, False): f"only {names[0]}",
        (False, True): f"only {names[1]}",
        (False, False): "neither",
    }
    groups: dict[str, list[dict[str, Any]]] = {title: [] for title in (*titles.values(), TIE)}
    for number, document in enumerate(map(with_sentences, documents)):
        annotated = first[0]["annotated"][number]
        predictions = [[trial["predicted"][number] for trial in results] for results in (first, second)]
        pairs: dict[str, Any] = {}
        for answers in (*predictions[1], *predictions[0], annotated):
            pairs |= answers
        for pair, answer in pairs.items():
            truth = _labels(annotated, pair)
            votes = [Counter(_labels(answers, pair) for answers in seeds) for seeds in predictions]
            first_right, second_right = (_is_right(variant_votes, truth) for variant_votes in votes)
            if first_right and second_right and pair not in annotated:
                continue
            start, end = document.passage(*(Mention("", spans, "", "") for spans in answer["spans"]))
            title = TIE if first_right is None or second_right is None else titles[first_right, second_right]
            groups[title].append(
                {
                    "document": document.id,
                    "sentence": document.text[start:end],
                    "sentence_start": start,
                    "spans": answer["spans"],
                    "annotated": truth,
                    "answers": [_most_voted(variant_votes) for variant_votes in votes],
                    "votes": [dict(variant_votes.most_common()) for variant_votes in votes],
                }
            )
    return {"variants": list(names), "groups": groups}


def _labels(answers: Mapping[str, Any], pair: str) -> str:
    return " + ".join(answers[pair]["labels"]) if pair in answers else NO_RELATION


def _is_right(votes: Counter[str], truth: str) -> bool | None:
    right, wrong = votes[truth], votes.total() - votes[truth]
    return None if right == wrong else right > wrong


def _most_voted(votes: Counter[str]) -> str:
    leaders = [answer for answer, count in votes.items() if count == max(votes.values())]
    return leaders[0] if len(leaders) == 1 else TIE
