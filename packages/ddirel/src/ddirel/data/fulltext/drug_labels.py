"""What the readers of drug labels share: the name of a label's drug, and its address."""

import re
from collections.abc import Sequence
from urllib.parse import quote

_SALTS = frozenset(
    {"acetate", "besylate", "bromide", "calcium", "citrate", "fumarate", "hbr", "hcl", "hydrobromide", "hydrochloride"}
    | {"magnesium", "maleate", "mesylate", "phosphate", "potassium", "sodium", "succinate", "sulfate", "tartrate"}
)
"""The last words that the text leaves out of a name, unless both are such, as in "potassium citrate"."""


def label_names(brand: str, generic: str, moieties: Sequence[str] = ()) -> tuple[str, tuple[str, ...]]:
    """The drug that a label is about, and its other names: "atorvastatin", and "Lipitor" and "atorvastatin calcium".

    Args:
        brand: The product's name.
        generic: Its generic name, which lists the ingredients of a combination.
        moieties: Its active moieties. They name the ingredients as the text does, without the salt.
    """
    brand, generic = " ".join(brand.split()), " ".join(generic.split())
    moieties = [moiety.lower() for moiety in moieties]
    ingredients = re.split(r",\s+and\s+|,\s+|\s+and\s+", generic.lower())
    names = [_moiety(ingredient, moieties) for ingredient in ingredients]
    subject = " and ".join(dict.fromkeys(filter(None, names))) or brand
    aliases = {name.lower(): name for name in (brand, *ingredients, *names) if name}
    aliases.pop(subject.lower(), None)
    return subject, tuple(aliases.values())


def _moiety(ingredient: str, moieties: Sequence[str]) -> str:
    if stated := [moiety for moiety in moieties if f" {moiety} " in f" {ingredient} "]:
        return stated[0]
    name, _, last_word = ingredient.rpartition(" ")
    return name if last_word in _SALTS and name and name not in _SALTS else ingredient


def label_url(set_id: str) -> str:
    """The label's page on DailyMed. Its set id is the same in all its versions."""
    return f"https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid={quote(set_id)}" if set_id else ""
