import pytest

import ontoembed
from ontoembed.matching.english.opposites import contradicts

OPPOSITES = [
    ("macrocephaly", "Microcephaly"),
    ("macrocytic anemia", "microcytic anemia"),
    ("hypokalemic hypertension", "hyperkalemic hypertension"),
    ("increased bone density", "decreased bone density"),
    ("thrombocytosis", "thrombocytopenia"),
    ("hip abduction", "hip adduction"),
    ("pre-operative pain", "post-operative pain"),
    ("intracellular matrix", "extracellular matrix"),
    ("atypical pneumonia", "typical pneumonia"),
    ("left renal agenesis", "right renal agenesis"),
    ("dopamine agonist", "dopamine antagonist"),
    ("acute hepatitis", "chronic hepatitis"),
    ("D-canavanine", "L-canavanine"),
    ("DL-methionine", "L-methionine"),
    ("(2R,3S)-tartaric acid", "(2S,3R)-tartaric acid"),
    ("cis-stilbene oxide", "trans-stilbene oxide"),
    ("ferrous chloride", "ferric chloride"),
    ("sodium nitrite", "sodium nitrate"),
    ("chromosome 10", "X Chromosome"),
    ("trisomy X", "trisomy 10"),
    ("aquaporin-4", "aquaporin-2"),
    ("spinocerebellar ataxia type 11", "spinocerebellar ataxia type 1"),
    ("glycogenosis type IIa", "glycogenosis type 1a"),
    ("cytochrome P450 2C19", "cytochrome P450 2C9"),
    ("interferon alpha", "interferon beta"),
    ("HER2- breast cancer", "HER2+ breast cancer"),
    ("HER2-negative breast cancer", "HER2+ breast cancer"),
    ("ER+ PR- tumor", "ER- PR+ tumor"),
    ("non-opioid analgesic", "opioid analgesic"),
    ("nonopioid analgesic", "opioid analgesic"),
    ("migraine without aura", "migraine with aura"),
    ("left to right shunt", "right to left shunt"),
    ("lactate to pyruvate ratio", "pyruvate to lactate ratio"),
    ("albumin/globulin ratio", "globulin/albumin ratio"),
]


@pytest.mark.parametrize("learnt", [True, False])
@pytest.mark.parametrize(("one", "other"), OPPOSITES)
def test_a_mention_is_never_linked_to_its_opposite(named, one, other, learnt):
    for mention, label in ((one, other), (other, one)):
        assert ontoembed.Matcher(named({label: []}), learnt=learnt).link([mention]) == [[]]


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("neurofibromatosis type II", "neurofibromatosis type 2"),
        ("factor X deficiency", "factor 10 deficiency"),
        ("pre-auricular pit", "preauricular pit"),
        ("non-Hodgkin lymphoma", "lymphoma"),
        ("left-to-right shunt", "Shunt, Left to Right"),
        ("high blood pressure", "hypertension"),
        ("hypermobile joints", "joint hypermobility"),
        ("L-carnitine", "carnitine"),
    ],
)
def test_another_wording_or_a_broader_name_is_no_contradiction(mention, name):
    assert not contradicts(mention, name)


def test_a_synonym_without_a_configuration_does_not_lead_to_the_other_isomer(named):
    matcher = ontoembed.Matcher(named({"L-methionine": ["methionine"]}))
    assert matcher.link(["D-methionine"]) == [[]]


@pytest.mark.parametrize(
    "text",
    ["HER2- breast cancer", "CD34\u2212 cells", "non-Hodgkin lymphoma", "a non\u2011Hodgkin lymphoma (NHL), NHL"],
)
def test_the_opposite_of_a_name_is_not_found_in_text(named, text):
    ontology = named({"HER2+ breast cancer": [], "CD34+ cell": [], "Hodgkin lymphoma": []})
    assert ontoembed.Matcher(ontology).find(text) == []
