"""brat standoff annotations: `name.ann` beside `name.txt`."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from ddirel.data.annotations import Annotations, WrittenMention, attempt, one_line
from ddirel.data.document import Document, Relation
from ddirel.data.roles import Argument, head_first
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_MENTION = re.compile(r"(\S+) (\d+ \d+(?:;\d+ \d+)*)")
_NEGATION = re.compile(r"(?:is_?)?neg(?:ated|ation)?(?: (?:true|yes))?|\S+ neg(?:ated|ative)?", re.IGNORECASE)
"""An attribute with its value, such as `Negation` or `Polarity Negative`."""
_NOTE = re.compile(r"(?:probability (?P<probability>[01]\.\d+))?(?:, )?(?P<symmetric>symmetric)?")
_NO_DATABASE = "ddirel:"
"""Stands before a concept id that brat would refuse, as it wants `DATABASE:ID` without spaces."""
_CONFIGURATIONS = ("annotation.conf", "../annotation.conf", "../../annotation.conf")


class _Line(NamedTuple):
    place: str
    id: str
    content: str
    text: str | None


@dataclass
class _Configuration:
    """What annotation.conf says of the types of relation."""

    head_roles: dict[str, str]
    symmetric: set[str]


def recognises(file: InputFile) -> bool:
    if file.named and file.suffix == ".txt":  # in a folder, the .ann file takes the text as its companion
        return file.beside(f"{file.stem}.ann") is not None
    return file.suffix == ".ann"


def companions(file: InputFile) -> list[InputFile]:
    partner = file.beside(f"{file.stem}.txt" if file.suffix == ".ann" else f"{file.stem}.ann")
    return [partner] if partner else []


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    text = file if file.suffix == ".txt" else file.beside(f"{file.stem}.txt")
    standoff = file if file.suffix == ".ann" else file.beside(f"{file.stem}.ann")
    if text is None:
        raise InputError(f"{file} has no {file.stem}.txt beside it. Copy the text there.")
    unused = Unused()
    yield attempt(str(standoff), _document, text, standoff, unused)
    yield unused


def _document(text: InputFile, standoff: InputFile | None, unused: Unused) -> Document:
    annotations = Annotations(text.content(), unused)
    lines = _read_lines(standoff) if standoff else {}
    if not lines:  # brat makes an empty file for each text that nobody has annotated yet
        return Document(text.stem, annotations.text)
    _add_mentions(annotations, lines["T"], lines["N"])
    _add_relations(annotations, lines, _read_configuration(text) if lines["R"] else _Configuration({}, set()))
    return annotations.document(text.stem)


def _read_lines(file: InputFile) -> dict[str, list[_Line]]:
    """By the first character of their id."""
    lines: dict[str, list[_Line]] = defaultdict(list)
    kind, name = "", str(file)
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            place, fields = f"{name}, line {number}", line.rstrip("\n").split("\t", 2)
            if len(fields) > 1 and line[0] in "TRE*AMN#":
                kind = line[0]
                lines[kind].append(_Line(place, fields[0], fields[1].strip(), "".join(fields[2:]) or None))
            elif kind == "T" and _stops_short(mention := lines[kind][-1]):  # older brats keep a line end in a mention
                lines[kind][-1] = mention._replace(text=f"{mention.text} {line.rstrip()}")
            elif line.strip():
                raise InputError(f"{place} is not a brat annotation. It needs an id, a tab and its content.")
    return lines


def _stops_short(mention: _Line) -> bool:
    span = re.fullmatch(r"\S+ (\d+) (\d+)", mention.content)
    return bool(span and mention.text and len(mention.text) < int(span[2]) - int(span[1]))


def _read_configuration(file: InputFile) -> _Configuration:
    configuration = _Configuration({}, set())
    source = next(filter(None, map(file.beside, _CONFIGURATIONS)), None)
    section = re.search(r"^\[relations\](.*?)(?=^\[|\Z)", source.content(), re.M | re.S) if source else None
    for type, first_role, rest in re.findall(r"^\s*([^#<\s]\S*)[ \t]+(\w+):(.*)", section[1], re.M) if section else ():
        configuration.head_roles[type] = first_role
        if re.search(r"<REL-TYPE>:\S*symmetric", rest):
            configuration.symmetric.add(type)
    return configuration


def _add_mentions(annotations: Annotations, mentions: list[_Line], normalisations: list[_Line]) -> None:
    concepts = defaultdict(list)
    for line in normalisations:
        _, target, concept = line.content.split(maxsplit=2)
        concepts[target].append(unquote(concept[len(_NO_DATABASE) :]) if concept.startswith(_NO_DATABASE) else concept)
    written = []
    for line in mentions:
        if not (parsed := _MENTION.fullmatch(line.content)):
            raise InputError(f"{line.place}: {line.content!r} is not a type and offsets. Write it as `Drug 0 7`.")
        spans = [(int(start), int(end)) for start, end in map(str.split, parsed[2].split(";"))]
        written.append(WrittenMention(line.place, line.id, parsed[1], spans, line.text, concepts.pop(line.id, ())))
    annotations.add_all(written)
    if concepts:
        annotations.unused["normalisations of something other than a mention"] += sum(map(len, concepts.values()))


def _add_relations(annotations: Annotations, lines: dict[str, list[_Line]], configuration: _Configuration) -> None:
    """An event stands for its trigger, and gives a relation from there to each argument, named by its role."""
    events = {line.id: _arguments(line.content.split()) for line in lines["E"]}
    triggers = {id: arguments[0][1] for id, arguments in events.items()}
    negated = _negated(lines["A"] + lines["M"], {*events, *(line.id for line in lines["R"])}, annotations.unused)
    notes = {line.content.split()[-1]: _NOTE.fullmatch(line.text or "") for line in lines["#"]}

    def add(line: _Line, id: str, type: str, head: str, tail: str, **fields: Any) -> None:
        head, tail = triggers.get(head, head), triggers.get(tail, tail)
        annotations.relation(line.place, id, type, head, tail, negated=line.id in negated, **fields)

    orders: dict[tuple[str, frozenset[str]], str] = {}
    for line in lines["R"]:
        type, head, tail = _direct(line, configuration, orders, annotations.unused)
        note = notes.get(line.id)
        probability = float(note["probability"]) if note and note["probability"] else None
        symmetric = type in configuration.symmetric or bool(note and note["symmetric"])
        add(line, line.id, type, head, tail, probability=probability, symmetric=symmetric)
    for line in lines["E"]:
        for role, target in events[line.id][1:]:
            add(line, f"{line.id}.{role}", role.rstrip("0123456789") or role, line.id, target)
    for set_number, line in enumerate(lines["*"], 1):
        type, *members = line.content.split()
        members.sort(key=lambda id: annotations.mentions[str(triggers.get(id, id))].spans)
        for number, (head, tail) in enumerate(itertools.combinations(members, 2), 1):
            add(line, f"*{set_number}.{number}", type, head, tail, symmetric=True)


def _arguments(words: list[str]) -> list[Argument]:
    return [(role, target) for role, _, target in (word.rpartition(":") for word in words)]


def _negated(attributes: list[_Line], statements: set[str], unused: Unused) -> set[str]:
    """The ids of the events and relations that an attribute negates."""
    negated = set()
    for line in attributes:
        name, target, *value = line.content.split()
        if target in statements and _NEGATION.fullmatch(" ".join([name, *value])):
            negated.add(target)
        else:
            unused[f"attributes of the kind {name}"] += 1
    return negated


def _direct(
    line: _Line, configuration: _Configuration, orders: dict[tuple[str, frozenset[str]], str], unused: Unused
) -> tuple[str, str, str]:
    """A relation's type, head and tail. `orders` has the first role of the earlier lines whose roles said nothing."""
    type, *words = line.content.split()
    if len(words) != 2:
        raise InputError(f"{line.place}: a relation has two arguments. Write it as `Type Arg1:T1 Arg2:T2`.")
    first, second = _arguments(words)
    if (head_role := configuration.head_roles.get(type)) in (first[0], second[0]):
        return (type, first[1], second[1]) if first[0] == head_role else (type, second[1], first[1])
    if ordered := head_first(first, second):
        return type, ordered[0][1], ordered[1][1]
    if orders.setdefault((type, frozenset([first[0], second[0]])), first[0]) != first[0]:
        raise InputError(
            f"{line.place}: {type} has the roles {first[0]} and {second[0]} in both orders. Put annotation.conf "
            "beside the file; its first role is the head."
        )
    unused[f"role names of {type}, which no annotation.conf defines: the first argument is taken as the head"] += 2
    return type, first[1], second[1]


def files(document: Document) -> dict[str, str]:
    if document.mentions is None:
        return {".txt": document.text}
    mentions = document.mentions
    if not all(re.fullmatch(r"T\d+", mention.id) for mention in mentions):
        mentions = tuple(replace(mention, id=f"T{number}") for number, mention in enumerate(mentions, 1))
    ids = {old: new.id for old, new in zip(document.mentions, mentions, strict=True)}
    lines = []
    for mention in mentions:
        offsets = ";".join(f"{start} {end}" for start, end in mention.spans)
        lines.append(f"{mention.id}\t{_word(mention.type)} {offsets}\t{one_line(mention.text)}")
    links = [(mention, concept) for mention in mentions for concept in mention.concepts]
    for number, (mention, concept) in enumerate(links, 1):
        if not re.fullmatch(r"[^\s:]+:\S+", concept):
            concept = _NO_DATABASE + quote(concept, safe="|+")
        lines.append(f"N{number}\tReference {mention.id} {concept}\t{one_line(mention.text)}")
    for number, relation in enumerate(document.relations or (), 1):
        if anchors := relation.anchors:
            lines.append(f"R{number}\t{_word(relation.type)} Arg1:{ids[anchors[0]]} Arg2:{ids[anchors[1]]}")
            if note := _note(relation):
                lines.append(f"#{number}\tAnnotatorNotes R{number}\t{note}")
    return {".txt": document.text, ".ann": "".join(f"{line}\n" for line in lines)}


def _note(relation: Relation) -> str:
    facts = [] if relation.probability is None else [f"probability {relation.probability:.3f}"]
    return ", ".join([*facts, "symmetric"] if relation.symmetric else facts)


def _word(name: str) -> str:
    return "_".join(name.split()) or "_"
