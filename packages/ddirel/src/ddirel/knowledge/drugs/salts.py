"""The words that follow a drug's name in that of its salt, ester or dosage form."""

import re

_SALTS = """acetate acetonide anhydrous axetil benzoate besylate bisulfate bitartrate bromide calcium carbonate
chloride cilexetil citrate decanoate dihydrate dihydrochloride dimesylate dipropionate disodium etexilate
ethylsuccinate fumarate furoate gluconate hbr hcl hemifumarate hemihydrate hyclate hydrate hydrobromide hydrochloride
hydrogen iodide lactate lactobionate magnesium malate maleate medoxomil meglumine mesilate mesylate mofetil monohydrate
nitrate oxalate palmitate pamoate phosphate potassium propionate salt salts sodium stearate succinate sulfate sulphate
tartrate tosylate trihydrate tromethamine valerate xinafoate"""
_LONG_ELEMENTS = """aluminum antimony barium bismuth bromine cadmium calcium carbon cesium chlorine chromium cobalt
copper fluorine gadolinium gallium hydrogen iodine lithium magnesium manganese mercury molybdenum nickel nitrogen
oxygen phosphorus platinum potassium selenium silicon silver sodium strontium sulfur technetium thallium titanium"""
_FORMS = """capsule capsules cr cream er extended-release delayed-release immediate-release sustained-release infusion
injection intravenous i.v. iv la odt oral patch solution sr suspension tablet tablets topical transdermal usp xl xr"""

SALT_WORDS = frozenset(_SALTS.split())
_FORM_WORDS = frozenset(_FORMS.split())
_ELEMENTS = frozenset(_LONG_ELEMENTS.split())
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
