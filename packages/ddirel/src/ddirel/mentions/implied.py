"""Mentions that a sentence only implies: the subject of its document, and what "it" or "the drug" refers to."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ddirel.data.document import Document, Mention
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.names import NameList, add_mentions
from ddirel.mentions.words import split_words

_CLASS_TYPES = ("group", "class")
_BETWEEN_NAMES = re.compile(r"[(),;/]| and | with ", re.IGNORECASE)
# A text calls its subject by other names too, such as the generic name of a brand. They are its commonest ones.
_FEWEST_USES, _SHARE_OF_COMMONEST = 5, 0.35

_ANAPHOR = re.compile(
    r"\b(?:[Tt]h(?:e|is) (?:drug|agent|compound|medication|medicine|herb)\b(?![- ](?:interaction|class|of\b))"
    r"|^It\b|(?<=, )it\b|(?<=[Ww]hen )it\b|(?<=[Ii]f )it\b|(?<=with )it\b|^Its\b"
    r"|(?<!and )(?<!or )its(?= (?:\w+ )?(?:levels?|AUC|concentrations?|exposure|clearance|absorption|metabolism"
    r"|effects?|efficacy|toxicity|bioavailability|half-life|dose)\b))"
)
# "It is recommended that ...", "it seems": here the word refers to nothing.
_EMPTY_IT = re.compile(
    r"[Ii]t(?:'s| (?:also |now |thus |therefore )?(?:seems|appears|follows|remains|is|was|has|may|might|can|could"
    r"|should|must|would|will))(?:,? [\w-]+,?){0,4}? (?:that|to|whether|if|how|why|from)\b"
)


def is_class(mention: Mention) -> bool:
    return mention.type.casefold() in _CLASS_TYPES


def subject_names(document: Document) -> list[str]:
    """Each name in a subject such as "Brand (one and another)", and the aliases."""
    names = [name.strip() for given in (document.subject, *document.aliases) for name in _BETWEEN_NAMES.split(given)]
    return [name for name in names if name]


def tag_subject(document: Document, type: str) -> Document:
    """The document with a mention wherever its subject is named and the tagger has found none."""
    if not document.subject:
        return document
    return add_mentions(document, NameList(dict.fromkeys(subject_names(document), type)).find(document.text))


def add_subject(document: Document, knowledge: Knowledge, type: str) -> Document:
    """Mark the linked mentions that name the subject, and imply it in each sentence that has only other mentions.

    An annotated implied subject in a sentence that also names it gives way to that name.
    """
    if not (document.subject and document.mentions):
        return document
    names = [Mention("", ((0, 0),), type, name) for name in subject_names(document)]
    concepts = tuple(dict.fromkeys(filter(None, knowledge.link(names, [""] * len(names)))))
    kinship = _kinship(document, [name.name for name in names], concepts, knowledge)
    mentions, standing_for = [], dict[str, Mention]()
    for sentence, members in document.mentions_by_sentence():
        unnamed = [mention for mention in members if mention.start == mention.end]
        marked = [replace(m, to_subject=kinship.get(m.name)) for m in members if m not in unnamed]
        subject = next((mention for mention in marked if mention.to_subject == "same"), None)
        if subject is None:
            span = (sentence.start, sentence.start)
            id = unnamed[0].id if unnamed else f"S{document.sentence_number(sentence.start) + 1}"
            subject = Mention(id, (span,), type, document.subject, concepts, implied=True, to_subject="same")
            marked.append(subject)
        mentions += marked
        standing_for |= {mention.id: subject for mention in unnamed}
    relations = document.relations and tuple(
        replace(r, head=standing_for.get(r.head.id, r.head), tail=standing_for.get(r.tail.id, r.tail))
        for r in document.relations
    )
    return replace(document, mentions=tuple(mentions), relations=relations)


def _kinship(
    document: Document, names: Sequence[str], concepts: Sequence[str], knowledge: Knowledge
) -> dict[str, Literal["same", "class"]]:
    """For the names of the document's mentions, what they are to the subject."""
    mentions = {mention.name: mention for mention in document.mentions or () if mention.start < mention.end}
    word_counts = Counter(split_words(document.text.casefold())[0])
    first_word = {name: next(iter(split_words(name)[0]), "") for name in [*mentions, *names]}
    subject_words = {first_word[name] for name in names}
    uses = {name: word_counts[first_word[name]] for name, mention in mentions.items() if not is_class(mention)}
    common = max(_FEWEST_USES, _SHARE_OF_COMMONEST * max(uses.values(), default=0))
    same = {name for name, count in uses.items() if first_word[name] in subject_words or count >= common}
    known = {*concepts, *(concept for name in same for concept in mentions[name].concepts)}
    classes = {above for ancestors in knowledge.ancestors(sorted(known)) for above in ancestors}
    kinship: dict[str, Literal["same", "class"]] = {}
    for name, mention in mentions.items():
        if name in same or (name in uses and known.intersection(mention.concepts)):
            kinship[name] = "same"
        elif classes.intersection(mention.concepts):
            kinship[name] = "class"
    return kinship


def add_anaphors(document: Document) -> Document:
    """Let "it" or "the drug" stand for the one thing that the sentence before is about.

    That is the mention with which that sentence starts, or else the only thing that it names.
    """
    anaphors = []
    for (before, earlier), (sentence, members) in itertools.pairwise(document.mentions_by_sentence()):
        if document.sentence_number(sentence.start) != document.sentence_number(before.start) + 1:
            continue
        things = [mention for mention in earlier if not is_class(mention)]
        if not things or (things[0].start > before.start and len({mention.name for mention in things}) > 1):
            continue
        antecedent = things[0]
        if any(m.name == antecedent.name or set(m.concepts) & set(antecedent.concepts) for m in members):
            continue
        text = document.text[sentence.start : sentence.end]
        for anaphor in _ANAPHOR.finditer(text):
            start, end = sentence.start + anaphor.start(), sentence.start + anaphor.end()
            # After another name in its own sentence, "it" means that; "lowered its level" is the exception.
            is_free = anaphor[0] == "its" or all(mention.start >= end for mention in members)
            if is_free and not _EMPTY_IT.match(text, anaphor.start()):
                anaphors.append(replace(antecedent, id="", spans=((start, end),), implied=True))
                break
    return add_mentions(document, anaphors) if anaphors else document
