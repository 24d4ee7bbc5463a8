"""Sentence templates: a short way to write many annotated sentences. The manual's page on recipes has the syntax."""

import itertools
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ddirel.data.annotations import attempt
from ddirel.data.document import QUALIFIERS, Document, Mention, Relation, Sentence
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_HEADER = "# ddirel sentence templates"
_SUBJECT = "S"
_MOST_COPIES = 100
_MOST_CHOICES = 200
_DEFINITION = re.compile(r"(copies|subject|<[\w-]+>|\$[A-Z]+ \S+) = (.+)")
_CHOICE = re.compile(r"<[\w-]+>|\{([^{}]*)\}")
_SLOT = re.compile(r"\$([A-Za-z])")
_RELATION = re.compile(r"(no )?(\S+) ([A-Z]+)([>-])([A-Z]+)(?: (increase|decrease))?")


@dataclass
class Definitions:
    """What the lines so far have defined."""

    copies: int = 1
    subject: bool = False
    phrases: dict[str, list[str]] = field(default_factory=dict)
    names: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """For each slot's letter, the names that may fill it, with their entity types."""

    def add(self, place: str, key: str, value: str) -> None:
        choices = [choice.strip() for choice in value.split("|")]
        if key == "copies":
            if not (value.isdecimal() and 1 <= int(value) <= _MOST_COPIES):
                raise InputError(f"{place}: copies must be a number from 1 to {_MOST_COPIES}.")
            self.copies = int(value)
        elif key == "subject":
            if value not in ("yes", "no"):
                raise InputError(f"{place}: subject must be yes or no.")
            self.subject = value == "yes"
        elif key.startswith("<"):
            self.phrases.setdefault(key, []).extend(choices)
        else:
            letters, type = key[1:].split()
            for letter in letters:
                self.names.setdefault(letter, []).extend((name, type) for name in choices)


def recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith(_HEADER)


def read(file: InputFile, settings: object) -> Iterator[Document | InputError]:
    with file.text() as lines:
        yield from expand_templates(lines, str(file), file.stem)


def expand_templates(lines: Iterable[str], source: str, stem: str) -> Iterator[Document | InputError]:
    """The documents of each template, one sentence each. The same template always gives the same ones."""
    definitions = Definitions()
    for number, line in enumerate(map(str.strip, lines), 1):
        place = f"{source}, line {number}"
        if not line or line.startswith("#"):
            continue
        if definition := _DEFINITION.fullmatch(line):
            definitions.add(place, *definition.groups())
            continue
        relations, separator, template = line.partition(" :: ")
        if not separator:
            raise InputError(f"{place}: write RELATIONS :: SENTENCE, or a definition such as <up> = rose | grew.")
        rng = random.Random(line)
        for copy in range(1, definitions.copies + 1):
            yield attempt(place, _document, place, f"{stem}:{number}.{copy}", relations, template, definitions, rng)


def _document(
    place: str, id: str, relations: str, template: str, definitions: Definitions, rng: random.Random
) -> Document:
    template = _choose_phrases(place, template, definitions, rng)
    letters = [letter.upper() for letter in _SLOT.findall(template)] + [_SUBJECT] * definitions.subject
    filling: dict[str, tuple[str, str]] = {}
    for letter in dict.fromkeys(letters):
        unused = [name for name in definitions.names.get(letter, ()) if name not in filling.values()]
        if not unused:
            raise InputError(f"{place}: too few names for ${letter}. Add a line ${letter} TYPE = NAME | NAME.")
        filling[letter] = rng.choice(unused)

    text, mentions, ends = "", list[Mention](), dict[str, Mention]()
    pieces = _SLOT.split(template)
    for before, letter in zip(pieces[::2], pieces[1::2], strict=False):
        name, type = filling[letter.upper()]
        text += before
        name = name if text else _capitalise(name)
        mentions.append(Mention(f"T{len(mentions) + 1}", ((len(text), len(text) + len(name)),), type, name))
        if letter.isupper():
            ends[letter] = mentions[-1]
        text += name
    text = _capitalise(text + pieces[-1])
    subject, subject_type = filling[_SUBJECT] if definitions.subject else ("", "")
    if subject and _SUBJECT not in ends:
        ends[_SUBJECT] = Mention("T0", ((0, 0),), subject_type, subject, implied=True)
        mentions.append(ends[_SUBJECT])
    related = tuple(_relations(place, relations, ends))
    sentence = Sentence(f"{id}.s0", 0, len(text))
    return Document(id, text, (sentence,), tuple(mentions), related, subject=subject, complete=QUALIFIERS)


def _choose_phrases(place: str, template: str, definitions: Definitions, rng: random.Random) -> str:
    for _ in range(_MOST_CHOICES):
        choice = _CHOICE.search(template)
        if choice is None:
            return re.sub(r" (?=[ ,.;:)])", "", template).strip()
        if choice[1] is None and choice[0] not in definitions.phrases:
            raise InputError(f"{place}: {choice[0]} is not defined. Add a line {choice[0]} = PHRASE | PHRASE before.")
        phrase = rng.choice(definitions.phrases[choice[0]] if choice[1] is None else choice[1].split("|"))
        template = template[: choice.start()] + phrase + template[choice.end() :]
    raise InputError(f"{place}: a phrase is defined by itself, or there are over {_MOST_CHOICES} choices. Simplify it.")


def _relations(place: str, written: str, ends: dict[str, Mention]) -> Iterator[Relation]:
    numbers = itertools.count(1)
    for statement in [] if written == "-" else written.split("; "):
        parts = _RELATION.fullmatch(statement)
        if parts is None or not ends.keys() >= {*parts[3], *parts[5]}:
            raise InputError(f"{place}: write '{statement}' as LABEL A>B or LABEL A-B, with slots of the sentence.")
        denied, label, heads, link, tails, change = parts.groups()
        qualifiers: dict[str, Any] = {"precipitant": "head" if link == ">" else None, "change": change}
        for head, tail in itertools.product(heads, tails):
            id = f"R{next(numbers)}"
            yield Relation(id, label, ends[head], ends[tail], symmetric=True, negated=bool(denied), **qualifiers)


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]
