"""The drug ontology as a knowledge source. It knows how products are named."""

import re
from collections.abc import Sequence

from ddirel.knowledge.drugs.catalogue import DRUG
from ddirel.knowledge.drugs.salts import SALT_WORDS, plain_name, without_salt
from ddirel.knowledge.embedded import EmbeddedOntology

_INGREDIENT_SLASH = re.compile(r"(?<=[a-z]{5})/(?=[A-Za-z]{5})")
_NEXT_WORD = re.compile(r" ([A-Za-z]+)\b(?!-| (?:channel|level|concentration|intake|excretion))")


class DrugOntology(EmbeddedOntology):
    def _link_names(self, names: Sequence[str], documents: Sequence[str]) -> list[str | None]:
        """A name that is unknown as it stands may be a product's, or a brand that its document explains."""
        names = [_INGREDIENT_SLASH.sub(" + ", name) for name in names]
        links = super()._link_names(names, documents)
        for rename in (_product_name, _generic_name):
            renamed = {row: rename(names[row], documents[row]) for row, link in enumerate(links) if not link}
            rows = [row for row, name in renamed.items() if name and name != names[row]]
            concepts = super()._link_names([renamed[row] for row in rows], [documents[row] for row in rows])
            for row, concept in zip(rows, concepts, strict=True):
                if concept and DRUG in self.types([concept])[0]:
                    links[row] = concept
        return links

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        return [_with_salts(text, matches) for text, matches in zip(texts, super().find(texts), strict=True)]


def _product_name(name: str, _document: str) -> str:
    return plain_name(name)


def _generic_name(name: str, document: str) -> str:
    """ "nicardipine" for CARDENE, in a document that says "CARDENE® (nicardipine hydrochloride)"."""
    brand = plain_name(name)
    if not re.fullmatch(r"[A-Z][A-Za-z]{4,}", brand):
        return ""
    # Without the sign or capitals, brackets may hold an example instead: "Anticoagulants (warfarin)".
    explained = re.search(rf"\b(?:{brand.upper()}\s?[®™]?|(?i:{brand})\s?[®™])\s?\(([a-z][a-z ]+)\)", document)
    return plain_name(explained[1]) if explained else ""


def _with_salts(text: str, matches: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """ "Warfarin sodium" is one name, and not warfarin and sodium."""
    joined: list[tuple[int, int, str]] = []
    for start, end, concept in matches:
        if joined and start < joined[-1][1]:
            continue
        word = _NEXT_WORD.match(text, end)
        if word and word[1].lower() in SALT_WORDS and without_salt(text[start : word.end()]) == text[start:end]:
            end = word.end()
        joined.append((start, end, concept))
    return joined
