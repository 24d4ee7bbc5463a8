import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoembed

TERMS = {
    "microcephaly": ["small head"],
    "low-set ears": [],
    "cupped ear": [],
    "long fingers": [],
    "long toe": [],
    "long bridge": [],
    "palmar pits": [],
    "plantar pits": [],
    "kidney failure": [],
    "liver failure": [],
    "clinodactyly": [],
    "clinodactyly of the 5th finger": [],
    "binding protein": [],
    "hemolytic anemia": [],
    "left to right shunt": [],
    "HER2+ tumor": [],
    "scarring": [],
    "acid": [],
    "overfolded helix": [],
    "stubby chin": [],
    "stubby thumb": ["squat thumb"],
    "stubby neck": ["squat neck"],
    "stubby jaw": ["squat jaw"],
    "curly hair": ["wavy hair"],
    "curly lash": ["wavy lash"],
    "curly nail": [],
    **{
        f"{adjective} {noun}": [] for adjective in ("curly", "wavy") for noun in ("rib", "vein", "duct", "bone", "scar")
    },
}


@pytest.fixture(scope="module")
def phenotypes(named):
    return named(TERMS)


@pytest.fixture(scope="module")
def finder(phenotypes):
    return ontoembed.Matcher(phenotypes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The head is small.", [("head is small", "microcephaly")]),
        ("Her ears are slightly low-set.", [("ears are slightly low-set", "low-set ears")]),
        ("A microcephalic child", [("microcephalic", "microcephaly")]),
        ("Two scars", [("scars", "scarring")]),
        ("an over-folded helix", [("over-folded helix", "overfolded helix")]),
        ("fifth finger clinodactyly", [("fifth finger clinodactyly", "clinodactyly of the 5th finger")]),
        ("renal failure", [("renal failure", "kidney failure")]),
        ("EARS: cupped", [("cupped", "cupped ear")]),
        ("long fingers and toes", [("long fingers", "long fingers"), ("long fingers and toes", "long toe")]),
        ("palmar and plantar pits", [("palmar and plantar pits", "palmar pits"), ("plantar pits", "plantar pits")]),
        (
            "kidney or liver failure",
            [("kidney or liver failure", "kidney failure"), ("liver failure", "liver failure")],
        ),
        (
            "ears are cupped and low-set",
            [("ears are cupped", "cupped ear"), ("ears are cupped and low-set", "low-set ears")],
        ),
        ("😀 é the head is\nsmall", [("head is\nsmall", "microcephaly")]),
    ],
)
def test_a_name_is_found_in_other_words(found, finder, text, expected):
    assert found(text, finder) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The head is large.",
        "the head. Small",
        "a head with small eyes",
        "head and small",
        "a long nose with a broad bridge",
        "protein binding",
        "anemia, non-hemolytic",
        "a shunt from right to left",
        "a HER2- tumor",
        "acidic",
        "microcephalic dwarfism",
        "EARS: the lobes are cupped",
    ],
)
def test_words_that_do_not_make_the_name_give_no_match(found, finder, text):
    assert found(text, finder) == []


def test_a_swap_is_learnt_from_the_synonyms_of_other_concepts(found, finder):
    assert found("a squat chin", finder) == [("squat chin", "stubby chin")]


def test_a_swap_that_often_changes_the_concept_is_not_learnt(found, finder):
    assert found("a wavy nail", finder) == []


def test_a_rewording_scores_less_than_the_name_and_min_score_drops_it(finder, phenotypes):
    exact, reworded = finder.find("small head; head is small")
    assert exact.score > reworded.score
    assert ontoembed.Matcher(phenotypes, min_score=0.9).find("small head; head is small") == [exact]


def test_the_rules_alone_find_no_rewording(phenotypes):
    assert ontoembed.Matcher(phenotypes, learnt=False).find("The head is small.") == []


@pytest.mark.parametrize("blocked", ["small head", "head is small"])
def test_a_blocked_name_or_wording_is_not_found_reworded(phenotypes, blocked):
    assert ontoembed.Matcher(phenotypes, blocked=[blocked]).find("The head is small.") == []


PIECES = [
    "head",
    "small",
    "is",
    "not",
    "and",
    ",",
    "/",
    "EARS:",
    "\n",
    "cupped",
    "long",
    "toes",
    "fingers",
    "é",
    "-",
    "of",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), max_size=4))
def test_documents_do_not_affect_each_other_and_matches_quote_them(finder, texts):
    together = list(finder.find_all(texts))
    assert together == [finder.find(text) for text in texts]
    for text, matches in zip(texts, together, strict=True):
        assert [text[match.start : match.end] for match in matches] == [match.text for match in matches]
