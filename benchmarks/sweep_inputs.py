"""Made-up inputs of any size for sweep.py: an ontology in each shape and syntax, and texts that mention it."""

import json
import random
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice, product
from pathlib import Path
from typing import NamedTuple

OBO, OWL = "http://purl.obolibrary.org/obo/", "http://www.w3.org/2002/07/owl#"
RDF, RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
PER_FILE = 100
"""Concepts, or lines of text, in each of many small files."""
_SYLLABLES = [a + b for a in "bdfgklmnprtv" for b in "aeiou"]
_WORDS = random.Random(0).sample(list(map("".join, islice(product(_SYLLABLES, repeat=3), 0, None, 3))), 50_000)
_ZIPF = list(accumulate(1 / rank for rank in range(10, len(_WORDS) + 10)))


class Concept(NamedTuple):
    number: int
    label: str
    definition: str
    synonyms: list[str]
    parents: list[int]
    links: list[tuple[int, int]]
    """Relation and target."""


SHAPES: dict[str, Callable[[Concept, int], dict[str, object]]] = {
    "usual": lambda c, size: {},
    "chain": lambda c, size: {"parents": [c.number - 1] if c.number else [], "links": []},
    "star": lambda c, size: {"parents": [0] if c.number else [], "links": []},
    "parents": lambda c, size: {"parents": list(range(size - 1))} if c.number == size - 1 else {},
    "cycle": lambda c, size: {"parents": [(c.number + 1) % size]},
    "relations": lambda c, size: {"links": [(c.number // 2, c.number // 3)]},
    "synonyms": lambda c, size: {"synonyms": [] if c.number else [label(size + n) for n in range(size)]},
    "homonyms": lambda c, size: {"synonyms": [label(-1)]},
}
"""How each shape differs from the usual one, which has second parents, five relations and skewed degrees."""


def words(draw: random.Random, count: int) -> str:
    return " ".join(draw.choices(_WORDS, cum_weights=_ZIPF, k=count))


def label(number: int) -> str:
    """Distinct for distinct numbers."""
    return f"{_WORDS[number * 7919 % len(_WORDS)]} {_WORDS[number // len(_WORDS) * 500 + number % 499]}"


def concepts(shape: str, size: int) -> Iterator[Concept]:
    draw = random.Random(0)
    for number in range(size):
        earlier = [int(number * draw.random() ** 3) for _ in range(3)] if number else []
        parents, links = earlier[: draw.choice((1, 1, 2))], [(draw.randrange(5), at) for at in earlier[2:]]
        synonyms = [words(draw, 3) for _ in range(draw.randrange(3))]
        concept = Concept(number, label(number), words(draw, 12), synonyms, parents, links[: draw.randrange(2)])
        yield concept._replace(**SHAPES[shape](concept, size))


def _obo(c: Concept) -> Iterator[str]:
    yield f'\n[Term]\nid: X:{c.number}\nname: {c.label}\ndef: "{c.definition}" []'
    yield from (f'synonym: "{synonym}" EXACT []' for synonym in c.synonyms)
    yield from (f"is_a: X:{parent}" for parent in c.parents)
    yield from (f"relationship: R:{relation} X:{target}" for relation, target in c.links)


def _rdf_xml(c: Concept) -> Iterator[str]:
    yield f'<owl:Class rdf:about="{OBO}X_{c.number}"><rdfs:label>{c.label}</rdfs:label>'
    yield from (f'<rdfs:subClassOf rdf:resource="{OBO}X_{parent}"/>' for parent in c.parents)
    for relation, target in c.links:
        yield f'<rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="{OBO}R_{relation}"/>'
        yield f'<owl:someValuesFrom rdf:resource="{OBO}X_{target}"/></owl:Restriction></rdfs:subClassOf>'
    yield "</owl:Class>"


def _turtle(c: Concept) -> Iterator[str]:
    above = [f":X_{p}" for p in c.parents] + [f"[owl:onProperty :R_{r}; owl:someValuesFrom :X_{t}]" for r, t in c.links]
    yield f':X_{c.number} a owl:Class; rdfs:label "{c.label}"' + "".join(f"; rdfs:subClassOf {a}" for a in above) + " ."


def _json_ld(c: Concept) -> Iterator[str]:
    above = [{"@id": f"{OBO}X_{parent}"} for parent in c.parents]
    yield json.dumps({"@id": f"{OBO}X_{c.number}", f"{RDFS}label": c.label, f"{RDFS}subClassOf": above}) + ","


def _functional(c: Concept) -> Iterator[str]:
    yield f'Declaration(Class(:X_{c.number})) AnnotationAssertion(rdfs:label :X_{c.number} "{c.label}")'
    yield from (f"SubClassOf(:X_{c.number} :X_{parent})" for parent in c.parents)
    yield from (f"SubClassOf(:X_{c.number} ObjectSomeValuesFrom(:R_{r} :X_{t}))" for r, t in c.links)


def _manchester(c: Concept) -> Iterator[str]:
    yield f'Class: X_{c.number} Annotations: rdfs:label "{c.label}"'
    yield from (f"SubClassOf: X_{parent}" for parent in c.parents)
    yield from (f"SubClassOf: R_{relation} some X_{target}" for relation, target in c.links)


def _owl_xml(c: Concept) -> Iterator[str]:
    yield f'<AnnotationAssertion><AnnotationProperty IRI="{RDFS}label"/><IRI>{OBO}X_{c.number}</IRI>'
    yield f"<Literal>{c.label}</Literal></AnnotationAssertion>"
    for parent in c.parents:
        yield f'<SubClassOf><Class IRI="{OBO}X_{c.number}"/><Class IRI="{OBO}X_{parent}"/></SubClassOf>'


def _obo_graph(c: Concept) -> Iterator[str]:
    edges = [{"sub": f"X:{c.number}", "pred": "is_a", "obj": f"X:{parent}"} for parent in c.parents]
    yield json.dumps({"nodes": [{"id": f"X:{c.number}", "lbl": c.label}], "edges": edges}) + ","


_SYNTAXES = {
    "obo": ("format-version: 1.2", _obo, ""),
    "owl": (f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}">', _rdf_xml, "</rdf:RDF>"),
    "ttl": (f"@prefix : <{OBO}> . @prefix rdfs: <{RDFS}> . @prefix owl: <{OWL}> .", _turtle, ""),
    "jsonld": ("[", _json_ld, "{}]"),
    "ofn": (f"Prefix(:=<{OBO}>) Ontology(", _functional, ")"),
    "omn": (f"Prefix: : <{OBO}>", _manchester, ""),
    "owx": (f'<Ontology xmlns="{OWL}">', _owl_xml, "</Ontology>"),
    "json": ('{"graphs": [', _obo_graph, "{}]}"),
    "csv": ("child,parent,label", lambda c: (f"X:{c.number},X:{p},{c.label}" for p in c.parents), ""),
}
SYNTAXES = list(_SYNTAXES)


def _document(syntax: str, some: Iterable[Concept]) -> Iterator[str]:
    opening, lines, closing = _SYNTAXES[syntax]
    yield opening
    yield from (line for concept in some for line in lines(concept))
    yield closing


def _write(path: Path, lines: Iterable[str], end: str = "\n") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(line + end for line in lines)


def _passages(size: int) -> Iterator[str]:
    """Ten words for each concept, with a name in every twenty. Some lines have an abbreviation, or the homonym."""
    draw = random.Random(1)
    for number in range(size // 4):
        one, other = (label(int(size * draw.random() ** 4)) for _ in range(2))
        short = "".join(word[0] for word in one.upper().split())
        last = {0: label(-1), 1: f"{one} ({short})", 2: short}.get(number % 10, other)
        yield f"{words(draw, 18)} {one} {words(draw, 18)}, {last}."


def generate(folder: Path, shape: str, size: int) -> None:
    """Everything that the cases of sweep.py read."""
    draw = random.Random(2)
    chosen = [draw.randrange(size) for _ in range(size // 10)]
    _write(folder / "x.obo", _document("obo", concepts(shape, size)))
    _write(folder / "text.txt", _passages(size))
    _write(folder / "names.txt", map(label, chosen))
    _write(folder / "mentions.txt", (draw.choice((label(n), label(n) + "s", words(draw, 3))) for n in chosen))
    _write(folder / "entities.tsv", (f"e{n // 10}\tX:{draw.randrange(size)}" for n in range(size)))
    if shape != "usual":
        return
    for syntax in SYNTAXES[1:]:
        _write(folder / f"x.{syntax}", _document(syntax, concepts(shape, size)))
    _write(folder / "line.txt", _passages(size), end=" ")
    remaining, passages, count = concepts(shape, size), _passages(size), -(-size // PER_FILE)
    with zipfile.ZipFile(folder / "parts.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for part in range(count):
            imports = [
                f"<{OBO}{part}.ttl> owl:imports <{OBO}{to}.ttl> ." for to in (0, (part + 1) % count) if to != part
            ]
            _write(path := folder / f"parts/{part}.ttl", [*_document("ttl", islice(remaining, PER_FILE)), *imports])
            archive.write(path, path.name)
            _write(folder / f"texts/{part}.txt", islice(passages, PER_FILE // 4))
