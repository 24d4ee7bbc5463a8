"""Mentions that are akin: two names of one thing, a thing and its product, a class and its examples."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ddirel.data.document import Document, Mention, Relation
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.implied import is_class

_OPENS_EXAMPLES = re.compile(
    r"[\s,:]*(?:[(\[]\s*)?(?:e\.? ?g\b|i\.e\b|such as|including|like|for example|especially|particularly|notably)"
    r"[\s.,:]*|\s*[(\[]\s*",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"\s*(?:[,;/]|,? ?\b(?:and|or|and/or|plus))\s*")
_IS_A = re.compile(r"\s*[,(]\s*an? (?:[\w-]+ ){0,3}")
_PRODUCT = re.compile(r",? (?:and|or|to|into) (?:of )?its (?:[\w-]+,? ){0,3}metabolites?[ ,(]+")


def are_distinct(document: Document, first: Mention, second: Mention, knowledge: Knowledge) -> bool:
    """Whether two mentions stand for two things that could act on each other."""
    if first.to_subject == second.to_subject == "same":
        return False
    if _describes_neighbour(document, first) or _describes_neighbour(document, second):
        return False
    return not are_akin(document.text, first, second, knowledge)


def are_akin(text: str, first: Mention, second: Mention, knowledge: Knowledge) -> bool:
    """Whether two mentions name one thing, a thing and its product, or a thing and the class that introduces it."""
    if first.name == second.name:
        return True
    first, second = sorted((first, second), key=lambda mention: mention.start)
    between = text[first.end : second.start]
    if is_class(first) != is_class(second):
        # Elsewhere in a sentence, a class means its other members: "aspirin with NSAIDs".
        return first.start < first.end and bool((_OPENS_EXAMPLES if is_class(first) else _IS_A).fullmatch(between))
    if is_class(first):
        return False
    return bool(_PRODUCT.fullmatch(between)) or any(
        knowledge.is_a(one, other) or knowledge.is_a(other, one) for one in first.concepts for other in second.concepts
    )


def _describes_neighbour(document: Document, mention: Mention) -> bool:
    """Whether a class only says what the mention beside it is: "the antifungal X", or "X, an antifungal,"."""
    if not is_class(mention):
        return False
    text = document.text
    return any(
        (text[mention.end : other.start] == " " and not mention.name.endswith("s"))
        or (other.start < other.end <= mention.start and _IS_A.fullmatch(text, other.end, mention.start))
        for other in document.mentions or ()
        if not is_class(other)
    )


def add_examples(document: Document, relations: Sequence[Relation]) -> list[Relation]:
    """The relations, in which a class names those of its listed examples that lack the same relation."""
    related = {frozenset((relation.head, relation.tail)) for relation in relations}

    def with_examples(end: Mention, other: Mention) -> Mention:
        listed = _examples_of(document, end) if is_class(end) else []
        examples = tuple(x for x in listed if x != other and frozenset((x, other)) not in related)
        return replace(end, examples=examples) if examples else end

    completed = []
    for relation in relations:
        if isinstance(relation.head, Mention) and isinstance(relation.tail, Mention):
            head, tail = with_examples(relation.head, relation.tail), with_examples(relation.tail, relation.head)
            relation = replace(relation, head=head, tail=tail, evidence=(head, tail))
        completed.append(relation)
    return completed


def _examples_of(document: Document, group: Mention) -> list[Mention]:
    examples: list[Mention] = []
    for mention in document.mentions or ():
        if mention.start >= group.end and not mention.implied:
            link = _GOES_ON if examples else _OPENS_EXAMPLES
            if not link.fullmatch(document.text, examples[-1].end if examples else group.end, mention.start):
                break
            examples.append(mention)
    return [mention for mention in examples if not is_class(mention)]
