"""brat standoff annotations: `name.ann` beside `name.txt`."""

import bisect
import itertools
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ddirel.data.annotations import Annotations, attempt, matches, one_line
from ddirel.data.document import Document, Span
from ddirel.formats.file import File
from ontoembed import InputError

log = logging.getLogger(__name__)
_MENTION = re.compile(r"(\S+) (\d+ \d+(?:;\d+ \d+)*)")

Lines = list[tuple[str, str, str, str | None]]
"""The place, id, content and text of each line."""


def recognises(file: File) -> bool:
    return file.suffix == ".ann" or (file.suffix == ".txt" and file.beside(f"{file.stem}.ann") is not None)


def read(file: File, settings: object) -> Iterator[Document | InputError]:
    text, annotations = file.beside(f"{file.stem}.txt"), file.beside(f"{file.stem}.ann")
    if text is None or annotations is None:
        yield InputError(f"{file} has no {file.stem}.txt beside it. Copy the text there.")
    elif file.named or file.suffix == ".ann":  # in a folder, the two files are one document
        yield attempt(str(annotations), _document, text, annotations)


def _document(text: File, file: File) -> Document:
    lines, found = _lines(file), Annotations(text.content())
    _add_mentions(found, lines["T"], lines["N"])
    _add_relations(found, lines)
    for _, _, content, _ in lines["A"] + lines["M"]:
        _warn_once(file.path.parent, content.split()[0])
    return found.document(file.stem)


def _lines(file: File) -> dict[str, Lines]:
    """By the first character of their id."""
    lines: dict[str, Lines] = defaultdict(list)
    kind = ""
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            place, fields = f"{file}, line {number}", line.rstrip("\n").split("\t", 2)
            if len(fields) > 1 and line[0] in "TRE*AMN#":
                kind = line[0]
                lines[kind].append((place, fields[0], fields[1].strip(), "".join(fields[2:]) or None))
            elif kind == "T" and _stops_short(*lines[kind][-1][2:]):  # older brats keep a line end in a mention
                lines[kind][-1] = (*lines[kind][-1][:3], f"{lines[kind][-1][3]} {line.rstrip()}")
            elif line.strip():
                raise InputError(f"{place} is not a brat annotation. It needs an id, a tab and its content.")
    return lines


def _stops_short(content: str, text: str | None) -> bool:
    span = re.fullmatch(r"\S+ (\d+) (\d+)", content)
    return bool(span and text and len(text) < int(span[2]) - int(span[1]))


@lru_cache(maxsize=256)
def _warn_once(folder: Path, attribute: str) -> None:
    log.warning(f"{folder}: the attribute {attribute} is not used; what it marks is read as it stands.")


def _add_mentions(found: Annotations, mentions: Lines, references: Lines) -> None:
    concepts = defaultdict(list)
    for _, _, content, _ in references:
        _, target, concept = content.split(maxsplit=2)
        concepts[target].append(concept)
    types, spans = [], []
    for place, _, content, _ in mentions:
        if not (parsed := _MENTION.fullmatch(content)):
            raise InputError(f"{place}: {content!r} is not a type and offsets. Write it as `Drug 0 7`.")
        types.append(parsed[1])
        spans.append([(int(start), int(end)) for start, end in map(str.split, parsed[2].split(";"))])
    written = [line[3] for line in mentions]
    # Line ends are often converted after annotating, either way. The reading that fits best is right.
    readings = [spans, *([_recounted(own, places, step) for own in spans] for places, step in _line_ends(found.text))]
    spans = max(readings, key=lambda reading: sum(map(matches, itertools.repeat(found.text), reading, written)))
    for (place, id, _, text), type, own in zip(mentions, types, spans, strict=True):
        found.mention(place, id, type, own, text, concepts[id])


def _line_ends(text: str) -> Iterator[tuple[list[int], int]]:
    """Where the line ends were before a conversion, and how many characters each has gained."""
    end, step = ("\r\n", 1) if "\r\n" in text else ("\n", -1)
    if places := [match.start() - step * count for count, match in enumerate(re.finditer(end, text))]:
        yield places, step


def _recounted(spans: list[Span], places: list[int], step: int) -> list[Span]:
    return [(a + step * bisect.bisect_left(places, a), b + step * bisect.bisect_left(places, b)) for a, b in spans]


def _add_relations(found: Annotations, lines: dict[str, Lines]) -> None:
    """An event stands for its trigger, and gives a relation from there to each argument, named by its role."""
    events = {id: [part.split(":") for part in content.split()] for _, id, content, _ in lines["E"]}
    trigger = {id: parts[0][1] for id, parts in events.items()}

    def add(place: str, id: str, type: str, head: str, tail: str) -> None:
        found.relation(place, id, type, trigger.get(head, head), trigger.get(tail, tail))

    for place, id, content, _ in lines["R"]:
        type, *arguments = content.split()
        if len(arguments) != 2:
            raise InputError(f"{place}: a relation has two arguments. Write it as `Type Arg1:T1 Arg2:T2`.")
        if arguments[0].startswith("Arg2:"):
            arguments.reverse()
        add(place, id, type, *(argument.rpartition(":")[2] for argument in arguments))
    for place, id, _, _ in lines["E"]:
        for role, target in events[id][1:]:
            add(place, f"{id}.{role}", role.rstrip("0123456789") or role, id, target)
    for line, (place, _, content, _) in enumerate(lines["*"], 1):
        type, *members = content.split()
        # In the order of the text, from which the schema sees that the label is symmetric.
        members.sort(key=lambda id: found.mentions[str(trigger.get(id, id))].spans)
        for number, pair in enumerate(itertools.combinations(members, 2), 1):
            add(place, f"*{line}.{number}", type, *pair)


def files(document: Document) -> dict[str, str]:
    if document.mentions is None:
        return {".txt": document.text}
    mentions = document.mentions
    if not all(re.fullmatch(r"T\d+", mention.id) for mention in mentions):
        mentions = tuple(replace(mention, id=f"T{number}") for number, mention in enumerate(mentions, 1))
    ids = {old: new.id for old, new in zip(document.mentions, mentions, strict=True)}
    lines = [
        f"{m.id}\t{_word(m.type)} {';'.join(f'{start} {end}' for start, end in m.spans)}\t{one_line(m.text)}"
        for m in mentions
    ]
    for number, (mention, concept) in enumerate(((m, c) for m in mentions for c in m.concepts), 1):
        lines.append(f"N{number}\tReference {mention.id} {one_line(concept)}\t{one_line(mention.text)}")
    for number, relation in enumerate(document.relations or (), 1):
        if anchors := relation.anchors:
            lines.append(f"R{number}\t{_word(relation.type)} Arg1:{ids[anchors[0]]} Arg2:{ids[anchors[1]]}")
            if relation.probability is not None:
                lines.append(f"#{number}\tAnnotatorNotes R{number}\tprobability {relation.probability:.3f}")
    return {".txt": document.text, ".ann": "".join(f"{line}\n" for line in lines)}


def _word(name: str) -> str:
    return "_".join(name.split())
