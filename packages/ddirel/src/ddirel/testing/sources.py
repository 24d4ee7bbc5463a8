"""The contract of a knowledge source."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ddirel.data.document import Mention
from ddirel.knowledge.combined import Knowledge
from ddirel.knowledge.protocol import LabelledSource, Source
from ddirel.testing.folders import saved_and_moved
from ontoembed import SettingError
from ontoembed.core.contracts import require


def check_source(specification: str, names: Sequence[str]) -> None:
    """Raise `AssertionError` where a knowledge source breaks the contract.

    Args:
        specification: What follows `--ontology`.
        names: The names of at least two of its concepts.
    """
    if isinstance(names, str) or len(names) < 2:
        raise SettingError("Give a list with the names of at least two concepts.")
    knowledge = Knowledge.open([specification])
    (source,), (again,) = knowledge.sources, Knowledge.open([specification]).sources
    answers = _answers(source, names)
    require(source.description and isinstance(source.description, str), "it has no description")
    require(source.fingerprint and isinstance(source.fingerprint, str), "it has no fingerprint")
    require(source.fingerprint == again.fingerprint, "opening it again gives another fingerprint")
    require(answers == _answers(again, names), "opening it again gives other answers under the same fingerprint")
    require(answers[::-1] == _answers(source, names[::-1]), "an answer depends on its place in the batch")
    require(not any([source.link([]), source.find([]), source.ancestors([])]), "an empty batch gets an answer")

    concepts = [concept for concept, *_ in answers]
    require(len(set(concepts)) > 1, "all names link to one concept")
    other = names[[concept == concepts[0] for concept in concepts].index(False)]
    require(source.link([_mention(other, "no:such-id", concepts[0])]) == concepts[:1], "a known id loses to a name")
    strange = source.link([_mention(text, "no:such-id") for text in (names[0], "β 😀\n(", " ")])
    require(len(strange) == 3 and strange[0] == concepts[0], "an unknown id hides a known name")
    _vectors(source, [concept for concept in strange if concept])
    if isinstance(source, LabelledSource):
        labels = source.labels(concepts)
        require(len(labels) == len(concepts) and all(labels), "labels gives no name for each concept")
        require(list(map(source.lookup, names)) == concepts, "lookup and link give other ids for a name")
        require(list(map(source.lookup, concepts)) == concepts, "lookup does not take an id")

    with saved_and_moved(knowledge.save) as folder:
        (loaded,) = Knowledge.load(folder, knowledge.kinds).sources
        require(answers == _answers(loaded, names), "saving changes its answers")
        require(source.description == loaded.description, "saving changes its description")


def _answers(source: Source, names: Sequence[str]) -> list[tuple[str, Any, list[str]]]:
    """For each name: its concept, that concept's vector, and its ancestors."""
    mentions, texts = list(map(_mention, names)), [f"😀 We took {name} there." for name in names]
    links = source.link(mentions)
    concepts = [concept for concept in links if concept and isinstance(concept, str)]
    require(len(links) == len(concepts) == len(names), f"link gives {links} for {list(names)}, not an id for each")
    require(source.link(mentions, texts) == links, "link gives other ids when it is given the texts")

    nothing, *matches = source.find(["", *texts])
    require(not nothing and len(matches) == len(texts), "find gives no list for each text")
    for text, name, concept, spans in zip(texts, names, concepts, matches, strict=True):
        seen = [(text[start:end], linked) for start, end, linked in spans]
        require((name, concept) in seen, f"find gives {seen} for {text!r}, without {(name, concept)}")

    ancestors = [list(line) for line in source.ancestors(concepts)]
    require(len(ancestors) == len(concepts), "ancestors gives no list for each concept")
    for concept, line in zip(concepts, ancestors, strict=True):
        require(len({concept, *line}) == len(line) + 1, f"the ancestors of {concept} repeat it or one another")
        _vectors(source, line)
    return list(zip(concepts, _vectors(source, concepts), ancestors, strict=True))


def _vectors(source: Source, concepts: Sequence[str]) -> Any:
    if not concepts:
        return []
    vectors = source.vectors(concepts)
    shaped = isinstance(vectors, np.ndarray) and vectors.shape == (len(concepts), source.dim)
    require(shaped and vectors.dtype == np.float32, "vectors gives no float32 array of shape (concepts, dim)")
    require(np.isfinite(vectors).all(), "some vectors are not finite")
    return vectors.tolist()


def _mention(text: str, *concepts: str) -> Mention:
    return Mention("T1", ((0, len(text)),), "drug", text, concepts)
