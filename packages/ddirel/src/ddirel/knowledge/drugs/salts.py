"""The words that follow a drug's name in that of its salt, ester or dosage form."""

import re

from ontoembed.matching.english.word_lists import ANIONS, CATIONS, ELEMENTS

_OTHER_SALTS = """acetonide axetil benzoate bisulfate cilexetil dimesylate etexilate furoate hemifumarate hemihydrate
hyclate hydrogen iodide lactobionate malate medoxomil meglumine mofetil oxalate palmitate ethylsuccinate stearate
tromethamine xinafoate"""
_FORMS = """capsule capsules cr cream er extended-release delayed-release immediate-release sustained-release infusion
injection intravenous i.v. iv la odt oral patch solution sr suspension tablet tablets topical transdermal usp xl xr"""

SALT_WORDS = ANIONS | CATIONS | frozenset(_OTHER_SALTS.split())
_FORM_WORDS = frozenset(_FORMS.split())
_ELEMENTS = frozenset(ELEMENTS.values())
_SHORTEST_DRUG = 6


def without_salt(name: str) -> str:
    """ "Warfarin" of "Warfarin sodium". The salts of elements, such as potassium chloride, stay as they are."""
    words = name.split()
    while len(words) > 1 and words[-1].lower() in SALT_WORDS:
        words.pop()
    base = " ".join(words)
    return base if len(base) >= _SHORTEST_DRUG and base.lower() not in _ELEMENTS else name


def plain_name(name: str) -> str:
    """A product's name without trademark signs, dosage form and salt."""
    words = [word for word in re.split(r"[\s®™]+|,\s", name) if word and word.lower() not in _FORM_WORDS]
    return without_salt(" ".join(words))
