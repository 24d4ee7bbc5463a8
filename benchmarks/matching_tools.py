"""Runs one matcher on one job of matching.py or linking.py, in a process of its own: `matching_tools.py TOOL JOB.json`.

A job has `names` (text, id, whether it is a label) or, for ontoembed, a `model`; `texts` to search, `mentions` to
link with their `documents`, and a `corpus` to time. Only the chosen tool is imported, so it may have its own Python.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

Job = dict[str, Any]
Find = Callable[[Iterable[str]], Iterable[list[tuple[int, int, str]]]]
Link = Callable[[list[str], list[str]], list[str | None]]


def ontoembed(job: Job, learnt: bool = True) -> tuple[Find, Link]:
    import ontoembed

    matcher = ontoembed.Matcher(ontoembed.load(job["model"]).ontology, learnt=learnt)
    matcher.find("ready")
    return (
        lambda texts: (
            [(match.start, match.end, match.id) for match in matches] for matches in matcher.find_all(texts)
        ),
        lambda mentions, documents: [best[0].id if best else None for best in matcher.link(mentions, documents)],
    )


def ontoembed_rules(job: Job) -> tuple[Find, Link]:
    return ontoembed(job, learnt=False)


def exact(job: Job) -> tuple[Find, Link]:
    """The longest run of words that is a name, ignoring case."""
    ids = {name.lower(): concept for name, concept, _ in reversed(job["names"])}
    word = re.compile(r"\w+|[^\w\s]")
    prefixes = {name[: token.end()] for name in ids for token in word.finditer(name)}

    def find(text: str) -> list[tuple[int, int, str]]:
        text, spans = text.lower(), [(0, 0, "")]
        tokens = [token.span() for token in word.finditer(text)]
        for at, (start, _) in enumerate(tokens):
            longest = 0
            while start >= spans[-1][1] and at < len(tokens) and (phrase := text[start : tokens[at][1]]) in prefixes:
                longest, at = tokens[at][1] if phrase in ids else longest, at + 1
            if longest:
                spans.append((start, longest, ids[text[start:longest]]))
        return spans[1:]

    return lambda texts: map(find, texts), lambda mentions, _: [ids.get(mention.lower()) for mention in mentions]


def phrasematcher(job: Job) -> tuple[Find, Link]:
    import spacy
    from spacy.matcher import PhraseMatcher
    from spacy.util import filter_spans

    nlp = spacy.blank("en")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    for name, concept, _ in job["names"]:
        matcher.add(concept, [nlp.make_doc(name)])

    def spans(text: str) -> list[Any]:
        return filter_spans(matcher(nlp.make_doc(text), as_spans=True))

    return (
        lambda texts: ([(span.start_char, span.end_char, span.label_) for span in spans(text)] for text in texts),
        lambda mentions, _: [next((span.label_ for span in spans(m) if span.text == m), None) for m in mentions],
    )


def gilda(job: Job) -> tuple[Find, Link]:
    from gilda import Grounder, Term
    from gilda.ner import annotate
    from gilda.process import normalize

    terms = [
        Term(normalize(name), name, "X", concept, name, "name" if is_label else "synonym", "benchmark")
        for name, concept, is_label in job["names"]
        if normalize(name).strip()
    ]
    grounder = Grounder(terms)
    grounder.gilda_disambiguators = {}  # its stock models are for other vocabularies, and would be downloaded
    return (
        lambda texts: (
            [(one.start, one.end, one.matches[0].term.id) for one in annotate(text, grounder=grounder)]
            for text in texts
        ),
        lambda mentions, _: [best.term.id if (best := grounder.ground_best(m)) else None for m in mentions],
    )


TOOLS = {tool.__name__: tool for tool in (ontoembed, ontoembed_rules, exact, phrasematcher, gilda)}


def names_of(ontology: Any, taught: dict[str, str]) -> list[tuple[str, str, bool]]:
    """A job's `names`. A taught name counts as a label, and replaces the ontology's own of that spelling."""
    names = [(label, concept, True) for label, concept in zip(ontology.labels, ontology.ids, strict=True) if label]
    names += [(row["text"], ontology.ids[row["concept"]], False) for row in ontology.synonyms.to_pylist()]
    replaced = {name.lower() for name in taught}
    return [(name, concept, True) for name, concept in taught.items()] + [
        n for n in names if n[0].lower() not in replaced
    ]


def run_in(python: str, tool: str, job: Job) -> Job:
    """`run`, in a process of that Python."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "job.json")).write_text(json.dumps(job))
        return dict(
            json.loads(subprocess.run([python, __file__, tool, path], check=True, stdout=subprocess.PIPE).stdout)
        )


def run(tool: str, job: Job) -> Job:
    start = time.perf_counter()
    find, link = TOOLS[tool](job)
    result: Job = {"ready": time.perf_counter() - start}
    if "corpus" in job:
        with Path(job["corpus"]).open(encoding="utf-8") as file:
            lines = list(islice(file, job["lines"]))
        start = time.perf_counter()
        sum(map(len, find(lines)))
        result["speed"] = 1 / (time.perf_counter() - start) * sum(len(line.split()) for line in lines)
    if "texts" in job:
        result["spans"] = list(find(job["texts"]))
    if "mentions" in job:
        result["answers"] = link(job["mentions"], job["documents"])
    return result


if __name__ == "__main__":
    json.dump(run(sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes())), sys.stdout)
