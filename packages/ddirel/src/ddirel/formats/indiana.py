"""The XML of the Indiana corpus of pharmacokinetic studies (Wu, Li and others, 2013)."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ddirel.data.annotations import attempt
from ddirel.data.document import Document, Mention, Relation, Sentence
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile

_PAIR = re.compile(r"\((.+?),(.+?),\s*([AN]?DDI)\s*\)")
_DENIED = "NDDI"
_CHANGE_BY_ROLE = {"inhibitor": "increase", "inducer": "decrease"}
_ROLES = (*_CHANGE_BY_ROLE, "substrate")


class Drug(NamedTuple):
    mention: Mention
    keys: tuple[str, ...]
    """Its text and its usual name, in letters and digits alone."""
    role: str


def recognises(file: InputFile) -> bool:
    return file.root == "set" and "<sentence" in file.head and 'sem="G_' in file.head


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    unused = Unused()
    for number, article in enumerate(file.elements("article"), 1):
        yield attempt(f"{file}, article {number}", _document, article, f"{file.stem}:{number}", unused)
    yield unused


def _document(article: Element, fallback_id: str, unused: Unused) -> Document:
    text, sentences, mentions, relations = "", list[Sentence](), list[Mention](), list[Relation]()
    for element in article.iter("sentence"):
        drugs = list(_drugs(element, len(text)))
        words = "".join(element.itertext())
        sentences.append(Sentence(f"s{len(sentences) + 1}", len(text), len(text) + len(words)))
        text += f"{words} "
        mentions += [drug.mention for drug in drugs]
        for first_name, second_name, label in _PAIR.findall(element.getparent().get("ddi", "")):
            pairs = list(_pairs(drugs, first_name, second_name))
            if not pairs:
                unused["pairs whose drugs are not both in their sentence"] += 1
            for head, tail in pairs:
                relations.append(_relation(f"R{len(relations) + 1}", label, head, tail))
    id = (article.findtext(".//bibliomisc") or "").strip().removeprefix("MEDLINE:") or fallback_id
    return Document(id, text, tuple(sentences), tuple(mentions), tuple(relations))


def _drugs(element: Element, start: int) -> Iterator[Drug]:
    """Those within an element whose text begins at `start`."""
    start += len(element.text or "")
    for child in element:
        words = "".join(child.itertext())
        if child.get("sem") == "G_DRUG" and words.strip():
            begin = start + len(words) - len(words.lstrip())
            role = child.get("type", "").partition("_")[0]
            span = (begin, begin + len(words.strip()))
            mention = Mention(f"T{begin}", (span,), "metabolite" if role == "M" else "drug", words.strip())
            yield Drug(mention, (_key(words), _key(child.get("lex", ""))), role)
        else:
            yield from _drugs(child, start)
        start += len(words) + len(child.tail or "")


def _key(name: str) -> str:
    return re.sub(r"\W+", "", name.casefold())


def _pairs(drugs: Sequence[Drug], first_name: str, second_name: str) -> Iterator[tuple[Drug, Drug]]:
    """The nearest two mentions of the names, of those with a role if any has one. A name may be "this/that"."""
    for first in first_name.split("/"):
        for second in second_name.split("/"):
            pairs = [(a, b) for a in _named(drugs, first) for b in _named(drugs, second) if a.mention != b.mention]
            if pairs:
                yield min(pairs, key=lambda pair: abs(pair[0].mention.start - pair[1].mention.start))


def _named(drugs: Sequence[Drug], name: str) -> list[Drug]:
    key = _key(name)
    exact = [drug for drug in drugs if key and key in drug.keys]
    matching = exact or [drug for drug in drugs if key and (key in drug.keys[0] or drug.keys[0] in key)]
    return [drug for drug in matching if drug.role in _ROLES] or matching


def _relation(id: str, label: str, head: Drug, tail: Drug) -> Relation:
    if label == _DENIED:
        return Relation(id, "DDI", head.mention, tail.mention, symmetric=True, negated=True)
    qualifiers: dict[str, Any] = {}
    for end, acting, other in (("head", head, tail), ("tail", tail, head)):
        if acting.role in _CHANGE_BY_ROLE and other.role not in _CHANGE_BY_ROLE:
            qualifiers = {"precipitant": end, "change": _CHANGE_BY_ROLE[acting.role]}
    return Relation(id, label, head.mention, tail.mention, symmetric=True, **qualifiers)
